import { type NumberFormat, plainFormat } from './number-format.ts';

export const VALUE_FORMATS = [
  'int16',
  'uint16',
  'int32',
  'uint32',
  'int64',
  'uint64',
  'float32',
  'float64',
  'string',
] as const;
export type ValueFormat = (typeof VALUE_FORMATS)[number];

/** A is the most significant byte, and the first on the wire in ABCD. With 64 bits, CDAB reverses all four words. */
export const BYTE_ORDERS = ['ABCD', 'CDAB', 'BADC', 'DCBA'] as const;
export type ByteOrder = (typeof BYTE_ORDERS)[number];

/** How a value lies in registers. */
export interface Encoding {
  readonly format: ValueFormat;
  readonly order: ByteOrder;
  readonly words: number;
}

export const swapsBytes = (order: ByteOrder): boolean => order === 'BADC' || order === 'DCBA';
const swapsWords = (order: ByteOrder): boolean => order === 'CDAB' || order === 'DCBA';

export const wordsOfNumber = (format: ValueFormat): number => Number(format.slice(-2)) / 16;

const GREATEST_FLOAT32 = (2 - 2 ** -23) * 2 ** 127;

/** The ends of a 64-bit integer are the last that a double holds, so that saturating never rolls over. */
const LIMITS: Partial<Record<ValueFormat, readonly [number, number]>> = {
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  int64: [-(2 ** 63), 2 ** 63 - 1024],
  uint64: [0, 2 ** 64 - 2048],
  float32: [-GREATEST_FLOAT32, GREATEST_FLOAT32],
  float64: [-Number.MAX_VALUE, Number.MAX_VALUE],
};

export function numberFormatOf(format: ValueFormat, span?: readonly [number, number]): NumberFormat {
  const word = plainFormat(!format.startsWith('u'), span);
  const limits = LIMITS[format];
  if (!limits) return word;
  const [min, max] = limits;
  return { ...word, min, max, span: span ?? limits, wide: format.startsWith('float') ? 'float' : 'integer' };
}

/** Holds one number, most significant byte first, for the length of one call. */
const scratch = new DataView(new ArrayBuffer(8));

function gather(words: Uint16Array, at: number, { order, words: count }: Encoding): DataView {
  const reversed = swapsWords(order);
  const swapped = swapsBytes(order);
  for (let index = 0; index < count; index++) {
    scratch.setUint16(2 * index, words[at + (reversed ? count - 1 - index : index)]!, swapped);
  }
  return scratch;
}

function scatter(words: Uint16Array, at: number, { order, words: count }: Encoding): void {
  const reversed = swapsWords(order);
  const swapped = swapsBytes(order);
  for (let index = 0; index < count; index++) {
    words[at + (reversed ? count - 1 - index : index)] = scratch.getUint16(2 * index, swapped);
  }
}

/** A single word comes without its sign. A 64-bit integer is exact up to 2^53. */
export function readEncoded(words: Uint16Array, at: number, encoding: Encoding): number {
  const bytes = gather(words, at, encoding);
  switch (encoding.format) {
    case 'float32':
      return bytes.getFloat32(0);
    case 'float64':
      return bytes.getFloat64(0);
    case 'int32':
      return bytes.getInt32(0);
    case 'uint32':
      return bytes.getUint32(0);
    case 'int64':
      return bytes.getInt32(0) * 2 ** 32 + bytes.getUint32(4);
    case 'uint64':
      return bytes.getUint32(0) * 2 ** 32 + bytes.getUint32(4);
    default:
      return bytes.getUint16(0);
  }
}

/** An integer that does not fit rolls over. */
export function writeEncoded(words: Uint16Array, at: number, encoding: Encoding, raw: number): void {
  if (encoding.format === 'float32') scratch.setFloat32(0, raw);
  else if (encoding.format === 'float64') scratch.setFloat64(0, raw);
  else if (encoding.words === 1) scratch.setUint16(0, raw);
  else if (encoding.words === 2) scratch.setUint32(0, raw);
  else {
    scratch.setUint32(0, Math.floor(raw / 2 ** 32));
    scratch.setUint32(4, raw);
  }
  scatter(words, at, encoding);
}

/** The bits of a value of two or four words, whatever they mean. */
export const readBits32 = (words: Uint16Array, at: number, encoding: Encoding): number =>
  gather(words, at, encoding).getUint32(0);
export const readBits64 = (words: Uint16Array, at: number, encoding: Encoding): bigint =>
  gather(words, at, encoding).getBigUint64(0);

export function writeBits32(words: Uint16Array, at: number, encoding: Encoding, bits: number): void {
  scratch.setUint32(0, bits);
  scatter(words, at, encoding);
}

export function writeBits64(words: Uint16Array, at: number, encoding: Encoding, bits: bigint): void {
  scratch.setBigUint64(0, bits);
  scatter(words, at, encoding);
}

/** UTF-8, two bytes to a register, up to the first 0. An order can swap the bytes of text, but never its words. */
export function readText(words: Uint16Array, at: number, { order, words: count }: Encoding): string {
  const bytes = Buffer.alloc(2 * count + 1);
  for (let index = 0; index < count; index++) bytes.writeUInt16BE(words[at + index]!, 2 * index);
  if (swapsBytes(order)) bytes.subarray(0, -1).swap16();
  return bytes.toString('utf8', 0, bytes.indexOf(0));
}

export function writeText(words: Uint16Array, at: number, { order, words: count }: Encoding, text: string): void {
  const bytes = Buffer.alloc(2 * count);
  bytes.write(text);
  if (swapsBytes(order)) bytes.swap16();
  for (let index = 0; index < count; index++) words[at + index] = bytes.readUInt16BE(2 * index);
}
