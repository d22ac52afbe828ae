import { hexDigits } from '../../io/hex.ts';
import { Found, type Measure } from '../frame-hunter.ts';

const STX = 0x02;
const ETX = 0x03;
const ACK = 0x06;
/** STX, destination, stamp, type, address and quantity. The data follows, then ETX and the BCC. */
const HEADER_SIZE = 11;
const TRAILER_SIZE = 2;
const TYPE_AT = 4;
const ACKNOWLEDGE_SIZE = 8;
const MASTER = '00';

export const MOST_DATA_BYTES = 64;

export const MessageType = {
  TransferBlock: '0',
  Acknowledge: '1',
  RequestBlock: '2',
  TransferBit: '3',
  RequestBit: '4',
} as const;

/** The types that carry no data, whatever their quantity says. Those beyond 4 are known only so as to skip them. */
const REQUESTS = '24579:<BEGIKLOQSUWZ]^';

export interface Message {
  readonly destination: number;
  readonly stamp: string;
  readonly type: string;
  readonly address: number;
  /** Of data bytes: those carried, or those asked for. */
  readonly quantity: number;
  readonly data: Uint8Array;
}

const textOf = (bytes: Uint8Array, start: number, end: number): string =>
  String.fromCharCode(...bytes.subarray(start, end));

/** A header after its STX. The rest of a valid one can finish any part of it, so that a wrong byte shows at once. */
const HEADER = /^[\dA-Fa-f]{2}[012](1|[0-~][\dA-Fa-f]{6}$)/;
const VALID_HEADER = '0000000000';

function bccOf(bytes: Uint8Array, start: number, end: number): number {
  let bcc = 0;
  for (let at = start + 1; at < end; at++) bcc ^= bytes[at]!;
  return bcc;
}

/** Nothing is escaped, so data and the BCC may equal STX or ETX: the end follows from the type and the quantity. */
export const measureMessage: Measure = (bytes, at) => {
  if (bytes[at] !== STX) return Found.BadFrame;
  const known = textOf(bytes, at + 1, at + HEADER_SIZE);
  const header = known + VALID_HEADER.slice(known.length);
  if (!HEADER.test(header)) return Found.BadFrame;
  const type = header[TYPE_AT - 1]!;
  const dataSize = REQUESTS.includes(type) ? 0 : Number.parseInt(header.slice(-2), 16);
  const size = type === MessageType.Acknowledge ? ACKNOWLEDGE_SIZE : HEADER_SIZE + dataSize + TRAILER_SIZE;
  if (at + size > bytes.length) return Found.Unfinished;
  if (bytes[at + size - TRAILER_SIZE] !== ETX) return Found.BadFrame;
  return bccOf(bytes, at, at + size) === 0 ? size : Found.BadChecksum;
};

/** `frame` is one that `measureMessage` has passed. */
export function decodeMessage(frame: Uint8Array): Message {
  const numberAt = (start: number, end: number) => Number.parseInt(textOf(frame, start, end), 16);
  return {
    destination: numberAt(1, 3),
    stamp: textOf(frame, 3, TYPE_AT),
    type: textOf(frame, TYPE_AT, TYPE_AT + 1),
    address: numberAt(5, 9),
    quantity: numberAt(9, HEADER_SIZE),
    data: frame.subarray(HEADER_SIZE, -TRAILER_SIZE),
  };
}

function frameOf(header: string, data: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(1 + header.length + data.length + TRAILER_SIZE);
  frame[0] = STX;
  frame.set(data, 1 + frame.write(header, 1, 'latin1'));
  frame[frame.length - 2] = ETX;
  frame[frame.length - 1] = bccOf(frame, 0, frame.length - 1);
  return frame;
}

export const encodeAcknowledge = ({ stamp }: Message): Buffer =>
  frameOf(MASTER + stamp + MessageType.Acknowledge, Uint8Array.of(ACK));

export const encodeTransfer = ({ stamp, address }: Message, type: string, data: Uint8Array): Buffer =>
  frameOf(MASTER + stamp + type + hexDigits(address, 4) + hexDigits(data.length, 2), data);
