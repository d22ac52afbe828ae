import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { type CodeCoverage, coverageSection, lcovText } from '../report/coverage.ts';
import { readRun, type SavedRun, writeReport } from '../report/document/index.ts';
import { suiteJunitXml } from '../report/junit.ts';
import { writeWhole } from '../report/log-file.ts';
import type { RunResult } from '../report/result.ts';
import { discardFiles } from '../report/result-files.ts';
import { judgeTrace, type Requirements, type Trace, traceRequirements } from '../report/traceability.ts';
import { worstVerdict } from '../scenario/checks/verdict.ts';
import { formatShard } from './shard.ts';
import { digestOf, type ListedRun, SUITE_FILES, SUMMARY_FILE, type SuiteSummary } from './summary.ts';

/** What came of a suite, or of a single scenario. */
export interface SuiteResult extends Pick<SuiteSummary, 'verdict' | 'reason' | 'errors' | 'gaps'> {
  /** In the suite's order. */
  readonly results: RunResult[];
  /** The folder with the suite's summary. A single scenario has none. */
  readonly out?: string | undefined;
  readonly coverage?: CodeCoverage | undefined;
}

/** A suite whose every run is over. */
export interface FinishedSuite
  extends Pick<SuiteSummary, 'name' | 'fingerprint' | 'filters' | 'shard' | 'scenarios' | 'errors'> {
  readonly runs: readonly { id: string; folder: string; result: RunResult }[];
  readonly coverage: CodeCoverage | undefined;
}

export interface SuiteReportOptions {
  readonly pdf?: boolean | undefined;
  readonly requirements?: Requirements | undefined;
}

/** A record with holes is ERROR whatever it shows. Otherwise a failure says the most. */
function judgeSuite(
  { runs, errors, shard }: FinishedSuite,
  trace: Trace | undefined,
): Pick<SuiteSummary, 'verdict' | 'reason'> {
  if (errors.length > 0) return { verdict: 'ERROR', reason: errors[0]! };
  if (runs.length === 0) return { verdict: shard ? 'PASS' : 'ERROR', reason: 'there is no scenario to run' };
  const verdicts = runs.map(({ result }) => result.verdict);
  const verdict = worstVerdict(verdicts);
  const passed = verdicts.filter((each) => each === 'PASS').length;
  return judgeTrace({ verdict, reason: `${passed} of ${counted(runs.length, 'scenario')} passed` }, trace);
}

/** The report of a part must not be signed as that of the whole. */
function titleOf({ name, filters, shard }: FinishedSuite): string {
  const only = filters.length > 0 ? `, only ${filters.map((filter) => `"${filter}"`).join(' and ')}` : '';
  return `${name}${only}${shard ? `, shard ${formatShard(shard)}` : ''}`;
}

function readBack(suite: FinishedSuite, out: string) {
  const [listed, saved, errors]: [ListedRun[], SavedRun[], string[]] = [[], [], [...suite.errors]];
  for (const { id, folder, result } of suite.runs) {
    let digest: string | null = null;
    try {
      const run = readRun(join(out, folder));
      digest = digestOf(run);
      saved.push({ ...run, result });
    } catch (error) {
      errors.push(messageOf(error));
    }
    listed.push({ id, folder, verdict: result.verdict, reason: result.reason, digest });
  }
  return { listed, saved, errors };
}

export function writeCoverage(folder: string, coverage: CodeCoverage): void {
  writeWhole(join(folder, 'lcov.info'), lcovText(coverage));
  writeWhole(join(folder, 'coverage.json'), `${JSON.stringify(coverage)}\n`);
}

/** Gives a suite its verdict. With a folder, writes its report, its JUnit file and, last, its summary. */
export async function concludeSuite(
  suite: FinishedSuite,
  out: string | undefined,
  { pdf, requirements }: SuiteReportOptions,
): Promise<SuiteResult> {
  const { name, fingerprint, filters, shard, scenarios, coverage } = suite;
  const results = suite.runs.map(({ result }) => result);
  const trace = requirements && !shard ? traceRequirements(requirements, results) : undefined;
  const gaps = trace?.problems ?? [];
  if (out === undefined) return { ...judgeSuite(suite, trace), errors: suite.errors, gaps, results, coverage };

  const { listed: runs, saved, errors } = readBack(suite, out);
  const judged = judgeSuite({ ...suite, errors }, trace);
  const title = titleOf(suite);
  const summary: SuiteSummary = {
    formatVersion: 1,
    name,
    ...judged,
    fingerprint,
    filters,
    shard,
    scenarios,
    runs,
    errors,
    gaps,
    coverage: coverage && digestOf(coverage),
  };
  try {
    await writeReport(
      out,
      { title, runs: saved, ...judged, trace },
      { pdf, appendix: coverage && (() => coverageSection(coverage)) },
    );
    if (coverage) writeCoverage(out, coverage);
    const named = suite.runs.map(({ id, result }) => ({ ...result, name: id }));
    writeWhole(join(out, 'junit.xml'), suiteJunitXml(title, named, { errors, gaps }));
    writeWhole(join(out, SUMMARY_FILE), `${JSON.stringify(summary, null, 2)}\n`);
  } catch (error) {
    discardFiles(out, SUITE_FILES);
    throw error;
  }
  return { ...judged, errors, gaps, results, out, coverage };
}
