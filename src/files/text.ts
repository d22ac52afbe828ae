import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { type SourcePosition, systemReason, UserError } from '../core/errors.ts';
import { inMegabytes, LIMITS } from './limits.ts';

/** Call it before opening a file: opening a pipe waits for a writer, and a device may never end. */
export function sizeOfFile(file: string, mostBytes = Number.POSITIVE_INFINITY): number {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is a device or a pipe, not a file');
  if (stats.size > mostBytes) throw new Error(`it is larger than ${inMegabytes(mostBytes)}`);
  return stats.size;
}

/** Reads a file whole. `namedAt` is where the user wrote its path. */
export function readBytes(file: string, namedAt?: SourcePosition, mostBytes: number = LIMITS.fileBytes): Buffer {
  try {
    sizeOfFile(file, mostBytes);
    return readFileSync(file);
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${systemReason(error)}`, namedAt);
  }
}

export const NOT_UTF8 = 'this is not UTF-8 text; save it as UTF-8';

/** A stray byte becomes U+FFFD. That does no harm in a comment, so each reader looks for it where it matters. */
export function readText(file: string, namedAt?: SourcePosition, mostBytes?: number): string {
  return new TextDecoder().decode(readBytes(file, namedAt, mostBytes));
}

export function refuseUnlessText(text: string, file: string): void {
  if (text.includes('\0')) throw new UserError(NOT_UTF8, { file });
}

/** The line of a place in a text. It makes no copy, as the text may be one that is refused for its size. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

/** A path written in a file is relative to that file. Windows separators work on every system. */
export function pathBeside(holder: string, written: string): string {
  const path = written.replaceAll('\\', '/');
  return isAbsolute(path) ? path : join(dirname(holder), path);
}
