import { type Clock, MILLISECOND, type Microseconds } from '../core/clock.ts';
import type { Transaction } from './transaction.ts';

const LONGEST_CYCLE = 500 * MILLISECOND;

/**
 * A master that is new, or back after a silence, reads before it writes, and until then the outputs are not its own.
 * One that writes only on a change shows that by coming round to its first read again.
 */
export class FirstCycle {
  /** A longer silence begins a first cycle. The built-in PLC has none: it reads and writes in one tick. */
  after: Microseconds = Number.POSITIVE_INFINITY;
  private endsAt: Microseconds = Number.NEGATIVE_INFINITY;
  private firstRead = '';

  constructor(private readonly clock: Clock) {}

  get underWay(): boolean {
    return this.clock.now < this.endsAt;
  }

  /** An exchange of process data, and the silence before it. */
  hear(request: Transaction, silence: Microseconds): void {
    if (silence > this.after || this.underWay) this.follow(request, silence > this.after);
  }

  private follow({ unit, functionCode, readAddress, writeCount }: Transaction, begins: boolean): void {
    const read = `${unit} ${functionCode} ${readAddress}`;
    if (writeCount > 0 || (!begins && read === this.firstRead)) this.endsAt = Number.NEGATIVE_INFINITY;
    else if (begins) {
      this.firstRead = read;
      this.endsAt = this.clock.now + Math.min(LONGEST_CYCLE, this.after / 2);
    }
  }
}
