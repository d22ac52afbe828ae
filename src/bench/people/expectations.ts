import { formatDuration, type Microseconds } from '../../core/clock.ts';
import { toDigits } from '../../core/signals.ts';
import type { OutputHistory, Stretch } from './output-history.ts';

/** An analog output may be off by this share of the span that it went through. */
const BAND = 0.01;

/** A step of a scenario, with its `at` apart. */
export interface TimedStep {
  readonly time: Microseconds;
  readonly step: Record<string, unknown>;
}

export interface HandStep extends TimedStep {
  /** For labels: `start = ON`. */
  readonly text: string;
}

export interface Leeway {
  /** How much earlier or later than in the recording an output may change. */
  readonly tolerance: Microseconds;
  readonly tick: Microseconds;
}

export const written = (time: Microseconds): string => formatDuration(time).replaceAll(' ', '');
const state = (value: number): string => (value ? 'ON' : 'OFF');
const isKnown = ({ min }: Stretch): boolean => !Number.isNaN(min);

/** `conditions` keeps a signal called `for` or `label` from being taken for an option. */
const assertion = (time: Microseconds, conditions: object, options: object): TimedStep => ({
  time,
  step: { assert: { conditions, ...options } },
});

function edge(name: string, before: Stretch, after: Stretch, hand: readonly HandStep[], leeway: Leeway): TimedStep {
  const { tolerance } = leeway;
  const cause = hand.findLast(({ time }) => time < after.from);
  // From the hand's last action, so that the report shows a reaction time; but past the edge before this one.
  const start = Math.max(cause?.time ?? 0, Math.min(before.from + tolerance, after.from - tolerance));
  const delay = after.from - start;
  return assertion(
    start,
    { [name]: after.min ? 'RISING' : 'FALLING' },
    {
      ...(delay > tolerance && { not_before: written(delay - tolerance) }),
      within: written(delay + tolerance),
      label: `${name} goes ${state(after.min)}${cause && cause.time >= before.from ? ` after ${cause.text}` : ''}`,
    },
  );
}

function conditionFor({ digital, step }: OutputHistory, stretches: readonly Stretch[]): (stretch: Stretch) => string {
  if (digital) return ({ min }) => state(min);
  const known = stretches.filter(isKnown);
  const span = Math.max(...known.map(({ max }) => max)) - Math.min(...known.map(({ min }) => min));
  const band = Math.max(step, toDigits(span * BAND, 2));
  const figure = (value: number) => toDigits(value, 12);
  return ({ min, max }) =>
    min === max ? `${figure(min)} +- ${figure(band)}` : `${figure(min - band)}..${figure(max + band)}`;
}

/** Checks that hold a replay to what the outputs did: every edge in its time, and every value for as long as it stood. */
export function expectations(
  outputs: readonly { history: OutputHistory; stretches: readonly Stretch[] }[],
  hand: readonly HandStep[],
  leeway: Leeway,
): TimedStep[] {
  const { tolerance, tick } = leeway;
  const edges: TimedStep[] = [];
  // Outputs that stand still over the same time share a check, or 500 idle ones would bury the rest.
  const holds = new Map<string, { time: Microseconds; length: Microseconds; conditions: [string, string][] }>();
  for (const { history, stretches } of outputs) {
    const condition = conditionFor(history, stretches);
    for (const [index, stretch] of stretches.entries()) {
      if (!isKnown(stretch)) continue;
      const before = stretches[index - 1];
      if (history.digital && before && isKnown(before)) edges.push(edge(history.name, before, stretch, hand, leeway));
      const time = stretch.from + tolerance;
      const length = stretch.to - tolerance - tick - time;
      if (length <= 0) continue;
      const key = `${time} ${length}`;
      holds.getOrInsert(key, { time, length, conditions: [] }).conditions.push([history.name, condition(stretch)]);
    }
  }
  const held = [...holds.values()].map(({ time, length, conditions }) => {
    const [name, value] = conditions[0]!;
    const others = conditions.length > 1 ? `, and ${conditions.length - 1} more as recorded` : '';
    const label = `${name} stays ${value} from ${formatDuration(time)}${others}`;
    return assertion(time, Object.fromEntries(conditions), { for: written(length), label });
  });
  return [...edges, ...held];
}
