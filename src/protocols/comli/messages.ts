import { hex } from '../../io/hex.ts';
import type { Access, Span } from './access.ts';
import { encodeAcknowledge, encodeTransfer, type Message, MessageType, MOST_DATA_BYTES } from './frame.ts';
import { ADDRESSES, FIRST_REGISTER, REGISTER_BITS } from './map.ts';

export type Mode = 'binary' | 'ascii';

/** What a message asks for. */
export interface Demand extends Span {
  /** What is to be written, with the first bit in bit 0 of byte 0. */
  readonly data?: Uint8Array;
}

const ZERO = '0'.charCodeAt(0);

const TYPE_NAMES: Readonly<Record<string, string>> = {
  [MessageType.TransferBlock]: 'Transfer Block',
  [MessageType.RequestBlock]: 'Request Block',
  [MessageType.TransferBit]: 'Transfer Bit',
  [MessageType.RequestBit]: 'Request Bit',
};

/** The demand, or why it is refused. */
export function demandOf(message: Message, mode: Mode): Demand | string {
  const { type } = message;
  if (type === MessageType.RequestBit || type === MessageType.TransferBit) return bitDemand(message);
  if (type === MessageType.RequestBlock || type === MessageType.TransferBlock) return blockDemand(message, mode);
  return 'a slave serves only types 0, 2, 3 and 4';
}

function bitDemand({ type, address, data }: Message): Demand | string {
  if (address >= FIRST_REGISTER) return `${hex(address)} is not an I/O bit`;
  if (type === MessageType.RequestBit) return { address, bits: 1, write: false };
  const value = data[0]! - ZERO;
  if (data.length !== 1 || (value !== 0 && value !== 1)) return 'the data must be the one character 0 or 1';
  return { address, bits: 1, write: true, data: Uint8Array.of(value) };
}

function blockDemand({ type, address, quantity, data }: Message, mode: Mode): Demand | string {
  if (quantity === 0 || quantity > MOST_DATA_BYTES) return `the quantity is ${quantity}, not 1 to ${MOST_DATA_BYTES}`;
  if (mode === 'ascii' && quantity % 2 === 1) return `the quantity is ${quantity}, and ASCII mode needs an even one`;
  if (address % 8 !== 0) return `a block starts at a multiple of 8, not at ${hex(address)}`;
  const bits = quantity * (mode === 'ascii' ? 4 : 8);
  if (address + bits > (address < FIRST_REGISTER ? FIRST_REGISTER : ADDRESSES)) return 'the block runs past its area';
  if (type === MessageType.RequestBlock) return { address, bits, write: false };
  if (mode === 'binary') return { address, bits, write: true, data };
  const text = String.fromCharCode(...data);
  if (!/^[\da-f]+$/i.test(text)) return 'ASCII mode needs hexadecimal digits as data';
  return { address, bits, write: true, data: Buffer.from(text, 'hex') };
}

/** `data` is what was read; a transfer has none, and is acknowledged. */
export function replyTo(message: Message, data: Uint8Array | undefined, mode: Mode): Buffer {
  if (!data) return encodeAcknowledge(message);
  if (message.type === MessageType.RequestBit) {
    return encodeTransfer(message, MessageType.TransferBit, Uint8Array.of(ZERO + data[0]!));
  }
  const coded = mode === 'binary' ? data : Buffer.from(Buffer.from(data).toString('hex').toUpperCase());
  return encodeTransfer(message, MessageType.TransferBlock, coded);
}

export const heading = ({ destination, stamp, type }: Message): string =>
  `COMLI id=${destination} stamp=${stamp} type ${type} ${TYPE_NAMES[type] ?? 'Unknown Type'}`;

/** `registers 16..19 (AI4.0..AI4.3)`. */
export function describeAccess({ span: { address, bits }, cells }: Access): string {
  const range = (first: unknown, last: unknown) => (first === last ? `${first}` : `${first}..${last}`);
  const numberOf = (each: number) =>
    each < FIRST_REGISTER ? each : Math.floor((each - FIRST_REGISTER) / REGISTER_BITS);
  const [first, last] = [numberOf(address), numberOf(address + bits - 1)];
  const what = `${address < FIRST_REGISTER ? 'bit' : 'register'}${first === last ? '' : 's'}`;
  const channels = cells.length > 0 ? range(cells[0]!.channel.code, cells.at(-1)!.channel.code) : 'not mapped';
  return `${hex(address)} ${what} ${range(first, last)} (${channels})`;
}

/** Whole registers as words; anything else as bits in the order of their addresses. */
export function describeData({ address, bits }: Span, data: Uint8Array): string {
  const digits = Array.from({ length: bits }, (_, index) => (data[index >> 3]! >> (index & 7)) & 1).join('');
  const whole = address >= FIRST_REGISTER && address % REGISTER_BITS === 0 && bits % REGISTER_BITS === 0;
  const groups = digits.match(whole ? /.{16}/g : /.{1,8}/g)!;
  return (whole ? groups.map((word) => hex(Number.parseInt(word, 2))) : groups).join(' ');
}
