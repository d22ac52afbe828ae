import type { Endpoint } from '../listen.ts';
import { join, Malformed, zeros } from './bytes.ts';
import {
  DEVICE_INTERFACE,
  datagramsOf,
  encodePacket,
  Flag,
  longs,
  Operation,
  type Packet,
  PacketType,
} from './rpc-packet.ts';

/** Together these bound the memory that requests can take: about a megabyte. */
const MOST_ACTIVITIES = 16;
const LARGEST_REQUEST = 65_536;
const MOST_FRAGMENTS = 256;

const UNKNOWN_OPERATION = 0x1c010002;
const UNKNOWN_INTERFACE = 0x1c010003;

/** The latest call of one caller. */
class Call {
  reply: Buffer[] | undefined;
  private readonly fragments = new Map<number, Buffer>();
  private size = 0;
  private count = Number.POSITIVE_INFINITY;

  constructor(readonly sequence: number) {}

  /** How many fragments have come without a gap. */
  get inOrder(): number {
    let count = 0;
    while (count < this.count && this.fragments.has(count)) count++;
    return count;
  }

  /** The whole body, once it is there. */
  add({ flags, fragment, body }: Packet): Buffer | undefined {
    const size = this.size + body.length - (this.fragments.get(fragment)?.length ?? 0);
    if (size > LARGEST_REQUEST || fragment >= MOST_FRAGMENTS) {
      throw new Malformed(`a request of more than ${LARGEST_REQUEST} bytes or ${MOST_FRAGMENTS} fragments`);
    }
    this.size = size;
    // A copy of its own, which keeps neither the datagram nor Node's pool of small buffers alive.
    this.fragments.set(fragment, zeros(body.length).fill(body.length > 0 ? body : 0));
    if (flags & Flag.LastFragment) this.count = fragment + 1;
    if (this.inOrder < this.count) return undefined;
    const whole = join(...Array.from({ length: this.count }, (_, index) => this.fragments.get(index)!));
    this.fragments.clear();
    return whole;
  }
}

/** Joins fragments, and carries out each call once: a repeated request gets the stored reply. */
export class RpcServer {
  private readonly calls = new Map<string, Call>();
  private readonly bootTime = Math.floor(Date.now() / 1000);

  /** `serve` gives the body of the response. */
  constructor(private readonly serve: (request: Packet, peer: Endpoint) => Buffer) {}

  /** The datagrams that answer a request or a ping. */
  answer(packet: Packet, peer: Endpoint): Buffer[] {
    const { type, flags, littleEndian, activity, sequence } = packet;
    const header = { ...packet, bootTime: this.bootTime, flags: 0, body: zeros(0) };
    const known = this.calls.get(activity);
    if (known?.sequence === sequence && known.reply) return known.reply;
    if (type === PacketType.Ping) return datagramsOf({ ...header, type: PacketType.NoCall });
    if (packet.interface !== DEVICE_INTERFACE || packet.operation > Operation.ReadImplicit) {
      const reason = packet.interface === DEVICE_INTERFACE ? UNKNOWN_OPERATION : UNKNOWN_INTERFACE;
      return datagramsOf({ ...header, type: PacketType.Reject, body: longs(littleEndian, reason) });
    }

    const call = known?.sequence === sequence ? known : new Call(sequence);
    this.calls.delete(activity);
    this.calls.set(activity, call);
    if (this.calls.size > MOST_ACTIVITIES) this.calls.delete(this.calls.keys().next().value!);
    const request = flags & Flag.Fragment ? call.add(packet) : packet.body;
    if (!request) return flags & Flag.NoFragmentAck ? [] : [fragmentAck(header, call)];
    const body = this.serve({ ...packet, body: request }, peer);
    call.reply = datagramsOf({
      ...header,
      type: PacketType.Response,
      flags: Flag.Idempotent | Flag.NoFragmentAck,
      body,
    });
    return call.reply;
  }
}

const fragmentAck = (header: Packet, { inOrder }: Call): Buffer =>
  encodePacket({ ...header, type: PacketType.FragmentAck, fragment: (inOrder - 1) & 0xffff });
