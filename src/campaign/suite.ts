import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Bench } from '../bench/bench.ts';
import { inputFiles } from '../bench/recorder/files.ts';
import { RunError, UserError } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import type { RunResult } from '../report/result.ts';
import { discardFiles, freshFolder } from '../report/result-files.ts';
import { type Case, commonFolder, filterCases, findCases, leastMsOf } from './cases.ts';
import { Pool } from './pool/pool.ts';
import { Relay, type RunNote, type SuiteListeners } from './relay.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import { itemsOfShard, type Shard } from './shard.ts';
import { FileStamps } from './stamps.ts';
import { clearSuiteFolder, concludeSuite, type SuiteResult } from './suite-files.ts';
import type { SuiteWork } from './suite-worker.ts';
import { digestOf, SUMMARY_FILE } from './summary.ts';

/** So many checked benches are kept until their turn. A large matrix would not fit in memory. */
const MOST_BENCHES_KEPT = 64;

export interface RunOptions extends RunnerOptions, SuiteListeners {
  /**
   * The folder for the result files, with a folder in it for each of several scenarios. True makes a new one under
   * `out/`. Left out, no files are written.
   */
  readonly out?: string | true | undefined;
  /** Aborting ends every unfinished run as ERROR, with its result files written. */
  readonly signal?: AbortSignal | undefined;
  /** The most scenarios that run at once; 1 unless given. */
  readonly jobs?: number | undefined;
  /** Only scenarios with one of these texts in their name or path. */
  readonly filters?: readonly string[] | undefined;
  readonly shard?: Shard | undefined;
  /** Hears of the files that each scenario is made from, before any runs. */
  readonly onInputs?: ((files: readonly string[]) => void) | undefined;
}

/** Scenario files, and those in folders, checked and ready to run once. */
export class Suite {
  /** Whether it is one scenario, whose files need no summary around them. */
  readonly single: boolean;
  private readonly stamps = new FileStamps();
  private readonly inputHashes: string[][] = [];
  private readonly name: string;
  private readonly chosen: readonly Case[];
  /** Those of this shard. */
  private readonly own: readonly Case[];
  private readonly runner: Runner;
  private readonly benches = new Map<Case, Bench>();
  private oneAtATime: boolean;

  /** A bad file is refused here, before anything runs, and by every shard alike. */
  constructor(
    paths: readonly string[],
    private readonly options: RunOptions,
  ) {
    const { shard, filters = [] } = options;
    const all = findCases(paths);
    this.single = all.length === 1 && !shard && !all[0]!.scenario.matrix;
    this.name = basename(commonFolder(all.map(({ scenario }) => scenario.file))) || 'suite';
    this.chosen = filterCases(all, filters);
    this.own = shard ? itemsOfShard(this.chosen, leastMsOf, shard) : this.chosen;
    this.runner = new Runner(this.single ? options : { ...options, pdf: false, requirements: undefined });
    this.oneAtATime = options.agent !== undefined || options.onBench !== undefined;

    for (const each of this.chosen) {
      const bench = this.runner.assemble(each.scenario);
      if (!this.single || options.onInputs) this.noteInputs(bench);
      const isOwn = this.own.includes(each);
      // Workers would also take from a real-time run the processor that it needs.
      if (isOwn && (bench.controller === 'external' || bench.script.prompts.needed)) this.oneAtATime = true;
      if (isOwn && this.benches.size < MOST_BENCHES_KEPT) this.benches.set(each, bench);
      else bench.close();
    }
  }

