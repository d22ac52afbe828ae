import { setImmediate } from 'node:timers/promises';
import type { Bench } from '../bench/bench.ts';
import { Run } from '../bench/run.ts';
import type { RunControls } from '../bench/ticking.ts';
import { messageOf, RunError } from '../core/errors.ts';
import type { BenchEvent } from '../core/events.ts';
import type { RunResult } from '../report/result.ts';
import type { Inputs } from './inputs.ts';
import { Pool } from './pool/pool.ts';
import type { Perform } from './pool/protocol.ts';
import type { Shard } from './shard.ts';

/** What `mutate` and `sweep` share. */
export interface GradingOptions extends Pick<RunControls, 'signal' | 'onProgress'> {
  /** Structured Text files or folders, in place of the scenario's. */
  readonly program?: readonly string[] | undefined;
  readonly seed?: number | undefined;
  /** The folder for the result files. True makes a new one under `out/`. Left out, no files are written. */
  readonly out?: string | true | undefined;
  /** The most threads at work; 1 unless given. The result does not depend on it. */
  readonly jobs?: number | undefined;
  readonly shard?: Shard | undefined;
}

/** Tasks that each take one run or several. Any thread makes the same `perform` from `data`. */
export interface Trials<Data, Outcome> {
  readonly leastMs: readonly number[];
  readonly worker: { readonly module: URL; readonly data: Data };
  readonly perform: Perform<never, Outcome>;
  /** The outcome of a task that wago-sim itself could not do. */
  readonly broken: (reason: string) => Outcome;
}

/** An exception becomes that task's outcome, on whichever thread it is thrown. */
export const guarded =
  <Outcome>(perform: Perform<never, Outcome>, broken: (reason: string) => Outcome): Perform<never, Outcome> =>
  async (task, tell, signal) => {
    // A task may need no run, and so never let Ctrl-C or another thread be heard.
    await setImmediate();
    if (signal?.aborted) return broken('the run was aborted');
    return perform(task, tell, signal).catch((error) => broken(messageOf(error)));
  };

export async function runTrials<Data, Outcome extends { simTimeMs: number }>(
  { leastMs, worker, perform, broken }: Trials<Data, Outcome>,
  { jobs = 1, signal, onProgress }: GradingOptions,
  inputs: Inputs,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let [done, simTimeMs] = [0, 0];
  const pool = new Pool<Data, never, Outcome>({
    ...{ leastMs, worker, jobs, signal },
    perform: guarded(perform, broken),
    lose: async (_, reason) => broken(reason),
    onNote: () => {},
    onOutcome(task, outcome) {
      outcomes[task] = outcome;
      simTimeMs += outcome.simTimeMs;
      onProgress?.({ simTimeMs, share: ++done / leastMs.length });
    },
  });
  await pool.run();
  const [problem] = [...(signal?.aborted ? ['the run was aborted'] : []), ...pool.accidents, ...inputs.changes];
  if (problem !== undefined) throw new RunError(problem);
  return outcomes;
}

class Settled {
  constructor(readonly event: BenchEvent) {}
}

/** Runs a bench without files, to its result, or to the first event that `settles` the question. */
export async function runUntil(
  bench: Bench,
  settles: (event: BenchEvent) => boolean,
  signal: AbortSignal | undefined,
): Promise<RunResult | BenchEvent> {
  const onEvent = (event: BenchEvent) => {
    if (settles(event)) throw new Settled(event);
  };
  try {
    return await new Run(bench, { onEvent, signal }, undefined).execute();
  } catch (error) {
    if (error instanceof Settled) return error.event;
    throw error;
  }
}

export const isPlcFault = (message: string): boolean => /^(.*:\d+: )?PLC fault: /.test(message);

/** Thousands of runs need a program that is ours to run, and nobody's answers. */
export function refuseUnlessAutomatic({ controller, script, scenario }: Bench, command: string): void {
  if (controller !== 'builtin')
    throw scenario.root.error(`${command} needs the built-in PLC: add plc: { program: FILE }, or use --program`);
  if (script.prompts.needed) throw scenario.root.error(`${command} cannot run a scenario that waits for a person`);
}
