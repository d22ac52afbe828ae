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
