/** What lies at a position, other than a good frame. */
export const Found = { Unfinished: 0, BadFrame: -1, BadChecksum: -2 } as const;

/**
 * The size of the good frame that starts at `at`, or one of `Found`. `expected` says that a frame should start there;
 * elsewhere, one is only being looked for.
 */
export type Measure = (bytes: Uint8Array, at: number, expected: boolean) => number;

/** The bytes are valid only during the call. */
export interface Catch {
  frame(bytes: Uint8Array): void;
  /** Called once for each stretch of bytes that holds no good frame. */
  garbage(bytes: Uint8Array, badChecksum: boolean): void;
}

/** Longer than a USB adapter holds bytes back, and shorter than a master waits before it tries again. */
const PAUSE_MS = 20;
const NOTHING = new Uint8Array();

/**
 * Finds the frames of a serial protocol by their length and checksum, since neither TCP nor a USB adapter keeps the
 * timing of bytes. A pause does not end a frame, but a good frame after one wins over an unfinished one before it.
 */
export class FrameHunter {
  private rest: Uint8Array = NOTHING;
  /** `rest` follows garbage, and may be more of it. */
  private lost = false;
  /** Where in `rest` the first pause was; 0 if there was none. */
  private pausedAt = 0;
  private lastHeardAt = 0;

  constructor(
    private readonly measure: Measure,
    private readonly handler: Catch,
  ) {}

  /** Forgets the frame under way. */
  reset(): void {
    this.rest = NOTHING;
    this.lost = false;
    this.pausedAt = 0;
  }

  push(chunk: Uint8Array, now = performance.now()): void {
    if (now - this.lastHeardAt >= PAUSE_MS) this.afterPause(chunk);
    this.lastHeardAt = now;
    const bytes = this.rest.length > 0 ? Buffer.concat([this.rest, chunk]) : chunk;
    const kept = this.scan(bytes);
    this.rest = kept < bytes.length ? Buffer.from(bytes.subarray(kept)) : NOTHING;
    this.pausedAt = Math.max(0, this.pausedAt - kept);
  }

  private afterPause(chunk: Uint8Array): void {
    const { rest } = this;
    if (!this.lost && (rest.length === 0 || this.measure(chunk, 0, false) <= 0)) {
      this.pausedAt ||= rest.length;
      return;
    }
    this.discard(rest, Found.BadFrame);
    this.reset();
  }

  /** Returns where the bytes start that may yet become a frame. */
  private scan(bytes: Uint8Array): number {
    let start = 0;
    let kept = bytes.length;
    let why: number = Found.BadFrame;
    for (let at = 0; at < bytes.length;) {
      const expected = at === start && !this.lost;
      const size = this.measure(bytes, at, expected);
      if (expected) why = size;
      if (size > 0) {
        if (at > start) this.discard(bytes.subarray(start, at), why);
        this.lost = false;
        this.handler.frame(bytes.subarray(at, at + size));
        start = at += size;
        kept = bytes.length;
        continue;
      }
      if (size === Found.Unfinished) kept = Math.min(kept, at);
      // The data of a frame that is still arriving must not be searched for frames.
      if (size !== Found.Unfinished || !expected) at++;
      else at = this.pausedAt > at ? this.pausedAt : bytes.length;
    }
    if (kept > start) this.discard(bytes.subarray(start), why);
    return kept;
  }

  private discard(bytes: Uint8Array, why: number): void {
    if (!this.lost) this.handler.garbage(bytes, why === Found.BadChecksum);
    this.lost = true;
  }
}
