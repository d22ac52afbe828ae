import type { CheckResult, CheckVerdict, Verdict } from '../../core/events.ts';
import { counted } from '../../core/words.ts';

export interface RunRecord {
  readonly checks: readonly CheckResult[];
  /** What cut the run short. */
  readonly errors: readonly string[];
  /** What a run that came to its end left undone. */
  readonly shortfall: string | undefined;
}

/** Only a complete run whose every check passed is a PASS. */
export function judge({ checks, errors, shortfall }: RunRecord): { verdict: Verdict; reason: string } {
  const count = (verdict: CheckVerdict) => checks.filter((check) => check.verdict === verdict).length;
  const ofAll = (verdict: CheckVerdict) => `${count(verdict)} of ${counted(checks.length, 'check')}`;

  if (errors.length > 0) return { verdict: 'ERROR', reason: errors[0]! };
  if (count('FAIL') > 0) return { verdict: 'FAIL', reason: `${ofAll('FAIL')} failed` };
  if (shortfall) return { verdict: 'ERROR', reason: shortfall };
  if (count('ERROR') > 0) return { verdict: 'ERROR', reason: `${ofAll('ERROR')} could not be decided` };
  if (count('NOT RUN') > 0) return { verdict: 'ERROR', reason: `${ofAll('NOT RUN')} did not run` };
  if (count('PASS') === 0) return { verdict: 'ERROR', reason: 'no check was decided' };
  return { verdict: 'PASS', reason: `${ofAll('PASS')} passed` };
}

/** Of several runs, a failure says the most. */
export const worstVerdict = (verdicts: readonly Verdict[]): Verdict =>
  (['FAIL', 'ERROR'] as const).find((each) => verdicts.includes(each)) ?? 'PASS';
