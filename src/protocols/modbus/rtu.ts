import { Found, type Measure } from '../frame-hunter.ts';
import { bytesForBits, wordAt } from './bytes.ts';
import { EXCEPTION_FLAG } from './codes.ts';

/** An RTU frame is the unit, the PDU and a CRC, low byte first. */
export const LARGEST_RTU_FRAME = 256;
export const CRC_SIZE = 2;
const SMALLEST_FRAME = 2 + CRC_SIZE;

const CRC_TABLE = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ 0xa001 : crc >> 1;
  return crc;
});

/** 0 for a frame that ends in its own CRC. */
function crcOf(bytes: Uint8Array, start: number, end: number): number {
  let crc = 0xffff;
  for (let at = start; at < end; at++) crc = (crc >> 8) ^ CRC_TABLE[(crc ^ bytes[at]!) & 0xff]!;
  return crc;
}

/** Ends the frame that starts the buffer, and returns its size. */
export const putCrc = (frame: Buffer, end: number): number => frame.writeUInt16LE(crcOf(frame, 0, end), end);

/** The standard's requests of one size, including those that no device here serves. */
const FIXED_SIZES: Readonly<Record<number, number>> = {
  ...{ 1: 8, 2: 8, 3: 8, 4: 8, 5: 8, 6: 8, 8: 8 },
  ...{ 7: 4, 11: 4, 12: 4, 17: 4, 22: 10, 24: 6 },
};

/** Where the others have the count of what they write. Their byte count follows it, and then the data. */
const COUNT_AT: Readonly<Record<number, number>> = { 15: 4, 16: 4, 23: 8 };

/** The size that a request's first bytes announce. */
function announcedSize(bytes: Uint8Array, at: number): number {
  const functionCode = bytes[at + 1]!;
  const countAt = COUNT_AT[functionCode];
  if (countAt === undefined) return FIXED_SIZES[functionCode] ?? Found.BadFrame;
  if (at + countAt + 2 >= bytes.length) return Found.Unfinished;
  const count = wordAt(bytes, at + countAt);
  const dataSize = functionCode === 15 ? bytesForBits(count) : 2 * count;
  const size = countAt + 3 + dataSize + CRC_SIZE;
  return bytes[at + countAt + 2] === dataSize && size <= LARGEST_RTU_FRAME ? size : Found.BadFrame;
}

export const measureRequest: Measure = (bytes, at, expected) => {
  const left = bytes.length - at;
  if (left < SMALLEST_FRAME) return Found.Unfinished;
  if (bytes[at + 1]! & EXCEPTION_FLAG) return Found.BadFrame;
  const size = announcedSize(bytes, at);
  if (size === Found.Unfinished || size > left) return Found.Unfinished;
  if (size > 0 && crcOf(bytes, at, at + size) === 0) return size;
  // A request of an unknown function or of the wrong form still deserves its exception. Only its CRC shows its end.
  if (expected && left <= LARGEST_RTU_FRAME && crcOf(bytes, at, bytes.length) === 0) return left;
  return size > 0 ? Found.BadChecksum : Found.BadFrame;
};
