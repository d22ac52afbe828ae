import type { Door } from '../io/door.ts';
import type { Passage } from '../io/wire-faults.ts';

export interface SessionOutput {
  /**
   * One or more whole replies, in order. The bytes are the receiver's to keep. With a `passage` it is one reply, which
   * the session has already garbled if it is to be; the rest of its fate is the receiver's affair.
   */
  send(replies: Buffer, passage?: Passage): void;
  /** Replies that a fault held back are still waiting, so later ones need a passage too. */
  readonly isBehind?: boolean;
  readonly onTrace?: ((line: string) => void) | undefined;
  /** The master's address without its port, if it has one. */
  readonly master?: string;
}

/** One master's conversation with a device, with no socket in it: bytes in, replies out. */
export interface Session {
  door: Door;
  receive(chunk: Uint8Array): void;
  /** Finishes the request under way, and ignores all later ones. */
  stop(): void;
}

export type SessionMaker = (door: Door, output: SessionOutput) => Session;

/** The trace's line for a message that wire faults struck. */
export const faultLines = (passage: Passage | undefined): string[] =>
  passage?.faults.length ? [`FAULT ${passage.faults.map(({ type }) => type).join(', ')}`] : [];

const MOST_BYTES_SHOWN = 260;

/** The trace's line for bytes that could not be decoded. */
export function rawLine(bytes: Uint8Array, why: string): string {
  const shown = Array.from(bytes.subarray(0, MOST_BYTES_SHOWN), (byte) => byte.toString(16).padStart(2, '0'));
  const more = bytes.length > shown.length ? ` and ${bytes.length - shown.length} more bytes` : '';
  return `RAW ${shown.join(' ').toUpperCase()}${more} (${why})`;
}
