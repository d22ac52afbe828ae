import type { CheckResult, CheckVerdict, Verdict } from '../core/events.ts';
import { worstVerdict } from '../scenario/checks/verdict.ts';
import { type TrendChange, trendChanges } from './comparison-trends.ts';
import { formatMs } from './describe.ts';
import type { Trend } from './document/index.ts';
import { counted } from './document/parts.ts';
import type { RunResult } from './result.ts';

export type ComparedCheck = Pick<
  CheckResult,
  'label' | 'verdict' | 'expected' | 'reactionMs' | 'alreadyTrue' | 'violatedTicks'
> & { kind: string };

export interface ComparedRun extends Pick<RunResult, 'verdict' | 'tickMs' | 'simTimeMs' | 'errors'> {
  readonly id: string;
  readonly checks: readonly ComparedCheck[];
  /** The last values. JSON has null for one that was not a number. */
  readonly signals: Readonly<Record<string, number | null>>;
  /** Absent if there is no recording beside the result. */
  readonly trends?: readonly Trend[] | undefined;
}

/** A run or a suite, as one side of a comparison. */
export interface Side {
  readonly path: string;
  readonly runs: readonly ComparedRun[];
  /** A suite's own verdict, which also depends on its shards and its traceability. */
  readonly suiteVerdict?: Verdict | undefined;
}

/** A slower reaction is a regression when it is slower by more than both of these. */
export interface Tolerance {
  readonly percent: number;
  /** One tick, unless given. */
  readonly marginMs?: number | undefined;
}

export type Judgement = 'regression' | 'improvement' | 'change';

export interface Difference {
  readonly judgement: Judgement;
  readonly aspect: 'verdict' | 'expectation' | 'violations' | 'reaction' | 'last value';
  /** Absent for the suite as a whole. */
  readonly scenario?: string;
  /** A check's label or a signal's name; absent for the scenario as a whole. */
  readonly subject?: string;
  readonly before: string;
  readonly after: string;
}

export interface Comparison {
  readonly before: string;
  readonly after: string;
  readonly verdict: 'PASS' | 'FAIL';
  readonly reason: string;
  readonly tolerance: Tolerance;
  readonly differences: readonly Difference[];
  readonly trends: readonly (TrendChange & { scenario: string })[];
}

const ABSENT = 'absent';

/** Only a change to PASS is for the better: a FAIL that became ERROR, or went away, has lost its evidence. */
function verdictChange(before: CheckVerdict | undefined, after: CheckVerdict | undefined): Difference[] {
  if (before === after) return [];
  const isHarmlessNews = before === undefined && (after === 'PASS' || after === 'SKIPPED');
  const judgement = isHarmlessNews ? 'change' : after === 'PASS' ? 'improvement' : 'regression';
  return [{ judgement, aspect: 'verdict', before: before ?? ABSENT, after: after ?? ABSENT }];
}

function reactionChange(
  before: ComparedCheck,
  after: ComparedCheck,
  { percent, marginMs = 0 }: Tolerance,
): Difference[] {
  const [was, is] = [before, after].map(({ reactionMs, alreadyTrue }) => (alreadyTrue ? 'already true' : reactionMs));
  if (was === is || was === undefined || is === undefined) return [];
  const show = (reaction: number | string) => (typeof reaction === 'number' ? formatMs(reaction) : reaction);
  const change = { judgement: 'change', aspect: 'reaction', before: show(was), after: show(is) } as const;
  if (typeof was !== 'number' || typeof is !== 'number') return [change];
  // Times are whole microseconds, so rounding takes away only the error of the subtraction.
  const slowerMs = Math.round(1000 * (is - was)) / 1000;
  const tooSlow = slowerMs > marginMs && 100 * slowerMs > percent * was;
  const shown = `${change.after} (${slowerMs > 0 ? '+' : '-'}${formatMs(Math.abs(slowerMs))})`;
  return [{ ...change, judgement: tooSlow ? 'regression' : 'change', after: shown }];
}

/** A `report: FAIL`, a state's timeout and a check in `setup` have no way to pass but to fall silent. */
function fellSilent(check: ComparedCheck, now: ComparedCheck | undefined, { errors }: ComparedRun): boolean {
  if (check.verdict === 'PASS' || check.verdict === 'SKIPPED') return false;
  if (now) return check.kind === 'timeout' && now.verdict === 'SKIPPED';
  return check.kind === 'report' || errors.some((error) => error.includes(`setup failed at "${check.label}"`));
}

