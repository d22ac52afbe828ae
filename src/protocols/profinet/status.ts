import { hexDigits } from '../../io/hex.ts';

/** A PNIO status is four bytes: the service, how to read the rest, and two codes. 0 is success. */
const status = (service: number, decode: number, code: number): number =>
  ((service << 24) | (decode << 16) | code) >>> 0;

export const Service = { Connect: 0xdb, Release: 0xdc, Control: 0xdd, Read: 0xde, Write: 0xdf } as const;

/** The two codes of each refusal. After a faulty block's code comes the number of the field at fault. */
export const Problem = {
  RelationBlock: 0x0100,
  IocrBlock: 0x0200,
  ExpectedBlock: 0x0300,
  AlarmBlock: 0x0400,
  BadLength: 0x4000,
  UnknownBlock: 0x4001,
  IocrMissing: 0x4002,
  AlarmChannelMissing: 0x4003,
  Busy: 0x4004,
  UnknownRelation: 0x4005,
  WrongState: 0x4006,
  BadIndex: 0xb000,
  BadSlot: 0xb200,
  BadApi: 0xb400,
  Denied: 0xb600,
} as const;

/** A request that is answered with an error status. The message is for people. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }

  statusFor(service: number): number {
    return status(service, this.code >= Problem.BadIndex ? 0x80 : 0x81, this.code);
  }
}

export function demand(condition: unknown, code: number, otherwise: string): asserts condition {
  if (!condition) throw new Refusal(code, otherwise);
}

/** Why the device ends a connection: the last byte of the status that it sends, and the same for people. */
export const Abort = {
  Closed: { code: 0x02, reason: 'the node was stopped or rebuilt' },
  Watchdog: { code: 0x05, reason: 'the watchdog expired' },
  StartUp: { code: 0x06, reason: 'the controller did not finish starting up' },
  Alarm: { code: 0x08, reason: 'the controller did not acknowledge an alarm' },
  Reset: { code: 0x0d, reason: 'the node was reset' },
  Replaced: { code: 0x0e, reason: 'the controller connected anew' },
  NotReady: { code: 0x18, reason: 'the controller did not accept ApplicationReady' },
} as const;
export type Abort = (typeof Abort)[keyof typeof Abort];

export const abortStatus = ({ code }: Abort): number => status(0xcf, 0x81, 0xfd00 | code);
export const formatStatus = (value: number): string => hexDigits(value, 8);
