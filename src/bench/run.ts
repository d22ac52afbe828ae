import { toMs } from '../core/clock.ts';
import { messageOf, RunError, UserError } from '../core/errors.ts';
import { VERSION } from '../core/package.ts';
import { type Recording, writeReport } from '../report/document/index.ts';
import type { RunResult } from '../report/result.ts';
import { ResultFiles } from '../report/result-files.ts';
import { gapsOf, judgeTrace, type Requirements, type Trace, traceRequirements } from '../report/traceability.ts';
import { judge } from '../scenario/checks/verdict.ts';
import type { Bench } from './bench.ts';
import { Recorder } from './recorder/recorder.ts';
import { awaitLastWord, type RunControls, tickUntilOver } from './ticking.ts';
import { TrafficLog } from './traffic.ts';

export interface ReportOptions {
  /** Writes `report.pdf` beside `report.html`. */
  readonly pdf?: boolean | undefined;
  /** This run alone must cover them all, or it fails. */
  readonly requirements?: Requirements | undefined;
}

export interface RunSettings extends RunControls, ReportOptions {}

/** One run of one bench, from its first event to its result files. */
export class Run {
  private readonly files: ResultFiles | undefined;
  private readonly recorder: Recorder | undefined;
  private readonly errors: string[] = [];
  private readonly startedAt = new Date();
  private slips = 0;

  constructor(
    private readonly bench: Bench,
    private readonly controls: RunSettings,
    out: string | undefined,
  ) {
    const { scenario, events, clock, controller } = bench;
    const continuous = scenario.outline.mode === 'continuous';
    const files = out === undefined ? undefined : new ResultFiles(out, continuous && !controls.trace);
    this.files = files;
    this.recorder = files && new Recorder(bench);
    events.listen((event) => {
      if (event.type === 'slip') this.slips++;
      controls.onEvent?.(event);
      this.attempt(() => files?.log.add(event));
    });
    const logsAll = Boolean(controls.trace) || (controller === 'external' && !continuous);
    for (const node of bench.rack.nodes) new TrafficLog(node, clock, events, logsAll);
    const on = { builtin: 'on the built-in PLC', external: 'on an external PLC', none: 'without a PLC' }[controller];
    events.emit({ type: 'start', message: `${scenario.name} ${on}` });
    for (const warning of bench.warnings) events.emit({ type: 'warning', message: `warning: ${warning}` });
  }

  /** `prelude` may wait for a real PLC; what it throws ends the run like any other error. */
  async execute(prelude?: () => Promise<void>): Promise<RunResult> {
    const { bench, controls, files } = this;
    // A record that cannot be written stops the run, and a real-time one is on disk as it goes.
    const onProgress: RunControls['onProgress'] = (progress) => {
      if (bench.controller === 'external') files?.log.flush();
      if (this.errors.length > 0) throw new RunError(this.errors.pop()!);
      controls.onProgress?.(progress);
    };
    try {
      this.recorder?.hashInputs();
      await prelude?.();
      const realTime = bench.controller === 'external' || Boolean(controls.realTime);
      const over = await tickUntilOver(bench, realTime, { ...controls, onProgress });
      if (!over || !(await awaitLastWord(bench, controls.signal))) throw new RunError('the run was aborted');
      await bench.plc.remote?.drain();
    } catch (error) {
      if (!(error instanceof RunError || error instanceof UserError)) throw error;
      this.errors.unshift(error.message);
      bench.events.emit({ type: 'error', message: error.message });
    } finally {
      bench.close();
    }
    return this.conclude();
  }

  private async conclude(): Promise<RunResult> {
    const { bench, files, errors } = this;
    const { requirements } = this.controls;
    const { checks, episodes } = bench.script.close();
    const recording = this.recorder?.close();
    this.attempt(() => files?.log.close());
    const shortfall = bench.ending.shortfall ?? bench.script.unfinished ?? bench.interventions.spoiled;
    const weigh = () => {
      const own = judge({ checks, errors, shortfall });
      const trace = requirements && traceRequirements(requirements, [{ name: bench.scenario.name, checks, ...own }]);
      const result = this.result({ ...judgeTrace(own, trace), checks: [...checks, ...gapsOf(trace)], episodes });
      return { result, trace };
    };

    let outcome = weigh();
    const saved = async () => {
      if (recording) await this.save(outcome.result, recording, outcome.trace);
    };
    for (const check of gapsOf(outcome.trace)) {
      bench.events.emit({ type: 'check', check, message: `FAIL ${check.reason}` });
    }
    await saved();
    const { verdict, reason } = weigh().result;
    bench.events.emit({ type: 'end', verdict, message: `${verdict}: ${reason}` });
    this.attempt(() => files?.log.flush());

    // A file that could not be written changes the verdict that the others give.
    if (errors.length > outcome.result.errors.length) {
      files?.discard();
      outcome = weigh();
      await saved();
    }
    return outcome.result;
  }

  private async save(result: RunResult, recording: Recording, trace: Trace | undefined): Promise<void> {
    const files = this.files!;
    const { name: title, verdict, reason } = result;
    const report = { title, verdict, reason, trace, runs: [{ result, recording }] };
    try {
      await writeReport(files.folder, report, this.controls);
    } catch (error) {
      this.note(error);
      if (verdict !== 'ERROR') return;
    }
    this.attempt(() => files.write(result, recording));
  }

  private result({
    verdict,
    reason,
    checks,
    episodes,
  }: Pick<RunResult, 'verdict' | 'reason' | 'checks' | 'episodes'>): RunResult {
    const { scenario, clock, ageing, rack, controller, seed, values } = this.bench;
    const { network } = this.bench.plc;
    const { description } = scenario.outline;
    return {
      formatVersion: 1,
      name: scenario.name,
      ...(description !== undefined && { description }),
      verdict,
      reason,
      plc: controller,
      seed,
      tickMs: toMs(clock.tick),
      simTimeMs: toMs(clock.now),
      checks,
      episodes,
      errors: [...this.errors],
      warnings: this.bench.warnings,
      signals: values,
      parameters: ageing.values,
      wear: ageing.wear,
      communication: Object.fromEntries(
        rack.nodes.map(({ name, door }) => [name, { requests: door.requests, exceptions: door.refusals }]),
      ),
      ...(network && { network }),
      ...this.bench.script.oee?.result,
      host: {
        version: VERSION,
        node: process.version,
        platform: `${process.platform} ${process.arch}`,
        startedAt: this.startedAt.toISOString(),
        wallTimeMs: Date.now() - this.startedAt.getTime(),
        slippedMs: toMs(clock.slipped),
        slips: this.slips,
        ...(this.files && { out: this.files.folder }),
      },
    };
  }

  /** Events also come from sockets, where a failed write has nobody to throw to. */
  private attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.note(error);
    }
  }

  private note(error: unknown): void {
    const message = messageOf(error);
    if (!this.errors.includes(message)) this.errors.push(message);
  }
}
