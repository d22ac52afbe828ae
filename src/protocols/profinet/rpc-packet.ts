import { join, Malformed, Reader, u8, u16, u32, uuid, zeros } from './bytes.ts';

/** Connectionless DCE/RPC, on this UDP port at both ends. */
export const RPC_PORT = 34964;
export const DEVICE_INTERFACE = 'dea000016c9711d1827100a02442df7d';
export const CONTROLLER_INTERFACE = 'dea000026c9711d1827100a02442df7d';

export const PacketType = { Request: 0, Ping: 1, Response: 2, Fault: 3, NoCall: 5, Reject: 6, FragmentAck: 9 } as const;
export const Flag = { LastFragment: 0x02, Fragment: 0x04, NoFragmentAck: 0x08, Idempotent: 0x20 } as const;
export const Operation = { Connect: 0, Release: 1, Read: 2, Write: 3, Control: 4, ReadImplicit: 5 } as const;

/** What fits in one Ethernet frame after the IP, UDP and RPC headers. */
const LARGEST_FRAGMENT = 1392;
const NO_HINT = 0xffff;

export interface Packet {
  readonly type: number;
  readonly flags: number;
  readonly littleEndian: boolean;
  readonly object: string;
  readonly interface: string;
  readonly activity: string;
  readonly bootTime: number;
  readonly sequence: number;
  readonly operation: number;
  readonly fragment: number;
  readonly body: Buffer;
}

export function decodePacket(datagram: Buffer): Packet {
  const littleEndian = ((datagram[4] ?? 0) & 0x10) !== 0;
  const reader = new Reader(datagram, littleEndian);
  if (reader.u8() !== 4) throw new Malformed('not version 4 of DCE/RPC');
  const header = {
    type: reader.u8(),
    flags: reader.u8(),
    object: reader.skip(5).uuid(),
    interface: reader.uuid(),
    activity: reader.uuid(),
    bootTime: reader.u32(),
    sequence: reader.skip(4).u32(),
    operation: reader.u16(),
  };
  const length = reader.skip(4).u16();
  return { ...header, littleEndian, fragment: reader.u16(), body: reader.skip(2).bytes(length) };
}

export const longs = (littleEndian: boolean, ...values: number[]): Buffer =>
  littleEndian ? u32(...values).swap32() : u32(...values);

export function encodePacket(packet: Packet): Buffer {
  const { littleEndian, body } = packet;
  const shorts = u16(packet.operation, NO_HINT, NO_HINT, body.length, packet.fragment);
  return join(
    u8(4, packet.type, packet.flags, 0, littleEndian ? 0x10 : 0, 0, 0, 0),
    ...[packet.object, packet.interface, packet.activity].map((id) => uuid(id, littleEndian)),
    longs(littleEndian, packet.bootTime, 1, packet.sequence),
    littleEndian ? shorts.swap16() : shorts,
    zeros(2),
    body,
  );
}

/** One datagram, or as many fragments as the body needs. */
export function datagramsOf(packet: Packet): Buffer[] {
  const count = Math.ceil(packet.body.length / LARGEST_FRAGMENT);
  if (count <= 1) return [encodePacket({ ...packet, fragment: 0 })];
  return Array.from({ length: count }, (_, fragment) => {
    const flags = packet.flags | Flag.Fragment | Flag.NoFragmentAck | (fragment === count - 1 ? Flag.LastFragment : 0);
    const body = packet.body.subarray(fragment * LARGEST_FRAGMENT, (fragment + 1) * LARGEST_FRAGMENT);
    return encodePacket({ ...packet, flags, fragment, body });
  });
}

/** The five words before the blocks. The first is a request's room for the answer, or a response's status. */
export const encodeArguments = (littleEndian: boolean, first: number, room: number, blocks: Buffer): Buffer =>
  join(longs(littleEndian, first, blocks.length, Math.max(room, blocks.length), 0, blocks.length), blocks);

export function decodeArguments({ body, littleEndian }: Packet): { first: number; blocks: Reader } {
  const reader = new Reader(body, littleEndian);
  const [first, length] = [reader.u32(), reader.u32()];
  return { first, blocks: new Reader(reader.skip(12).bytes(length)) };
}
