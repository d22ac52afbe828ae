import { join, posix } from 'node:path';
import { UserError } from '../core/errors.ts';
import { loadJson } from '../files/json.ts';
import { type CodeCoverage, coverageSchema, totalsOf } from '../report/coverage.ts';
import type { FileCoverage } from '../st/coverage.ts';
import { shownPath } from './cases.ts';
import { digestOf } from './summary.ts';

const countersOf = ({ units }: FileCoverage): { hits: number }[] =>
  units.flatMap(({ statements }) => statements.flatMap((statement) => [statement, ...statement.branches]));

/** Adds up the coverage of runs or of shards, in whatever order they come. */
export class CoverageSum {
  private readonly files = new Map<string, FileCoverage>();

  /** `root` is the suite's folder, as `shownPath` gives it. */
  constructor(private readonly root: string) {}

  addRun(files: readonly FileCoverage[]): void {
    for (const each of files) this.add({ ...each, file: shownPath(each.file) });
  }

  /** A shard may have been started in another folder. */
  addShard({ root, files }: CodeCoverage): void {
    const moved = (file: string) => posix.join(this.root, posix.relative(root, file));
    for (const each of files) this.add(root === this.root ? each : { ...each, file: moved(each.file) });
  }

  get total(): CodeCoverage {
    const files = [...this.files.keys()].sort().map((file) => this.files.get(file)!);
    return { formatVersion: 1, ...totalsOf(files), root: this.root, files };
  }

  private add(coverage: FileCoverage): void {
    const sum = this.files.get(coverage.file);
    if (!sum) this.files.set(coverage.file, structuredClone(coverage));
    // A file that changes during a suite makes it ERROR.
    else if (sum.text === coverage.text) {
      const added = countersOf(coverage);
      for (const [index, counter] of countersOf(sum).entries()) counter.hits += added[index]!.hits;
    }
  }
}

export function readCoverage(folder: string, digest: string): CodeCoverage {
  const file = join(folder, 'coverage.json');
  const entry = loadJson(file);
  if (digestOf(entry.value as object) === digest) return entry.parse(coverageSchema, 'the coverage');
  throw new UserError('the coverage is not that which suite.json lists', { file });
}
