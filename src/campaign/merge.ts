import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { RunError, systemReason } from '../core/errors.ts';
import type { CodeCoverage } from '../report/coverage.ts';
import type { RunResult } from '../report/result.ts';
import { clearFolder, discardFiles, FINAL_FILES, fileNameOf, freshFolder } from '../report/result-files.ts';
import { uniqueNames } from './cases.ts';
import { CoverageSum, readCoverage } from './coverage.ts';
import { Runner } from './runner.ts';
import { formatShard } from './shard.ts';
import { type Part, ShardSet } from './shard-set.ts';
import { concludeSuite, type SuiteReportOptions, type SuiteResult } from './suite-files.ts';
import { type ListedRun, readListedRun, readSummary, SUITE_FILES, SUMMARY_FILE, type SuiteSummary } from './summary.ts';

export interface MergeOptions extends SuiteReportOptions {
  /** The folder for the whole suite's results; a new one under `out/` unless given. */
  readonly out?: string | undefined;
}

/** Gathers the results of a suite's shards. */
class Merger extends ShardSet<SuiteSummary> {
  constructor(
    paths: readonly string[],
    private readonly out: string,
  ) {
    super(paths, out, SUMMARY_FILE, readSummary);
    for (const { summary } of this.parts.values()) {
      const shard = formatShard(summary.shard ?? { index: 1, count: 1 });
      this.errors.push(...summary.errors.map((error) => `shard ${shard}: ${error}`));
    }
  }

  get coverage(): CodeCoverage | undefined {
    const shares = [...this.parts.values()].flatMap(({ folder, summary: { coverage: digest } }) =>
      digest === undefined ? [] : (this.attempt(() => readCoverage(folder, digest)) ?? []),
    );
    if (shares.length === 0) return undefined;
    const sum = new CoverageSum(shares[0]!.root);
    for (const share of shares) sum.addShard(share);
    return sum.total;
  }

  /** Copies each scenario's results, and records as ERROR any that has none that can be trusted. */
  async gather(scenarios: readonly string[]) {
    const sources = new Map<string, [Part<SuiteSummary>, ListedRun][]>(scenarios.map((id) => [id, []]));
    for (const part of this.parts.values()) {
      for (const listed of part.summary.runs) {
        if (sources.has(listed.id)) sources.get(listed.id)!.push([part, listed]);
        else this.errors.push(`${part.folder} has a result for "${listed.id}", which is not in the suite`);
      }
    }

    const uniqueFolder = uniqueNames(SUITE_FILES);
    const runs = [];
    for (const [id, found] of sources) {
      const folder = uniqueFolder(found[0]?.[1].folder ?? fileNameOf(id));
      const target = join(this.out, folder);
      let result = found.length === 1 ? this.copy(...found[0]!, target) : undefined;
      if (!result) {
        const reason =
          ['no shard has its result', 'its results are damaged'][found.length] ?? 'several shards have a result for it';
        if (this.errors.length === 0) this.errors.push(`${id}: ${reason}`);
        result = await new Runner({}).giveUp({ name: id, folder: target, tell: () => {} }, reason);
      }
      runs.push({ id, folder, result });
    }
    return runs;
  }

  private copy(part: Part<SuiteSummary>, listed: ListedRun, target: string): RunResult | undefined {
    const run = this.attempt(() => readListedRun(part.folder, listed));
    if (!run) return undefined;
    try {
      for (const name of ['snapshots.csv', 'report.pdf']) rmSync(join(target, name), { force: true });
      cpSync(join(part.folder, listed.folder), target, { recursive: true });
    } catch (error) {
      discardFiles(target, FINAL_FILES);
      throw new RunError(`cannot write results to ${target}: ${systemReason(error)}`);
    }
    return run.result;
  }
}

/** Joins shards into the results of the whole suite. Unless each is there once, and intact, the verdict is ERROR. */
export async function mergeShards(paths: readonly string[], options: MergeOptions = {}): Promise<SuiteResult> {
  const out = options.out ?? freshFolder('suite');
  const merger = new Merger(paths, out);
  clearFolder(out, SUITE_FILES);
  const [first] = merger.parts.values();
  const { name = 'suite', fingerprint = '', filters = [], scenarios = [] } = first?.summary ?? {};
  const runs = await merger.gather(scenarios);
  return concludeSuite(
    { name, fingerprint, filters, shard: null, scenarios, runs, coverage: merger.coverage, errors: merger.errors },
    out,
    options,
  );
}
