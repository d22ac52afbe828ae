import { z } from 'zod';
import { type Clock, HOUR } from '../../core/clock.ts';
import type { Signal } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import type { Rig } from '../rig.ts';
import { Evidence } from './evidence.ts';
import { checkOptions, type Ledger } from './ledger.ts';
import { Monitor } from './monitor.ts';

export const rateLimitSchema = z.strictObject({
  alias: z.string(),
  max_per_hour: z.int().min(0).describe('The most edges in any sliding hour'),
  edge: z
    .enum(['rising', 'falling', 'both'])
    .optional()
    .describe('What counts: rising edges of a digital signal and every change of an analog one, unless given'),
  ...checkOptions,
});

/** The times of the last hour's edges, oldest first. It grows to the busiest hour and no further. */
class SlidingHour {
  count = 0;
  private times = new Float64Array(64);
  private oldest = 0;

  add(now: number): void {
    const { times, oldest } = this;
    if (this.count === times.length) {
      this.times = new Float64Array(2 * times.length);
      this.times.set(times.subarray(oldest));
      this.times.set(times.subarray(0, oldest), times.length - oldest);
      this.oldest = 0;
    }
    this.times[(this.oldest + this.count++) & (this.times.length - 1)] = now;
  }

  slide(now: number): void {
    while (this.count > 0 && now - this.times[this.oldest]! >= HOUR) {
      this.oldest = (this.oldest + 1) & (this.times.length - 1);
      this.count--;
    }
  }
}

/** A bound on how often a signal may switch in any hour. */
export class RateLimit {
  readonly monitor: Monitor;
  private readonly clock: Clock;
  private readonly signal: Signal;
  private readonly most: number;
  private readonly countsRises: boolean;
  private readonly countsFalls: boolean;
  private readonly describeActual: () => string;
  private readonly hour = new SlidingHour();
  private previous = 0;

  constructor(entry: Entry, rig: Rig, ledger: Ledger) {
    const { alias, max_per_hour, label, requirement, link, ...options } = entry.parse(rateLimitSchema, 'a rate limit');
    this.clock = rig.clock;
    this.signal = rig.signals.get(alias, entry.get('alias').at);
    this.most = max_per_hour;
    this.previous = this.signal.value;
    const edge = options.edge ?? (this.signal.digital ? 'rising' : 'both');
    this.countsRises = edge !== 'falling';
    this.countsFalls = edge !== 'rising';

    const counted = edge === 'both' ? 'changes' : `${edge} edges`;
    const expected = `at most ${max_per_hour} ${counted} of ${alias} in any hour`;
    const check = ledger.declare({ kind: 'rate_limit', expected, label, requirement, at: entry.at }, 'sequence');
    this.monitor = new Monitor(check, new Evidence([this.signal], rig, link), rig);
    this.describeActual = () => `${this.hour.count} ${counted} in an hour`;
  }

  watch(): void {
    const { monitor, hour, signal } = this;
    if (monitor.evidence.sound) monitor.exercised = true;
    else monitor.castDoubt();
    monitor.evidence.rely();
    const { value } = signal;
    if (value !== this.previous) {
      if (value > this.previous ? this.countsRises : this.countsFalls) hour.add(this.clock.now);
      this.previous = value;
    } else if (!monitor.broken) return;

    hour.slide(this.clock.now);
    if (hour.count <= this.most) monitor.recover();
    else if (monitor.violate()) monitor.describe(signal.name, hour.count, hour.count, this.describeActual);
  }

  close(): void {
    this.monitor.close(this.monitor.exercised ? undefined : 'the run ended before the PLC was heard');
  }
}
