const MOST_BYTES_HELD = 64 * 1024;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Parcel {
  readonly size: number;
  /** The least time since the one before it left. */
  readonly pauseMs: number;
  release(): void;
}

/** Holds replies back on the wall clock. They leave in the order they came, even if the delay has since shrunk. */
export class DelayLine {
  private readonly held: { readonly parcel: Parcel; readonly dueAt: number }[] = [];
  private bytesHeld = 0;
  private lastLeftAt = 0;
  private timer: NodeJS.Timeout | undefined = undefined;

  get isEmpty(): boolean {
    return this.held.length === 0;
  }

  /** The sender is to add no more until some have left. */
  get isFull(): boolean {
    return this.bytesHeld >= MOST_BYTES_HELD;
  }

  hold(parcel: Parcel, delayMs: number): void {
    this.held.push({ parcel, dueAt: performance.now() + delayMs });
    this.bytesHeld += parcel.size;
    if (this.held.length === 1) this.waitForFirst();
  }

  clear(): void {
    clearTimeout(this.timer);
    this.held.length = 0;
    this.bytesHeld = 0;
  }

  private get firstDueAt(): number {
    const { parcel, dueAt } = this.held[0]!;
    return Math.max(dueAt, this.lastLeftAt + parcel.pauseMs);
  }

  private waitForFirst(): void {
    const wait = Math.ceil(this.firstDueAt - performance.now());
    this.timer = setTimeout(() => this.releaseDue(), Math.max(1, Math.min(wait, LONGEST_TIMER_MS)));
  }

  private releaseDue(): void {
    const now = performance.now();
    while (!this.isEmpty && this.firstDueAt <= now) {
      const { parcel } = this.held.shift()!;
      this.bytesHeld -= parcel.size;
      this.lastLeftAt = now;
      parcel.release();
    }
    if (!this.isEmpty) this.waitForFirst();
  }
}
