import { suggest } from '../core/errors.ts';
import type { CheckResult, CheckVerdict, Verdict } from '../core/events.ts';
import type { RunResult } from './result.ts';
import type { Hazard, Requirement, Requirements } from './traceability-file.ts';

export { loadRequirements, type Requirements, requirementsSchema } from './traceability-file.ts';

/** `UNCOVERED`: nothing stands behind it. `UNKNOWN`: a check names it, but the file does not. */
export type Coverage = Verdict | 'UNCOVERED' | 'UNKNOWN';

export interface TracedCheck {
  readonly run: string;
  readonly label: string;
  readonly source: string;
  readonly verdict: CheckVerdict;
  readonly runVerdict: Verdict;
}

export interface TracedRequirement extends Requirement {
  readonly checks: readonly TracedCheck[];
  readonly coverage: Coverage;
}

export interface TracedHazard extends Hazard {
  readonly requirements: readonly string[];
  readonly coverage: Coverage;
}

/** From hazards to requirements to checks, and back. */
export interface Trace {
  /** Absent if the matrix comes from the checks alone. */
  readonly file?: Requirements['file'];
  readonly hazards: readonly TracedHazard[];
  readonly requirements: readonly TracedRequirement[];
  /** Any one of them fails the run. */
  readonly problems: string[];
}

type Checked = Pick<RunResult, 'name' | 'verdict' | 'checks'>;

function checksByRequirement(results: readonly Checked[]): Map<string, TracedCheck[]> {
  const byId = new Map<string, TracedCheck[]>();
  for (const { name, verdict: runVerdict, checks } of results) {
    for (const { label, source, verdict, requirements } of checks.filter((check) => check.verdict !== 'SKIPPED')) {
      for (const id of new Set(requirements)) {
        byId.getOrInsert(id, []).push({ run: name, label, source, verdict, runVerdict });
      }
    }
  }
  return byId;
}

const worstOf = (parts: readonly Coverage[]): Coverage =>
  (['FAIL', 'UNCOVERED', 'ERROR', 'PASS'] as const).find((each) => parts.includes(each)) ?? 'UNCOVERED';

/** A run that was cut short verifies nothing: its invariants "held" only as far as it got. */
function coverageOf({ verdict, runVerdict }: TracedCheck): Coverage {
  if (verdict === 'FAIL') return 'FAIL';
  return verdict === 'PASS' && runVerdict !== 'ERROR' ? 'PASS' : 'ERROR';
}

const traced = (requirement: Requirement, checks: readonly TracedCheck[] = []): TracedRequirement => ({
  ...requirement,
  checks,
  coverage: worstOf(checks.map(coverageOf)),
});

/** The matrix of checks that name requirements, when there is no file to hold them against. */
export function traceChecks(results: readonly Checked[]): Trace {
  const requirements = [...checksByRequirement(results)]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([id, checks]) => traced({ id, text: '', hazards: [] }, checks));
  return { hazards: [], requirements, problems: [] };
}

export function traceRequirements(listed: Requirements, results: readonly Checked[]): Trace {
  const byId = checksByRequirement(results);
  const ids = listed.requirements.map(({ id }) => id);
  const known = listed.requirements.map((requirement) => traced(requirement, byId.get(requirement.id)));
  const unknown = [...byId]
    .filter(([id]) => !ids.includes(id))
    .map(([id, checks]): TracedRequirement => ({ id, text: '', hazards: [], checks, coverage: 'UNKNOWN' }));
  const hazards = listed.hazards.map((hazard) => {
    const guards = known.filter(({ hazards }) => hazards.includes(hazard.id));
    return { ...hazard, requirements: guards.map(({ id }) => id), coverage: worstOf(guards.map((g) => g.coverage)) };
  });

  const problems = [
    ...hazards.filter((each) => each.requirements.length === 0).map(({ id }) => `hazard "${id}" has no requirement`),
    ...known
      .filter(({ checks }) => !checks.some(({ verdict }) => verdict === 'PASS'))
      .map(({ id }) => `requirement "${id}" has no passing check`),
    ...unknown.flatMap(({ id, checks }) =>
      checks.map(({ source }) => `the check at ${source} names the unknown requirement "${id}"; ${suggest(id, ids)}`),
    ),
  ];
  return { file: listed.file, hazards, requirements: [...known, ...unknown], problems: [...new Set(problems)] };
}

const GAP = { label: 'traceability', expected: 'hazards, requirements and passing checks account for one another' };

/** Each gap in the trace as a failed check, so that whatever reads only the checks cannot take the run for a pass. */
export const gapsOf = (trace: Trace | undefined): CheckResult[] =>
  (trace?.problems ?? []).map((reason) => ({
    ...GAP,
    verdict: 'FAIL',
    reason,
    kind: 'report',
    source: trace?.file?.path ?? '',
  }));

export const isGapOf = ({ problems }: Trace, { expected, reason = '' }: CheckResult): boolean =>
  expected === GAP.expected && problems.includes(reason);

/** A gap in the trace turns a PASS into a FAIL. Any other verdict keeps its own reason. */
export function judgeTrace(
  { verdict, reason }: Pick<RunResult, 'verdict' | 'reason'>,
  trace: Trace | undefined,
): Pick<RunResult, 'verdict' | 'reason'> {
  const [first, ...others] = trace?.problems ?? [];
  if (verdict !== 'PASS' || first === undefined) return { verdict, reason };
  return { verdict: 'FAIL', reason: others.length > 0 ? `the traceability has ${others.length + 1} gaps` : first };
}
