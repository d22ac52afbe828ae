import type { Verdict } from '../core/events.ts';
import type { Output } from '../report/terminal.ts';

/** What a command has of the process around it. */
export interface Surroundings {
  readonly stdout: Output;
  readonly stderr: Output;
  /** Opened on first use. */
  readonly stdin?: (() => NodeJS.ReadableStream & { readonly isTTY?: boolean }) | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Aborted by Ctrl-C and SIGTERM. */
  readonly signal: AbortSignal;
}

export interface Terminal extends Surroundings {
  exitStatus: number;
}

export const EXIT_STATUS = { PASS: 0, FAIL: 1, USAGE: 2, ERROR: 3 } as const;

/** Of several verdicts, a failure says the most. */
export function exitStatusOf(verdicts: readonly Verdict[]): number {
  if (verdicts.includes('FAIL')) return EXIT_STATUS.FAIL;
  return verdicts.includes('ERROR') ? EXIT_STATUS.ERROR : EXIT_STATUS.PASS;
}
