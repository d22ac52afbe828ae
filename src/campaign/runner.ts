import { Bench, type BenchOptions } from '../bench/bench.ts';
import { compileProgram } from '../bench/controller.ts';
import { type ExternalOptions, ExternalPlc } from '../bench/external.ts';
import { Run, type RunSettings } from '../bench/run.ts';
import { RunError, UserError } from '../core/errors.ts';
import type { BenchEvent } from '../core/events.ts';
import { Entry } from '../files/entry.ts';
import type { Section } from '../report/document/parts.ts';
import type { RunResult } from '../report/result.ts';
import { readScenario, type Scenario } from '../scenario/load.ts';
import type { PromptDesk } from '../scenario/prompt-desk.ts';
import { CoverageMeter } from '../st/coverage.ts';
import { Programs } from './programs.ts';
import type { RunNote } from './relay.ts';

export interface RunnerOptions
  extends Omit<BenchOptions, 'rack' | 'plcServer'>,
    Omit<RunSettings, 'onEvent' | 'onProgress' | 'signal'>,
    ExternalOptions {
  /** The kinds of event that are told of; all, unless given. The logs get every event. */
  readonly eventTypes?: readonly BenchEvent['type'][] | undefined;
  /** A last section for each run's report. */
  readonly appendix?: (() => Section) | undefined;
  /** Counts the statements and branches of the program that run. */
  readonly coverage?: boolean | undefined;
  /** Sees each bench before its first tick; `onResult` follows. Scenarios then run one at a time, on this thread. */
  readonly onBench?: ((bench: Bench) => void) | undefined;
  /** Brings people to the desk of a scenario that has prompts for them. */
  readonly onPrompts?: ((desk: PromptDesk) => Promise<void> | void) | undefined;
}

/** One run to be done. */
export interface Errand {
  readonly name: string;
  readonly folder: string | undefined;
  readonly tell: (note: RunNote) => void;
}

/** Runs benches on this thread, one after another. The connections to a real PLC stay up between them. */
export class Runner {
  private readonly external: ExternalPlc;
  private readonly benchOptions: BenchOptions;
  private readonly meters = new WeakMap<Bench, CoverageMeter>();

  constructor(private readonly options: RunnerOptions) {
    this.external = new ExternalPlc(options);
    this.benchOptions = { compileProgram: new Programs().compiler(), ...options, plcServer: this.external.server };
  }

  /** Refuses a scenario that cannot be run. */
  assemble(scenario: Scenario): Bench {
    const seeds = scenario.matrix?.fields.get('seed');
    if (seeds && this.options.seed !== undefined) throw seeds.error('the matrix sets the seed, so --seed cannot');
    const meter = this.options.coverage ? new CoverageMeter() : undefined;
    const metered: BenchOptions | undefined = meter && {
      compileProgram: (plc, swap) => compileProgram(plc, swap, meter.compile),
    };
    const bench = new Bench(scenario, { ...this.benchOptions, ...metered });
    if (meter) this.meters.set(bench, meter);
    bench.ending.refuseIfIdle(this.options.agent !== undefined);
    return bench;
  }

  /** `load` reads files that were good when the suite began. If they no longer are, the run is ERROR. */
  async run(errand: Errand, load: () => Bench, signal: AbortSignal | undefined): Promise<RunResult> {
    let bench: Bench;
    try {
      bench = load();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return this.giveUp(errand, error.message);
    }
    const settings = { ...this.settingsFor(errand), signal };
    if (bench.controller !== 'external') return this.runInVirtualTime(bench, settings, errand);

    const { external } = this;
    const { rack } = external;
    if (rack?.identity === bench.rack.identity) bench = new Bench(bench.scenario, { ...this.benchOptions, rack });
    await external.listenFor(bench);
    const result = await this.execute(bench, settings, errand, () => external.awaitPlc(bench, signal));
    external.release(bench);
    return result;
  }

  /** Records as ERROR a run that did not take place. With its own bench, its checks are listed as NOT RUN. */
  giveUp(errand: Errand, reason: string, bench?: Bench): Promise<RunResult> {
    const { name, folder } = errand;
    const standIn = () => new Bench(readScenario(Entry.of({ name, plc: 'none' }, { file: name })));
    return new Run(bench ?? standIn(), this.settingsFor(errand), folder).execute(() => {
      throw new RunError(reason);
    });
  }

  close(): Promise<void> {
    return this.external.close();
  }

  private async runInVirtualTime(bench: Bench, settings: RunSettings, errand: Errand): Promise<RunResult> {
    // A report asks for the coverage as soon as the last tick is over.
    let meter = this.meters.get(bench);
    const tell = () => {
      if (meter) errand.tell({ coverage: meter.files });
      meter = undefined;
    };
    const { appendix } = this.options;
    const withCoverage = appendix && {
      appendix() {
        tell();
        return appendix();
      },
    };
    const result = await this.execute(bench, { ...settings, ...withCoverage }, errand);
    tell();
    return result;
  }

  private execute(bench: Bench, settings: RunSettings, errand: Errand, awaitPlc?: () => Promise<void>) {
    return new Run(bench, settings, errand.folder).execute(async () => {
      const { prompts } = bench.script;
      this.options.onBench?.(bench);
      if (prompts.needed) await this.options.onPrompts?.(prompts);
      await awaitPlc?.();
    });
  }

  private settingsFor({ tell }: Errand): RunSettings {
    const { eventTypes } = this.options;
    return {
      ...this.options,
      onProgress: (progress) => tell({ progress }),
      onEvent(event) {
        if (eventTypes?.includes(event.type) ?? true) tell({ event });
      },
    };
  }
}
