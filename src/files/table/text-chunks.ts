import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { sizeOfFile } from '../text.ts';

/** Small enough for the rows of one chunk to die young, which keeps the heap from growing. */
const CHUNK_BYTES = 16 * 1024;
/** A look at the header needs only the first rows, and may be made once for each delimiter. */
const FIRST_CHUNK_BYTES = 1024;

/** A UTF-8 file in pieces, with every kind of line end turned into `\n`. */
export class TextChunks {
  readonly size: number;
  bytesRead = 0;
  private descriptor: number | undefined;
  private readonly bytes = Buffer.allocUnsafe(CHUNK_BYTES);
  private readonly decoder = new StringDecoder();
  private unfinishedLine = '';

  constructor(file: string) {
    this.size = sizeOfFile(file);
    this.descriptor = openSync(file, 'r');
  }

  /** The next piece, which ends with a line unless that line is longer than a chunk; undefined at the end. */
  next(): string | undefined {
    if (this.descriptor === undefined) return undefined;
    const count = readSync(
      this.descriptor,
      this.bytes,
      0,
      this.bytesRead === 0 ? FIRST_CHUNK_BYTES : CHUNK_BYTES,
      null,
    );
    const decoded = count > 0 ? this.decoder.write(this.bytes.subarray(0, count)) : this.decoder.end();
    const text = this.bytesRead === 0 ? decoded.replace(/^\ufeff/, '') : this.unfinishedLine + decoded;
    this.bytesRead += count;
    if (count === 0) this.close();
    const end = count === 0 ? text.length : endOfLastLine(text);
    this.unfinishedLine = text.slice(end);
    return text.includes('\r') ? text.slice(0, end).replace(/\r\n?/g, '\n') : text.slice(0, end);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

/** A `\r` at the very end waits, because it may be half of a `\r\n`. */
function endOfLastLine(text: string): number {
  const settled = text.endsWith('\r') ? text.length - 1 : text.length;
  return text.lastIndexOf('\n') + 1 || text.lastIndexOf('\r', settled - 1) + 1 || settled;
}
