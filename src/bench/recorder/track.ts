import { type Clock, type Microseconds, toMs } from '../../core/clock.ts';
import { type Signal, toDigits } from '../../core/signals.ts';
import type { Trend, TrendPoint } from '../../report/document/index.ts';
import type { Ranges } from './ranges.ts';

/** Powers of two. */
const CHANGES_KEPT = { digital: 512, analog: 4096, parameter: 1, wear: 1 };
/** On each side of a failure. */
const COLUMNS_IN_A_DIAGRAM = 80;

const rounded = (value: number): number => toDigits(value, 9);

/** Leaves out what is not a number, and what only repeats the point before it. */
function compact(points: readonly TrendPoint[]): TrendPoint[] {
  return points
    .filter(([, min, max]) => Number.isFinite(min) && Number.isFinite(max))
    .map(([time, min, max]): TrendPoint => [toMs(time), rounded(min), rounded(max)])
    .filter(([, min, max], index, all) => min !== all[index - 1]?.[1] || max !== all[index - 1]?.[2]);
}

/** Merges changes that are closer than `width` into their range. An edge that stands alone keeps its exact time. */
function thin(points: readonly TrendPoint[], width: Microseconds): TrendPoint[] {
  const kept: TrendPoint[] = [];
  for (const [index, [time, min, max]] of points.entries()) {
    const open = kept.at(-1);
    const lasts = (points[index + 1]?.[0] ?? Number.POSITIVE_INFINITY) - time >= width;
    if (!open || lasts || time - open[0] >= width) kept.push([time, min, max]);
    else kept[kept.length - 1] = [open[0], Math.min(open[1], min), Math.max(open[2], max)];
  }
  return kept;
}

/** One value's past, in constant memory: its latest changes exactly, and its range in each stretch of the whole run. */
export class Track {
  private last = Number.NaN;
  private low = Number.NaN;
  private high = Number.NaN;
  private next = 0;
  private readonly mask: number = 0;
  /** A ring of times and values. A time of -1 marks a place that is still free. */
  private readonly changes: Float64Array;
  private readonly place: number;

  constructor(
    readonly traits: Omit<Trend, 'points'>,
    private readonly source: Signal,
    private readonly clock: Clock,
    private readonly ranges: Ranges,
  ) {
    this.place = ranges.addTrack();
    this.changes = new Float64Array(2 * CHANGES_KEPT[traits.kind]).fill(-1);
    this.mask = this.changes.length - 1;
  }

  sample(): void {
    const { value } = this.source;
    if (value === this.last) return;
    const { changes, next } = this;
    this.last = value;
    if (value < this.low) this.low = value;
    if (value > this.high) this.high = value;
    changes[next] = this.clock.now;
    changes[next + 1] = value;
    this.next = (next + 2) & this.mask;
  }

  /** Stores the range since the last `restart`. */
  store(bucket: number): void {
    this.ranges.store(bucket, this.place, this.low, this.high);
  }

  restart(): void {
    this.low = this.high = this.source.value;
  }

  trend(buckets: Buckets): Trend {
    return { ...this.traits, points: compact(this.stored(buckets)) };
  }

  /** Exact as far back as the changes go; before that, the trend's ranges stand in. */
  between(from: Microseconds, to: Microseconds, buckets: Buckets): TrendPoint[] {
    const { changes, next, mask } = this;
    const exact: TrendPoint[] = [];
    let earliest = Number.POSITIVE_INFINITY;
    // No further back than needed: in real time, a long pause here would make the clock slip.
    for (let back = 2; back <= changes.length && earliest > from; back += 2) {
      const at = (next - back) & mask;
      if (changes[at]! < 0) break;
      earliest = changes[at]!;
      exact.push([earliest, changes[at + 1]!, changes[at + 1]!]);
    }
    const coarse = earliest > from ? this.stored(buckets).filter(([time]) => time < earliest) : [];
    const known = [...coarse, ...exact.reverse()];
    const first = known.findLastIndex(([time]) => time <= from);
    const inside = known
      .slice(Math.max(0, first))
      .filter(([time]) => time <= to)
      .map(([time, min, max]): TrendPoint => [Math.max(from, time), min, max]);
    return compact(thin(inside, (to - from) / COLUMNS_IN_A_DIAGRAM));
  }

  /** Most signals rest most of the time, so a bucket that repeats the one before it is left out. */
  private stored({ current, width }: Buckets): TrendPoint[] {
    this.store(current);
    const points: TrendPoint[] = [];
    for (let bucket = 0; bucket <= current; bucket++) {
      const [low, high] = this.ranges.read(bucket, this.place);
      const last = points.at(-1);
      if (!last || low !== last[1] || high !== last[2]) points.push([bucket * width, low, high]);
    }
    return points;
  }
}

/** How the run's time is divided among the points of its trends. */
export interface Buckets {
  /** The one that is being filled. */
  readonly current: number;
  readonly width: Microseconds;
}