  async run(): Promise<SuiteResult> {
    const { options, own, single } = this;
    const out = options.out === true ? freshFolder(single ? own[0]!.id : this.folderName) : options.out;
    if (single) {
      if (out !== undefined) discardFiles(out, [SUMMARY_FILE]);
      const { results } = await this.runAll([out]);
      return { verdict: results[0]!.verdict, reason: results[0]!.reason, errors: [], gaps: [], results };
    }

    if (out !== undefined) clearSuiteFolder(out);
    const scenarios = this.chosen.map(({ id }) => id);
    const { seed, plc, filters = [], shard = null } = options;
    const fingerprint = digestOf([VERSION, scenarios, seed, plc, this.inputHashes]);

    const { results, accidents } = await this.runAll(own.map(({ folder }) => out && join(out, folder)));
    // Workers read the files later than this thread did, so one verdict could be about two programs.
    const errors = [...accidents, ...this.stamps.changed.map((file) => `${file} changed while the suite ran`)];
    const runs = own.map(({ id, folder }, place) => ({ id, folder, result: results[place]! }));
    const suite = { name: this.name, fingerprint, filters: [...filters], shard, scenarios, runs, errors };
    return concludeSuite(suite, out, options);
  }

  private noteInputs(bench: Bench): void {
    const inputs = inputFiles(bench);
    const files = inputs.map(({ path }) => (isAbsolute(path) ? path : join(dirname(bench.scenario.file), path)));
    this.inputHashes.push(inputs.map(({ sha256 }) => sha256));
    this.stamps.add(files);
    this.options.onInputs?.(files);
  }

  /** Shards that start in the same second must not share a folder. */
  private get folderName(): string {
    const { shard } = this.options;
    return shard ? `shard-${shard.index}-of-${shard.count}` : 'suite';
  }

  private async runAll(folders: readonly (string | undefined)[]) {
    const { own, runner, options } = this;
    const { program, node, env, plc, seed, trace } = options;
    const eventTypes = options.onEvent ? options.eventTypes : [];
    const runs = own.map(({ scenario: { file, name } }, place) => ({ file, name, folder: folders[place] }));
    const relay = new Relay(own.length, options);

    const pool = new Pool<SuiteWork, RunNote, RunResult>({
      leastMs: own.map(leastMsOf),
      jobs: this.oneAtATime ? 1 : (options.jobs ?? 1),
      worker: {
        module: new URL('suite-worker.js', import.meta.url),
        data: { options: { program, node, env, plc, seed, trace, eventTypes }, runs },
      },
      signal: options.signal,
      perform: (task, tell, signal) => {
        const errand = { ...runs[task]!, tell };
        const kept = this.takeBench(task);
        if (signal?.aborted) return runner.giveUp(errand, 'the run was aborted', kept);
        return runner.run(errand, () => kept ?? runner.assemble(own[task]!.scenario), signal);
      },
      lose: (task, reason) => {
        const tell = (note: RunNote) => relay.note(task, note);
        return runner.giveUp({ ...runs[task]!, tell }, reason, this.takeBench(task));
      },
      onNote: (task, note) => relay.note(task, note),
      onOutcome: (task, result) => {
        this.takeBench(task)?.close();
        relay.result(task, result);
      },
    });
    await pool.run().finally(() => runner.close());
    return { results: relay.results, accidents: pool.accidents };
  }

  private takeBench(task: number): Bench | undefined {
    const bench = this.benches.get(this.own[task]!);
    this.benches.delete(this.own[task]!);
    return bench;
  }
}

/** Runs scenario files, and those in folders. A bad file is refused before any of them runs. */
export const runSuite = async (paths: readonly string[], options: RunOptions = {}): Promise<SuiteResult> =>
  new Suite(paths, options).run();

/** The results alone. What is wrong with the suite as a whole, which they could not show, is thrown. */
export async function runScenarios(paths: readonly string[], options: RunOptions = {}): Promise<RunResult[]> {
  const { results, errors, gaps } = await runSuite(paths, options);
  const [problem] = [...errors, ...gaps];
  if (problem !== undefined) throw new RunError(problem);
  return results;
}

export async function runScenario(file: string, options: RunOptions = {}): Promise<RunResult> {
  const suite = new Suite([file], options);
  if (!suite.single) throw new UserError(`${file} holds several scenarios; use runScenarios`);
  return (await suite.run()).results[0]!;
}
