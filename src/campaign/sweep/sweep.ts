import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Bench } from '../../bench/bench.ts';
import { formatDuration, MILLISECOND, type Microseconds, toMs } from '../../core/clock.ts';
import { RunError, suggest, UserError } from '../../core/errors.ts';
import { workerModule } from '../../core/package.ts';
import { writeWhole } from '../../report/log-file.ts';
import type { RunResult } from '../../report/result.ts';
import { clearFolder, fileNameOf } from '../../report/result-files.ts';
import { sweepHtml } from '../../report/sweep/html.ts';
import { type SweepCell, type SweepResult, sweepSchema, tallied } from '../../report/sweep/result.ts';
import { loadScenario } from '../../scenario/load.ts';
import { shownPath } from '../cases.ts';
import { type Filing, prepareFolder, type Saved, save } from '../filing.ts';
import { type GradingOptions, refuseUnlessAutomatic, runTrials, runUntil } from '../grading.ts';
import { Inputs } from '../inputs.ts';
import { Runner } from '../runner.ts';
import { itemsOfShard } from '../shard.ts';
import { brokenCell, CellRunner, cellScenario, type Finding, type SweepWork } from './cells.ts';
import { evenMoments, type SingleFault, singleFaults } from './faults.ts';

const DEFAULT_MOMENTS = 3;

export interface SweepOptions extends GradingOptions {
  /** How many moments, spread evenly over the run; 3 unless given. */
  readonly moments?: number | undefined;
  /** The moments themselves, in place of those. */
  readonly atMs?: readonly number[] | undefined;
  /** Inputs, or `link`. Left out, all are failed. */
  readonly only?: readonly string[] | undefined;
  /** A folder that gets, for each failure, a scenario that reproduces it. */
  readonly writeFailing?: string | undefined;
}

export const SWEEP_FILING: Filing<SweepResult> = {
  kind: 'sweep',
  schema: sweepSchema,
  pages: { 'report.html': sweepHtml },
  join: (parts) =>
    tallied({ ...parts[0]!, shard: null, cells: parts.flatMap(({ cells }) => cells).sort((a, b) => a.id - b.id) }),
};

function chosenFaults(bench: Bench, only: readonly string[]): SingleFault[] {
  const all = singleFaults(bench);
  if (all.length === 0) throw bench.scenario.root.error('there is nothing to fail: the scenario has no node');
  const targets = new Set(all.map(({ target }) => target));
  const unknown = only.find((name) => !targets.has(name));
  if (unknown !== undefined) throw new UserError(`--only "${unknown}" is no input; ${suggest(unknown, targets)}`);
  return all.filter(({ target }) => only.length === 0 || only.includes(target));
}

/** The run without a fault: when its setup is over, and when it ends. */
async function rehearse(bench: Bench, signal: AbortSignal | undefined): Promise<[Microseconds, Microseconds]> {
  const { script, clock, scenario } = bench;
  let start: Microseconds | undefined;
  bench.tick.record([
    () => {
      if (!script.inSetup) start ??= clock.now;
    },
  ]);
  const { verdict, reason } = (await runUntil(bench, () => false, signal)) as RunResult;
  if (signal?.aborted) throw new RunError('the run was aborted');
  if (verdict === 'PASS') return [start ?? clock.now, clock.now];
  throw new UserError(`the scenario must pass without a fault, but it is ${verdict}: ${reason}`, {
    file: scenario.file,
  });
}

function momentsOf([start, end]: [number, number], tick: Microseconds, options: SweepOptions): Microseconds[] {
  const { atMs = [], moments = DEFAULT_MOMENTS } = options;
  const asked = atMs.map((ms) => Math.ceil(Math.round(ms * MILLISECOND) / tick) * tick);
  const isInRun = (time: Microseconds) => time >= start && time < end;
  const span = `from ${formatDuration(start)}, when its setup is over, to ${formatDuration(end)}`;
  const outside = asked.find((time) => !isInRun(time));
  if (outside !== undefined) throw new UserError(`--at ${formatDuration(outside)} is not in the run, which is ${span}`);
  const times = asked.length > 0 ? asked : evenMoments(start, end, moments, tick).filter(isInRun);
  if (times.length === 0) throw new UserError(`the run leaves no time for a fault: it is ${span}`);
  return [...new Set(times)].sort((a, b) => a - b);
}

function refuseUnfit(bench: Bench): void {
  refuseUnlessAutomatic(bench, 'sweep');
  if (bench.script.invariants.length === 0)
    throw bench.scenario.root.error('sweep judges each fault by the invariants, and this scenario has none');
}

/** Checks all that it can before the first run, and closes the bench. */
async function plan(bench: Bench, inputs: Inputs, options: SweepOptions) {
  const { signal, writeFailing, only = [] } = options;
  try {
    refuseUnfit(bench);
    inputs.add(bench);
    const faults = chosenFaults(bench, only);
    const out = prepareFolder(SWEEP_FILING, options);
    if (writeFailing !== undefined) clearFolder(writeFailing, []);
    const span = await rehearse(bench, signal);
    const moments = momentsOf(span, bench.clock.tick, options);
    const all = faults.flatMap((fault) => moments.map((at) => ({ ...fault, at })));
    return { out, moments, length: span[1], all: all.map((trial, index) => ({ ...trial, id: index + 1 })) };
  } finally {
    bench.close();
  }
}

/** Fails each input and each link in turn, and judges the scenario's invariants against the true plant. */
export async function sweep(file: string, options: SweepOptions = {}): Promise<Saved<SweepResult>> {
  const { program, seed, writeFailing, shard = null } = options;
  const bench = new Runner({ program, seed }).assemble(loadScenario(file));
  const { scenario, script } = bench;
  const inputs = new Inputs();
  const { out, moments, length, all } = await plan(bench, inputs, options);
  const trials = shard ? itemsOfShard(all, () => 0, shard) : all;
  const { name } = scenario;
  const work: SweepWork = { file, name, program, seed, length, hasSequence: script.hasSequence, trials };

  const runner = new CellRunner(work);
  const findings = await runTrials<SweepWork, Finding>(
    {
      leastMs: trials.map(() => 0),
      worker: { module: workerModule('sweep'), data: work },
      perform: (task, _, stop) => runner.run(task, stop),
      broken: brokenCell,
    },
    options,
    inputs,
  );

  const cells = trials.map((trial, index): SweepCell => {
    const { id, target, fault, at } = trial;
    const { simTimeMs: _, prolonged = false, ...finding } = findings[index]!;
    const cell = { id, target, fault, atMs: toMs(at), ...finding };
    if (finding.outcome !== 'failed' || writeFailing === undefined) return cell;
    const path = join(writeFailing, `${id}-${fileNameOf(`${target} ${fault}`)}.yaml`);
    const content = { description: finding.reason, ...cellScenario(work, trial, prolonged, writeFailing) };
    writeWhole(path, stringify(content));
    return { ...cell, scenario: shownPath(path) };
  });
  const invariants = script.monitors.map(({ check }) => check.label);
  const fingerprint = inputs.fingerprint(seed, all);
  const result = tallied({ name, fingerprint, shard, invariants, momentsMs: moments.map(toMs), cells });
  return save(SWEEP_FILING, result, out);
}
