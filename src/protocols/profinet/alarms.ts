import { BlockType, block, RESPONSE, readBlock } from './blocks.ts';
import { join, Reader, u8, u16, u32, zeros } from './bytes.ts';
import { type AlarmTerms, DEVICE_ALARM_REFERENCE } from './connect.ts';
import type { ChannelDiagnosis } from './slots.ts';
import type { Submodule } from './submodules.ts';

const AlarmType = { diagnosis: 1, pull: 3, plug: 4, 'wrong module': 0x0a, 'diagnosis gone': 0x0c } as const;
export type AlarmName = keyof typeof AlarmType;

const Pdu = { Data: 0x11, Ack: 0x13, Error: 0x14 } as const;
const WINDOW = 0x01;
const WANTS_ACK = 0x10;
const SEQUENCE_MASK = 0x07ff;
/** In the specifier: the channel and the submodule have a diagnosis, and so has the connection as a whole. */
const SUBMODULE_DIAGNOSED = 0x2800;
const RELATION_DIAGNOSED = 0x8000;

/** The code of the format, then the channel, whether the fault comes or goes, and its type. */
export function diagnosisData({ channel, errorType }: ChannelDiagnosis, appears: boolean): Buffer {
  return u16(0x8000, channel, appears ? 0x0800 : 0x1000, errorType);
}

export interface Alarm {
  readonly name: AlarmName;
  readonly submodule: Submodule;
  /** For an alarm about one. */
  readonly diagnosis?: ChannelDiagnosis;
  /** The slot that has a diagnosis after this alarm. */
  readonly diagnosedSlot: number | undefined;
}

/** The low-priority alarm channel: one alarm at a time, repeated until its receipt is confirmed. */
export class AlarmChannel {
  /** Of the alarm that the controller has yet to acknowledge. */
  private awaited: number | undefined;
  private unconfirmed: { pdu: Buffer; dueAt: number; triesLeft: number } | undefined;
  private alarmsSent = 0;
  private lastSent = 0xfffe;
  private lastReceived = 0xfffe;

  constructor(
    private readonly terms: AlarmTerms,
    private readonly send: (payload: Buffer) => void,
  ) {}

  get idle(): boolean {
    return this.awaited === undefined;
  }

  /** Returns the alarm's sequence number. */
  raise({ name, submodule, diagnosis, diagnosedSlot }: Alarm, now: number): number {
    const { slot, subslot, moduleIdent, ident } = submodule;
    const sequence = this.alarmsSent++ & SEQUENCE_MASK;
    const flags =
      diagnosedSlot === undefined ? 0 : RELATION_DIAGNOSED | (diagnosedSlot === slot ? SUBMODULE_DIAGNOSED : 0);
    const notification = block(BlockType.AlarmLow, [
      u16(AlarmType[name]),
      u32(0),
      u16(slot, subslot),
      u32(moduleIdent, ident),
      u16(sequence | flags),
      diagnosis ? diagnosisData(diagnosis, name === 'diagnosis') : zeros(0),
    ]);
    this.lastSent = this.lastSent === 0xfffe ? 0xffff : (this.lastSent + 1) & 0x7fff;
    this.awaited = sequence;
    const pdu = this.pdu(Pdu.Data, WINDOW | WANTS_ACK, notification);
    this.unconfirmed = { pdu, dueAt: now, triesLeft: this.terms.retries + 1 };
    this.poll(now);
    return sequence;
  }

  /** False once the controller has let every try go by. */
  poll(now: number): boolean {
    const { unconfirmed } = this;
    if (!unconfirmed || now < unconfirmed.dueAt) return true;
    if (unconfirmed.triesLeft-- <= 0) return false;
    unconfirmed.dueAt = now + this.terms.timeoutMs;
    this.send(unconfirmed.pdu);
    return true;
  }

  /** Returns the status if the controller ends the connection. */
  receive(payload: Buffer): number | undefined {
    const reader = new Reader(payload);
    if (reader.u16() !== DEVICE_ALARM_REFERENCE || reader.u16() !== this.terms.reference) return undefined;
    const [type, flags, sent, confirmed] = [reader.u8(), reader.u8(), reader.u16(), reader.u16()];
    const content = new Reader(reader.bytes(reader.u16()));
    if (type === Pdu.Error) return content.u32();
    if (confirmed === this.lastSent) this.unconfirmed = undefined;
    if (type !== Pdu.Data) return undefined;

    this.lastReceived = sent;
    if (flags & WANTS_ACK) this.send(this.pdu(Pdu.Ack, WINDOW, zeros(0)));
    const ack = readBlock(content);
    if (ack.type === BlockType.AlarmLow + RESPONSE && (ack.fields.skip(10).u16() & SEQUENCE_MASK) === this.awaited) {
      this.awaited = this.unconfirmed = undefined;
    }
    return undefined;
  }

  abort(status: number): void {
    this.send(this.pdu(Pdu.Error, WINDOW, u32(status)));
  }

  private pdu(type: number, flags: number, content: Buffer): Buffer {
    const references = u16(this.terms.reference, DEVICE_ALARM_REFERENCE);
    return join(references, u8(type, flags), u16(this.lastSent, this.lastReceived, content.length), content);
  }
}
