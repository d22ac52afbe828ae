/** What a master can ask of a device, numbered as in Modbus. Other protocols map onto the same operations. */
export const FunctionCode = {
  ReadCoils: 1,
  ReadDiscreteInputs: 2,
  ReadHoldingRegisters: 3,
  ReadInputRegisters: 4,
  WriteSingleCoil: 5,
  WriteSingleRegister: 6,
  /** Its sub-function is in `readAddress` and its data in `written[0]`; the reply's is in `read[0]`. */
  Diagnostics: 8,
  GetCommEventCounter: 11,
  WriteMultipleCoils: 15,
  WriteMultipleRegisters: 16,
  MaskWriteRegister: 22,
  ReadWriteMultipleRegisters: 23,
} as const;

// V8 folds a module's own constants into compiled code, but loads an exported or imported one at every use.
const { ReadDiscreteInputs, WriteSingleCoil, WriteMultipleCoils, MaskWriteRegister } = FunctionCode;

export const addressesBits = (functionCode: number): boolean =>
  functionCode <= ReadDiscreteInputs || functionCode === WriteSingleCoil || functionCode === WriteMultipleCoils;

/** How a request ended. A protocol turns a refusal into its own error code, and a device counts it. */
export const Outcome = {
  Ok: 0,
  DeviceFailure: 1,
  BadProtocol: 2,
  BadLength: 3,
  BadFunction: 4,
  BadAddress: 5,
  BadData: 6,
  TooManyRegisters: 7,
  TooManyBits: 8,
  /** The device has no such unit. A gateway says so; on a serial line nothing answers. */
  NoSuchUnit: 9,
  Acknowledge: 10,
  Busy: 11,
  NegativeAcknowledge: 12,
  MemoryParity: 13,
  NoGatewayPath: 14,
  /** No reply yet, and perhaps none ever. */
  Pending: 15,
} as const;
export type Outcome = (typeof Outcome)[keyof typeof Outcome];

/** The outcome that stands for each Modbus exception. */
const EXCEPTIONS = new Map<number, Outcome>([
  [1, Outcome.BadFunction],
  [2, Outcome.BadAddress],
  [3, Outcome.BadData],
  [4, Outcome.DeviceFailure],
  [5, Outcome.Acknowledge],
  [6, Outcome.Busy],
  [7, Outcome.NegativeAcknowledge],
  [8, Outcome.MemoryParity],
  [10, Outcome.NoGatewayPath],
  [11, Outcome.NoSuchUnit],
]);

export const EXCEPTION_CODES: readonly number[] = [...EXCEPTIONS.keys()];

/** Unknown codes, and the meaningless 0, still say that the device did not do what was asked. */
export const outcomeWithCode = (code: number): Outcome => EXCEPTIONS.get(code) ?? Outcome.DeviceFailure;

/** Enough for the largest Modbus request or reply: 125 registers, or 2000 bits. */
const MOST_WORDS = 125;

/** How many words hold `count` bits or registers. A refused request may name more than a transaction can hold. */
export function wordsCarried(functionCode: number, count: number): number {
  if (functionCode === MaskWriteRegister) return 2 * count;
  return Math.min(MOST_WORDS, addressesBits(functionCode) ? (count + 15) >> 4 : count);
}

/** What a transaction stands for, where its master does not speak Modbus. */
export interface Via {
  readonly protocol: 'PROFINET' | 'COMLI';
  /** `DO0.0 to DO1.7` */
  readonly channels: string;
}

export function viaOf(protocol: Via['protocol'], cells: readonly { channel: { code: string } }[]): Via {
  const [first, last] = [cells[0]!.channel.code, cells.at(-1)!.channel.code];
  return { protocol, channels: first === last ? first : `${first} to ${last}` };
}

export type Header = Partial<Omit<Transaction, 'origin' | 'written' | 'read'>>;

/**
 * One request and its reply. It is reused, so that serving allocates nothing.
 * Addresses are the wire's, from 0. Bits are packed sixteen to a word, the first in bit 0 of word 0.
 */
export class Transaction {
  /** The master's own number for the request. */
  id: number;
  unit: number;
  /** The master's address without its port; empty if it has none. */
  master = '';
  via: Via | undefined;
  functionCode: number;
  readAddress: number;
  /** 0 for a function that reads nothing. */
  readCount: number;
  writeAddress: number;
  /** 0 for a function that writes nothing. */
  writeCount: number;
  /** What to write. For a mask write: the AND mask, then the OR mask. */
  readonly written = new Uint16Array(MOST_WORDS);
  /** What was read; bits past the count are 0. For the event counter: the status, then the count. */
  readonly read = new Uint16Array(MOST_WORDS);

  /** `origin` tells a master's request from one that the bench makes, which does not show that a PLC is alive. */
  constructor(
    readonly origin: 'network' | 'builtin' | 'bench',
    header: Header = {},
  ) {
    this.id = header.id ?? 0;
    this.unit = header.unit ?? 0;
    this.via = header.via;
    this.functionCode = header.functionCode ?? 0;
    this.readAddress = header.readAddress ?? 0;
    this.readCount = header.readCount ?? 0;
    this.writeAddress = header.writeAddress ?? 0;
    this.writeCount = header.writeCount ?? 0;
  }
}

/** The nth bit or word of a reply. */
export const valueRead = ({ functionCode, read }: Transaction, index: number): number =>
  addressesBits(functionCode) ? (read[index >> 4]! >> (index & 15)) & 1 : read[index]!;

export type Table = 'coil' | 'discrete' | 'input' | 'holding';

/** The table that a function reads or writes. */
export function tableOf(functionCode: number): Table {
  if (functionCode === FunctionCode.ReadDiscreteInputs) return 'discrete';
  if (functionCode === FunctionCode.ReadInputRegisters) return 'input';
  return addressesBits(functionCode) ? 'coil' : 'holding';
}
