import { join } from 'node:path';
import type { Bench } from '../bench/bench.ts';
import { RunError, UserError } from '../core/errors.ts';
import { workerModule } from '../core/package.ts';
import { coverageSection } from '../report/coverage.ts';
import type { RunResult } from '../report/result.ts';
import { clearFolder, discardFiles, freshFolder } from '../report/result-files.ts';
import { type Case, filterCases, findCases, folderOf, leastMsOf, shownPath, suiteNameOf } from './cases.ts';
import { CoverageSum } from './coverage.ts';
import { Inputs } from './inputs.ts';
import { Pool } from './pool/pool.ts';
import { Relay, type RunNote, type SuiteListeners } from './relay.ts';
import { Runner, type RunnerOptions } from './runner.ts';
import { itemsOfShard, type Shard, shardFolderName } from './shard.ts';
import { concludeSuite, type SuiteResult, writeCoverage } from './suite-files.ts';
import type { SuiteWork } from './suite-worker.ts';
import { COVERAGE_FILES, SUITE_FILES, SUMMARY_FILE } from './summary.ts';

/** So many checked benches are kept until their turn. A large matrix would not fit in memory. */
const MOST_BENCHES_KEPT = 64;

export interface RunOptions extends Omit<RunnerOptions, 'appendix' | 'compileProgram'>, SuiteListeners {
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
  private readonly inputs = new Inputs();
  private readonly coverage: CoverageSum | undefined;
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
    this.name = suiteNameOf(all);
    const coverage = options.coverage ? new CoverageSum(shownPath(folderOf(all))) : undefined;
    this.coverage = coverage;
    this.chosen = filterCases(all, filters);
    this.own = shard ? itemsOfShard(this.chosen, leastMsOf, shard) : this.chosen;
    this.runner = new Runner(
      this.single
        ? { ...options, appendix: coverage && (() => coverageSection(coverage.total)) }
        : { ...options, pdf: false, requirements: undefined },
    );
    this.oneAtATime = options.agent !== undefined || options.onBench !== undefined;

    let hasProgram = false;
    for (const each of this.chosen) {
      const bench = this.runner.assemble(each.scenario);
      if (!this.single || options.onInputs) {
        const files = this.inputs.add(bench);
        options.onInputs?.(files);
      }
      hasProgram ||= bench.controller === 'builtin';
      const isOwn = this.own.includes(each);
      // Workers would also take from a real-time run the processor that it needs.
      if (isOwn && (bench.controller === 'external' || bench.script.prompts.needed)) this.oneAtATime = true;
      if (isOwn && this.benches.size < MOST_BENCHES_KEPT) this.benches.set(each, bench);
      else bench.close();
    }
    if (coverage && !hasProgram) throw new UserError('--coverage needs a scenario that runs on the built-in PLC');
  }

  async run(): Promise<SuiteResult> {
    const { options, own, single } = this;
    const folderName = options.shard ? shardFolderName(options.shard) : 'suite';
    const out = options.out === true ? freshFolder(single ? own[0]!.id : folderName) : options.out;
    if (single) {
      if (out !== undefined) discardFiles(out, [SUMMARY_FILE, ...COVERAGE_FILES]);
      const { results } = await this.runAll([out]);
      const coverage = this.coverage?.total;
      try {
        if (coverage && out !== undefined) writeCoverage(out, coverage);
      } catch (error) {
        // What is left must not look like the whole record.
        if (results[0]!.verdict === 'PASS') discardFiles(out!, [...SUITE_FILES, 'events.jsonl', 'events.csv']);
        throw error;
      }
      return { verdict: results[0]!.verdict, reason: results[0]!.reason, errors: [], gaps: [], results, coverage };
    }

    if (out !== undefined) clearFolder(out, SUITE_FILES);
    const scenarios = this.chosen.map(({ id }) => id);
    const { seed, plc, filters = [], shard = null } = options;
    const fingerprint = this.inputs.fingerprint(scenarios, seed, plc, Boolean(this.coverage));

    const { results, accidents } = await this.runAll(own.map(({ folder }) => out && join(out, folder)));
    const errors = [...accidents, ...this.inputs.changes];
    const runs = own.map(({ id, folder }, place) => ({ id, folder, result: results[place]! }));
    const suite = { name: this.name, fingerprint, filters: [...filters], shard, scenarios, runs, errors };
    return concludeSuite({ ...suite, coverage: this.coverage?.total }, out, options);
  }

  private async runAll(folders: readonly (string | undefined)[]) {
    const { own, runner, options } = this;
    const { program, node, env, plc, seed, trace, coverage } = options;
    const eventTypes = options.onEvent ? options.eventTypes : [];
    const runs = own.map(({ scenario: { file, name } }, place) => ({ file, name, folder: folders[place] }));
    const relay = new Relay(own.length, options, (files) => this.coverage?.addRun(files));

    const pool = new Pool<SuiteWork, RunNote, RunResult>({
      leastMs: own.map(leastMsOf),
      jobs: this.oneAtATime ? 1 : (options.jobs ?? 1),
      worker: {
        module: workerModule('suite'),
        data: { options: { program, node, env, plc, seed, trace, coverage, eventTypes }, runs },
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
