import { toDigits } from '../core/signals.ts';
import { decodeWord, encodeCounts, type NumberFormat } from './number-format.ts';

export interface ScalingTerms {
  readonly scale?: number;
  readonly offset?: number;
  /** Roll over instead of saturating. */
  readonly wrap?: boolean;
}

/** The terms that put `range` on the ends of `span`. */
export function spanning([low, high]: readonly [number, number], range: readonly [number, number]) {
  const scale = (range[1] - range[0]) / (high - low);
  return { scale, offset: range[0] - low * scale };
}

/** Between engineering values and the raw values of one analog channel. */
export class Scaling {
  readonly scale: number;
  readonly offset: number;
  readonly wraps: boolean;
  private readonly isFloat: boolean;

  constructor(
    readonly format: NumberFormat,
    { scale = 1, offset = 0, wrap = false }: ScalingTerms = {},
  ) {
    this.scale = scale;
    this.offset = offset;
    this.wraps = wrap;
    this.isFloat = format.wide === 'float';
  }

  counts(value: number): number {
    const counts = (value - this.offset) / this.scale;
    return this.isFloat ? counts : Math.round(counts);
  }

  fits(counts: number): boolean {
    return this.wraps || (counts >= this.format.min && counts <= this.format.max);
  }

  /** Saturates as the module would. */
  encode(counts: number): number {
    if (!this.wraps) return encodeCounts(this.format, counts);
    return this.format.wide ? counts : counts & -this.format.step & 0xffff;
  }

  decode(raw: number): number {
    return (this.format.wide ? raw : decodeWord(this.format, raw)) * this.scale + this.offset;
  }

  /** Why a value cannot be represented, if it cannot. */
  refusal(value: number): string | undefined {
    if (this.fits(this.counts(value))) return undefined;
    const { min, max } = this.format;
    const ends = [min, max].map((counts) => toDigits(counts * this.scale + this.offset, 10));
    const inCounts = this.scale === 1 && this.offset === 0 ? '' : ` (${min} to ${max} counts)`;
    return `its channel holds ${Math.min(...ends)} to ${Math.max(...ends)}${inCounts}`;
  }
}
