import { type Cell, rememberedCell } from '../state/cell.ts';
import { type Item, type Layout, seenValue } from '../state/items.ts';
import type { ReadingCells } from '../state/readings.ts';

export const MOST_TRENDS = 12;
const DEFAULT_TRENDS = 5;
const KEPT_SECONDS = 3600;
const TRIM_EVERY = 1024;

/** Times in seconds of the wall clock, as the bench's own starts again with each scenario. A null is a gap. */
export type Series = [times: number[], values: (number | null)[], seen: (number | null)[]];

/** Records the changes of the chosen signals, whichever page is open. */
export class TrendHistory {
  readonly keys = rememberedCell<string[]>('trends', []);
  private readonly recorded = new Map<string, Series>();

  constructor(
    private readonly readings: ReadingCells,
    private readonly layout: Cell<Layout | undefined>,
  ) {
    const stopWaiting = layout.listen((first) => {
      stopWaiting();
      this.chooseFirst(first!);
    });
  }

  add(key: string): void {
    this.choose([...new Set([...this.keys.value, key])].slice(-MOST_TRENDS));
  }

  remove(key: string): void {
    this.choose(this.keys.value.filter((other) => other !== key));
  }

  sample(): void {
    const now = Date.now() / 1000;
    for (const [key, series] of this.recorded) {
      const item = this.layout.value?.byKey.get(key);
      const reading = this.readings.of(key).value;
      const value = reading?.[0] ?? null;
      const seen = item ? seenValue(item, reading) : null;
      if (series[1].at(-1) === value && series[2].at(-1) === seen) continue;
      // A line ends at its last point, so it needs one where a gap begins.
      if (series[0].length > 0 && (value === null || (seen === null && series[2].at(-1) !== null))) {
        append(series, now, series[1].at(-1)!, series[2].at(-1)!);
      }
      append(series, now, value, seen);
      if (series[0].length % TRIM_EVERY < 2) {
        const old = firstNeeded(series, now - KEPT_SECONDS);
        for (const column of series) column.splice(0, old);
      }
    }
  }

  /** The stretch from `start`, with the last value carried on to `end`. */
  between(key: string, start: number, end: number): Series {
    const series = this.recorded.get(key);
    if (!series?.[0].length) return [[], [], []];
    const first = firstNeeded(series, start);
    const part = series.map((column) => column.slice(first)) as Series;
    if (part[0].at(-1)! < end) append(part, end, part[1].at(-1)!, part[2].at(-1)!);
    return part;
  }

  private choose(keys: string[]): void {
    for (const key of this.recorded.keys()) if (!keys.includes(key)) this.recorded.delete(key);
    for (const key of keys) if (!this.recorded.has(key)) this.recorded.set(key, [[], [], []]);
    this.keys.set(keys);
    this.sample();
  }

  /** Those of the last visit if this bench has them; else named analog values, then outputs. */
  private chooseFirst({ items, byKey }: Layout): void {
    const remembered = this.keys.value.filter((key) => byKey.has(key));
    const interest = ({ digital, input }: Item): number => (digital ? (input ? 0 : 1) : 2);
    const named = items.filter(({ name, place }) => name && place).sort((a, b) => interest(b) - interest(a));
    this.choose(remembered.length > 0 ? remembered : named.slice(0, DEFAULT_TRENDS).map(({ key }) => key));
  }
}

function append([times, values, seens]: Series, time: number, value: number | null, seen: number | null): void {
  times.push(time);
  values.push(value);
  seens.push(seen);
}

/** The last point before `start`, whose value still holds there. */
function firstNeeded([times]: Series, start: number): number {
  const index = times.findLastIndex((time) => time < start);
  return Math.max(0, index);
}
