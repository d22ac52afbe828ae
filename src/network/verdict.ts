import { counted } from '../core/words.ts';
import type { LimitCheck, NetworkResult, PollResult } from './result.ts';
import type { Limits } from './schema.ts';

const FIGURES = ['mean', 'p99', 'max'] as const;

/** `27.83 us`, `1.5 ms`, `2 s`. */
export function formatLatency(time: number): string {
  const [size, unit] = time < 1e3 ? [1, 'us'] : time < 1e6 ? [1e3, 'ms'] : [1e6, 's'];
  return `${Number((time / size).toFixed(3))} ${unit}`;
}

function decide(poll: PollResult, measured: number | null, limit: number): Pick<LimitCheck, 'verdict' | 'message'> {
  const { count, timeouts, skipped } = poll;
  // The figures cover the answered polls only, so they say nothing once any poll went without an answer.
  if (timeouts + skipped > 0) {
    const missed = [timeouts && `${timeouts} timed out`, skipped && `${skipped} skipped`].filter(Boolean);
    return { verdict: 'FAIL', message: `${missed.join(' and ')}, of ${count + timeouts + skipped}` };
  }
  if (measured === null) return { verdict: 'NOT RUN', message: 'the poll never came due' };
  return { verdict: measured <= limit ? 'PASS' : 'FAIL', message: formatLatency(measured) };
}

export function checkLimits(poll: PollResult, limits: Limits): LimitCheck[] {
  return FIGURES.flatMap((figure) => {
    const limitUs = limits[figure];
    if (limitUs === undefined) return [];
    return { poll: poll.name, figure, limitUs, ...decide(poll, poll[`${figure}Us`], limitUs) };
  });
}

export function judgeLimits(checks: readonly LimitCheck[]): Pick<NetworkResult, 'verdict' | 'reason'> {
  const count = (verdict: LimitCheck['verdict']) => checks.filter((check) => check.verdict === verdict).length;
  const all = counted(checks.length, 'limit');
  if (checks.length === 0) return { verdict: null, reason: 'no limits are set' };
  if (count('FAIL') > 0) return { verdict: 'FAIL', reason: `${count('FAIL')} of ${all} not met` };
  if (count('NOT RUN') > 0) return { verdict: 'ERROR', reason: `${count('NOT RUN')} of ${all} never tested` };
  return { verdict: 'PASS', reason: `${checks.length} of ${all} met` };
}