function checkChanges(before: ComparedCheck, after: ComparedCheck, tolerance: Tolerance): Difference[] {
  const differences = reactionChange(before, after, tolerance);
  // A skipped check has its step's text in place of an expectation.
  if (before.expected !== after.expected && before.verdict !== 'SKIPPED' && after.verdict !== 'SKIPPED') {
    differences.push({ judgement: 'change', aspect: 'expectation', before: before.expected, after: after.expected });
  }
  const [was, is] = [before.violatedTicks, after.violatedTicks];
  if (was && is && was !== is) {
    const judgement = is > was ? 'regression' : 'improvement';
    differences.push({ judgement, aspect: 'violations', before: `${was} ticks`, after: `${is} ticks` });
  }
  return differences;
}

/** The items of both lists by key, those of `before` first. Of several with one key, the nth goes with the nth. */
function pairUp<Item>(before: readonly Item[], after: readonly Item[], keyOf: (item: Item) => string) {
  const pairs = new Map<string, { key: string; was?: Item; is?: Item }>();
  for (const [side, items] of [
    ['was', before],
    ['is', after],
  ] as const) {
    const seen = new Map<string, number>();
    for (const item of items) {
      const key = keyOf(item);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const unique = `${seen.get(key)} ${key}`;
      pairs.set(unique, { key, ...pairs.get(unique), [side]: item });
    }
  }
  return [...pairs.values()];
}

function runChanges(before: ComparedRun, after: ComparedRun, { percent, marginMs }: Tolerance): Difference[] {
  const tolerance = { percent, marginMs: marginMs ?? Math.max(before.tickMs, after.tickMs) };
  const ofChecks = pairUp(before.checks, after.checks, ({ label }) => label).flatMap(({ key, was, is }) => {
    const ofVerdict = verdictChange(was?.verdict, is?.verdict).map(
      (change): Difference => (was && fellSilent(was, is, before) ? { ...change, judgement: 'improvement' } : change),
    );
    return [...ofVerdict, ...(was && is ? checkChanges(was, is, tolerance) : [])].map((each) => ({
      ...each,
      subject: key,
    }));
  });
  if (before.trends && after.trends) return ofChecks;

  const show = (signal: [string, number | null] | undefined) => (signal ? String(signal[1] ?? 'not a number') : ABSENT);
  const ofValues = pairUp(Object.entries(before.signals), Object.entries(after.signals), ([name]) => name)
    .map(
      ({ key, was, is }): Difference => ({
        judgement: 'change',
        aspect: 'last value',
        subject: key,
        before: show(was),
        after: show(is),
      }),
    )
    .filter((value) => value.before !== value.after);
  return [...ofChecks, ...ofValues];
}

function tally(differences: readonly Difference[], trends: number): string {
  const count = (judgement: Judgement) => differences.filter((each) => each.judgement === judgement).length;
  const some = (number: number, noun: string) => (number > 0 ? [counted(number, noun)] : []);
  const others = [
    ...some(count('improvement'), 'improvement'),
    ...some(count('change'), 'other change'),
    ...some(trends, 'changed trend'),
  ];
  const [regressions] = some(count('regression'), 'regression');
  return regressions || others.length > 0 ? [regressions ?? 'no regression', ...others].join(', ') : 'nothing changed';
}

export function compareSides(before: Side, after: Side, tolerance: Tolerance): Comparison {
  const differences: Difference[] = [];
  const trends: Comparison['trends'][number][] = [];
  // A suite can go wrong with every scenario passing, so its verdict counts even beside a bare list of results.
  if (after.suiteVerdict) {
    const worst = worstVerdict(before.runs.map(({ verdict }) => verdict));
    differences.push(...verdictChange(before.suiteVerdict ?? worst, after.suiteVerdict));
  }
  for (const { key: scenario, was, is } of pairUp(before.runs, after.runs, ({ id }) => id)) {
    const found = [...verdictChange(was?.verdict, is?.verdict), ...(was && is ? runChanges(was, is, tolerance) : [])];
    differences.push(...found.map((each) => ({ ...each, scenario })));
    if (!was?.trends || !is?.trends) continue;
    const pairs = pairUp(was.trends, is.trends, ({ kind, name }) => `${kind} ${name}`);
    trends.push(...trendChanges(pairs, [was.simTimeMs, is.simTimeMs]).map((each) => ({ ...each, scenario })));
  }
  // No regression is not the same as a program that passes.
  const unpassed = after.runs.filter((run) => run.verdict !== 'PASS').length;
  const warning = unpassed > 0 ? `; ${counted(unpassed, 'scenario')} did not pass in the later run` : '';
  const verdict = differences.some(({ judgement }) => judgement === 'regression') ? 'FAIL' : 'PASS';
  return {
    before: before.path,
    after: after.path,
    verdict,
    reason: tally(differences, trends.length) + warning,
    tolerance,
    differences,
    trends,
  };
}
