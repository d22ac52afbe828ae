import { Outcome, type Transaction } from '../../io/transaction.ts';
import { putWord, wordAt } from './bytes.ts';

/** The MBAP header: transaction id, protocol id, length and unit. The length counts the unit and the PDU. */
export const HEADER_SIZE = 7;
export const LARGEST_FRAME = 260;
const PROTOCOL_AT = 2;
const LENGTH_AT = 4;
const UNIT_AT = 6;
const SMALLEST_FRAME = HEADER_SIZE + 1;

export const frameId = wordAt;
export const frameUnit = (bytes: Uint8Array, start: number): number => bytes[start + UNIT_AT]!;

/** Puts the header before a PDU that is already in place and ends at `end`. */
export function putHeader(bytes: Uint8Array, start: number, end: number, { id, unit }: Transaction): void {
  putWord(bytes, start, id);
  putWord(bytes, start + PROTOCOL_AT, 0);
  putWord(bytes, start + LENGTH_AT, end - start - UNIT_AT);
  bytes[start + UNIT_AT] = unit;
}

/** The frame has no checksum to spoil, so it gets an id and a function that no master could take for its own. */
export function garbleFrame(bytes: Uint8Array, start: number): void {
  bytes[start]! ^= 0xff;
  bytes[start + HEADER_SIZE]! ^= 0x40;
}

export type HeaderFault = typeof Outcome.BadProtocol | typeof Outcome.BadLength;

/** The bytes are valid only during the call. */
export interface FrameHandler {
  frame(bytes: Uint8Array, start: number, end: number): void;
  badFrame(bytes: Uint8Array, start: number, end: number, fault: HeaderFault): void;
}

/**
 * Cuts a stream of bytes into frames. A frame of another protocol is skipped by its length. An impossible length
 * leaves no way to find the next frame, so all that has arrived is dropped, and the next chunk starts afresh.
 */
export class FrameReader {
  private unfinished: Uint8Array | undefined = undefined;

  constructor(private readonly handler: FrameHandler) {}

  get isMidFrame(): boolean {
    return this.unfinished !== undefined;
  }

  /** Nothing more will come to finish the frame under way. */
  end(): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    if (unfinished) this.handler.badFrame(unfinished, 0, unfinished.length, Outcome.BadLength);
  }

  push(chunk: Uint8Array): void {
    const bytes = this.unfinished ? Buffer.concat([this.unfinished, chunk]) : chunk;
    const { length } = bytes;
    this.unfinished = undefined;
    let start = 0;
    while (length - start >= UNIT_AT) {
      const isModbus = wordAt(bytes, start + PROTOCOL_AT) === 0;
      const size = UNIT_AT + wordAt(bytes, start + LENGTH_AT);
      if (size < SMALLEST_FRAME || size > LARGEST_FRAME) {
        this.handler.badFrame(bytes, start, length, isModbus ? Outcome.BadLength : Outcome.BadProtocol);
        return;
      }
      if (start + size > length) break;
      if (isModbus) this.handler.frame(bytes, start, start + size);
      else this.handler.badFrame(bytes, start, start + size, Outcome.BadProtocol);
      start += size;
    }
    if (start < length) this.unfinished = Buffer.from(bytes.subarray(start));
  }
}
