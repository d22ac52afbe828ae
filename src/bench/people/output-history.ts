import { type Microseconds, SECOND } from '../../core/clock.ts';

/** How long an analog output's movement is summed up in one stretch. */
const MOVEMENT = SECOND;

/** A time in which an output stayed from `min` to `max`. Both are NaN while it was not the PLC's word. */
export interface Stretch {
  readonly from: Microseconds;
  to: Microseconds;
  min: number;
  max: number;
}

/** What one output did during a recording. A digital one gets a stretch for each state. */
export class OutputHistory {
  private readonly stretches: Stretch[] = [];
  private value = Number.NaN;
  private since = 0;

  /** An analog value that stands for `steady` gets a stretch of its own. */
  constructor(
    readonly name: string,
    readonly digital: boolean,
    /** The worth of one count. */
    readonly step: number,
    private readonly steady: Microseconds,
  ) {}

  get changes(): number {
    return this.stretches.length - Number(this.stretches.length > 0 && Number.isNaN(this.stretches[0]!.min));
  }

  note(value: number, now: Microseconds): void {
    if (Object.is(value, this.value)) return;
    this.closeAt(now);
    this.value = value;
  }

  /** Everything up to `now`. */
  closeAt(now: Microseconds): readonly Stretch[] {
    const { value, since, stretches } = this;
    this.since = now;
    if (now === since) return stretches;
    const last = stretches.at(-1);
    if (last && this.joins(last, now - since)) {
      Object.assign(last, { to: now, min: Math.min(last.min, value), max: Math.max(last.max, value) });
    } else stretches.push({ from: since, to: now, min: value, max: value });
    return stretches;
  }

  private joins({ from, to, min, max }: Stretch, length: Microseconds): boolean {
    if (this.digital || Number.isNaN(min + this.value) || length >= this.steady) return false;
    return to - from < (min === max ? this.steady : MOVEMENT);
  }
}
