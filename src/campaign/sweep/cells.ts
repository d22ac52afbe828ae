import { dirname, relative, resolve } from 'node:path';
import { Bench } from '../../bench/bench.ts';
import { formatDuration, type Microseconds, toMs } from '../../core/clock.ts';
import type { BenchEvent, CheckResult } from '../../core/events.ts';
import { Entry } from '../../files/entry.ts';
import { formatMs } from '../../report/describe.ts';
import type { RunResult } from '../../report/result.ts';
import { type SweepCell, titleOf } from '../../report/sweep/result.ts';
import { readCases, sharedYaml } from '../../scenario/load.ts';
import type { CompiledProgram } from '../../st/index.ts';
import { type GradingOptions, isPlcFault, runUntil } from '../grading.ts';
import { Programs, recycling } from '../programs.ts';
import { FaultWatch } from './fault-watch.ts';
import type { SingleFault } from './faults.ts';

export interface Trial extends SingleFault {
  readonly at: Microseconds;
}

/** All that a thread needs, as plain data. */
export interface SweepWork extends Pick<GradingOptions, 'program' | 'seed'> {
  readonly file: string;
  readonly name: string;
  /** How long the scenario takes without a fault. */
  readonly length: Microseconds;
  /** If not, a step added to it would change how it ends. */
  readonly hasSequence: boolean;
  readonly trials: readonly Trial[];
}

export interface Finding extends Pick<SweepCell, 'outcome' | 'reason' | 'invariant' | 'failedAtMs'> {
  readonly simTimeMs: number;
  /** Whether the run was made to last as long as the one without a fault. */
  readonly prolonged?: boolean;
}

export const brokenCell = (reason: string): Finding => ({ outcome: 'error', reason, simTimeMs: 0 });

const written = (time: Microseconds): string => formatDuration(time).replaceAll(' ', '');

/** The scenario of one cell, for a file in `folder`. The sweep runs just this, so a copy of it fails alike. */
export function cellScenario(work: SweepWork, trial: Trial, prolonged: boolean, folder: string): object {
  const { file, name, length, program, seed } = work;
  const beside = (path: string) => relative(folder, resolve(path)).replaceAll('\\', '/');
  return {
    name: `${name} with ${titleOf({ ...trial, atMs: toMs(trial.at) })}`,
    include: [beside(file)],
    ...(program?.length && { plc: { program: program.map(beside) } }),
    ...(seed !== undefined && { seed }),
    ...(prolonged && { until: written(length) }),
    sequence: [{ at: written(trial.at), fault: trial.written }],
  };
}

/** These end the sequence, or the states, unless they pass. */
const GATES: readonly CheckResult['kind'][] = ['wait_until', 'prompt', 'timeout'];

const gaveUp = ({ kind, verdict }: CheckResult): boolean =>
  verdict === 'NOT RUN' || (GATES.includes(kind) && (verdict === 'FAIL' || verdict === 'ERROR'));

/** `flaw` says why the fault was not fully tested, even if every invariant held. */
function judge({ checks, errors, simTimeMs }: RunResult, flaw: string | undefined): Finding {
  const [error] = errors;
  if (error !== undefined) {
    if (!isPlcFault(error)) return { ...brokenCell(error), simTimeMs };
    return { outcome: 'failed', reason: error, failedAtMs: simTimeMs, simTimeMs };
  }
  const watching = checks.filter(({ kind }) => kind === 'invariant' || kind === 'rate_limit');
  const unjudged = watching.find(({ verdict }) => verdict !== 'PASS');
  const cutShort = checks.some((check) => gaveUp(check) && !watching.includes(check));
  const reason =
    (unjudged && `"${unjudged.label}" was not judged after the fault: ${unjudged.reason}`) ??
    (cutShort ? 'the sequence did not get to its end' : flaw);
  if (reason === undefined) return { outcome: 'survived', simTimeMs };
  const anyHeld = watching.some(({ kind, verdict }) => kind === 'invariant' && verdict === 'PASS');
  return { outcome: anyHeld ? 'partial' : 'undecided', reason, simTimeMs };
}

/** Runs a scenario with one fault at a time. Each thread has one. */
export class CellRunner {
  private readonly source = sharedYaml();
  private program: CompiledProgram | undefined;
  private readonly compileProgram = new Programs().compiler(({ compiled }) => {
    this.program ??= recycling(compiled);
    return this.program;
  });

  constructor(private readonly work: SweepWork) {}

  async run(task: number, signal: AbortSignal | undefined): Promise<Finding> {
    const { trials, length, hasSequence } = this.work;
    const finding = await this.attempt(trials[task]!, !hasSequence, signal);
    // A sequence that gives up early must not end the run before the plant has had time to go wrong.
    const isEarly = finding.simTimeMs < toMs(length) && finding.outcome !== 'failed' && finding.outcome !== 'error';
    return isEarly && hasSequence ? this.attempt(trials[task]!, true, signal) : finding;
  }

  private async attempt(trial: Trial, prolonged: boolean, signal: AbortSignal | undefined): Promise<Finding> {
    const folder = dirname(resolve(this.work.file));
    const own = Entry.of(cellScenario(this.work, trial, prolonged, folder), { file: resolve(folder, 'sweep cell') });
    const bench = new Bench(readCases(own, this.source)[0]!, { compileProgram: this.compileProgram });
    let injected = false;
    const watch = new FaultWatch(bench);
    bench.tick.record([() => watch.tick()]);
    const settles = (event: BenchEvent) => {
      if (event.type === 'step' && event.source === 'sweep cell') {
        injected = true;
        watch.expect();
        // What held before the fault says nothing about it.
        for (const monitor of bench.script.monitors) monitor.exercised = false;
      }
      return event.type === 'violation';
    };
    const end = await runUntil(bench, settles, signal);
    const flaw = watch.interference ?? blindedBy(trial, bench);
    if ('checks' in end) return injected ? { ...judge(end, flaw), prolonged } : brokenCell(end.reason);
    const { timeMs, message } = end;
    const invariant = end.type === 'violation' ? end.label : undefined;
    const reason = `at ${formatMs(timeMs)}, ${message}`;
    return { outcome: 'failed', reason, invariant, failedAtMs: timeMs, simTimeMs: timeMs, prolonged };
  }
}

/** Within `link_timeout` of a link fault, such a check would hold on outputs that nobody commands. */
function blindedBy({ written: { node } }: Trial, { script }: Bench): string | undefined {
  const blind = script.monitors.find(({ evidence }) => typeof node === 'string' && evidence.needsLinkTo(node));
  return blind && `"${blind.check.label}" reads an output of ${node}, which proves nothing without "link: any"`;
}
