import type { CheckResult, Episode, Verdict } from '../core/events.ts';
import type { WearReading } from '../plant/wear.ts';
import type { OeeResult } from '../scenario/oee.ts';

/** The content of `result.json`. On the built-in PLC, all but `host` is the same from run to run. */
export interface RunResult extends Partial<OeeResult> {
  formatVersion: 1;
  name: string;
  description?: string;
  verdict: Verdict;
  /** The verdict's ground, in one line. */
  reason: string;
  plc: 'builtin' | 'external' | 'none';
  seed: number;
  tickMs: number;
  simTimeMs: number;
  checks: CheckResult[];
  episodes: Episode[];
  /** What cut the run short. */
  errors: string[];
  /** Where the built-in PLC may not behave as a real controller does. */
  warnings: string[];
  /** The last true value of each alias and variable. */
  signals: Record<string, number>;
  parameters: Record<string, number>;
  wear: Record<string, WearReading>;
  /** For each node: masters' requests, and how many of them got an exception. */
  communication: Record<string, { requests: number; exceptions: number }>;
  /** With a `network`: latencies, link loads and drops. */
  network?: object;
  host: {
    version: string;
    node: string;
    platform: string;
    startedAt: string;
    wallTimeMs: number;
    /** Wall time that a real-time run lost to stalls. */
    slippedMs: number;
    slips: number;
    /** The folder that holds the result files. */
    out?: string;
  };
}
