import { availableParallelism } from 'node:os';
import { mergeFiled, type Saved, summaryFileOf } from '../campaign/filing.ts';
import type { GradingOptions } from '../campaign/grading.ts';
import { MUTATION_FILING, mutate } from '../campaign/mutation/mutate.ts';
import { foldersWith } from '../campaign/shard-set.ts';
import { SWEEP_FILING, sweep } from '../campaign/sweep/sweep.ts';
import { type Microseconds, toMs } from '../core/clock.ts';
import { UserError } from '../core/errors.ts';
import type { MutationResult } from '../report/mutation/result.ts';
import { mutationText } from '../report/mutation/text.ts';
import { Progress } from '../report/progress.ts';
import { type SweepResult, verdictOf } from '../report/sweep/result.ts';
import { sweepText } from '../report/sweep/text.ts';
import type { RunFlags } from './commands/run.ts';
import { EXIT_STATUS, type Terminal } from './terminal.ts';

export interface MutateFlags extends RunFlags {
  only?: string[];
  minScore?: number;
}

export interface SweepFlags extends RunFlags {
  only?: string[];
  moments?: number;
  at?: Microseconds[];
  writeFailing?: string;
}

function withProgress<Result>(
  { program, seed, shard, out, jobs = availableParallelism() }: RunFlags,
  { stderr, signal }: Terminal,
  work: (options: GradingOptions) => Promise<Result>,
): Promise<Result> {
  const progress = new Progress(stderr);
  const onProgress: GradingOptions['onProgress'] = (state) => progress.update(state);
  return work({ program, seed, shard, jobs, signal, onProgress, out: out ?? true }).finally(() => progress.clear());
}

const print = (printed: object | string, out: string | undefined, { stdout }: Terminal) =>
  stdout.write(
    typeof printed === 'string' ? `${printed}Results are in ${out}\n` : `${JSON.stringify(printed, null, 2)}\n`,
  );

function reportMutation(saved: Saved<MutationResult>, { json, minScore = 0 }: MutateFlags, terminal: Terminal): void {
  const { out, sources: _, ...printed } = saved;
  print(json ? printed : mutationText(saved), out, terminal);
  const isTooLow = saved.score < minScore;
  if (isTooLow) terminal.stderr.write(`The score is under the ${minScore} % that --min-score asks for.\n`);
  terminal.exitStatus = saved.errors > 0 ? EXIT_STATUS.ERROR : EXIT_STATUS[isTooLow ? 'FAIL' : 'PASS'];
}

function reportSweep({ out, ...result }: Saved<SweepResult>, { json }: RunFlags, terminal: Terminal): void {
  print(json ? result : sweepText(result), out, terminal);
  terminal.exitStatus = EXIT_STATUS[verdictOf(result)];
}

export async function mutateAndReport(paths: readonly string[], flags: MutateFlags, terminal: Terminal): Promise<void> {
  const { only, filter: filters } = flags;
  const result = await withProgress(flags, terminal, (options) => mutate(paths, { ...options, only, filters }));
  reportMutation(result, flags, terminal);
}

export async function sweepAndReport(file: string, flags: SweepFlags, terminal: Terminal): Promise<void> {
  const { only, moments, writeFailing } = flags;
  const own = { only, moments, writeFailing, atMs: flags.at?.map(toMs) };
  reportSweep(await withProgress(flags, terminal, (options) => sweep(file, { ...options, ...own })), flags, terminal);
}

/** Merges and reports the shards of `mutate` or of `sweep`. False if they are of neither. */
export function mergeGradings(paths: readonly string[], flags: MutateFlags, terminal: Terminal): boolean {
  const [ofMutation, ofSweep] = [MUTATION_FILING, SWEEP_FILING].map((filing) =>
    paths.some((path) => foldersWith(summaryFileOf(filing), path, flags.out).length > 0),
  );
  const ofSuite = paths.some((path) => foldersWith('suite.json', path, flags.out).length > 0);
  if ([ofMutation, ofSweep, ofSuite].filter(Boolean).length > 1)
    throw new UserError('these results are of different commands; merge those of run, mutate and sweep apart');
  if (!ofMutation && flags.minScore !== undefined) throw new UserError('--min-score is for the shards of mutate');
  if (!ofMutation && !ofSweep) return false;
  if (flags.pdf || flags.requirements !== undefined)
    throw new UserError('--pdf and --requirements are for the shards of run');
  if (ofMutation) reportMutation(mergeFiled(MUTATION_FILING, paths, flags.out), flags, terminal);
  else reportSweep(mergeFiled(SWEEP_FILING, paths, flags.out), flags, terminal);
  return true;
}
