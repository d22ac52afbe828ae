import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../core/errors.ts';
import { loadJson } from '../files/json.ts';
import { readRun, type SavedRun } from '../report/document/index.ts';
import { shardSchema } from '../report/grading.ts';

export const SUMMARY_FILE = 'suite.json';
export const COVERAGE_FILES = ['coverage.json', 'lcov.info'];
/** What a suite, or a single run before it, writes at the top of its folder. */
export const SUITE_FILES = [
  SUMMARY_FILE,
  ...COVERAGE_FILES,
  'result.json',
  'recording.json',
  'junit.xml',
  'report.html',
  'report.pdf',
];

export const verdictSchema = z.enum(['PASS', 'FAIL', 'ERROR']);

const runSchema = z.object({
  id: z.string(),
  // A summary may come from elsewhere, and must not lead outside its own folder.
  folder: z.string().refine((name) => /^[^./\\][^/\\]*$/.test(name), { error: "a folder's name" }),
  verdict: verdictSchema,
  reason: z.string(),
  /** Of `result.json` and `recording.json`; null if they could not be written. */
  digest: z.string().nullable(),
});

const summarySchema = z.object({
  formatVersion: z.literal(1),
  name: z.string(),
  verdict: verdictSchema,
  reason: z.string(),
  /** Equal for shards of the same scenarios, input files, options and version of wago-sim. */
  fingerprint: z.string(),
  filters: z.array(z.string()),
  shard: shardSchema,
  /** The id of every scenario of the suite, those of other shards included. */
  scenarios: z.array(z.string()),
  runs: z.array(runSchema),
  /** Why the record as a whole cannot be trusted. */
  errors: z.array(z.string()),
  /** Gaps in the traceability. */
  gaps: z.array(z.string()),
  /** The digest of `coverage.json`, if coverage was measured. */
  coverage: z.string().optional(),
});

/** The content of `suite.json`. */
export type SuiteSummary = z.output<typeof summarySchema>;
export type ListedRun = z.output<typeof runSchema>;

export const readSummary = (file: string): SuiteSummary => loadJson(file).parse(summarySchema, "a suite's summary");

/** The SHA-256 of data as JSON, so that the layout and the line ends of a file do not count. */
export const digestOf = (data: object): string => createHash('sha256').update(JSON.stringify(data)).digest('hex');

/** Reads one run of a suite, and refuses files that are not those that the summary lists. */
export function readListedRun(suiteFolder: string, listed: ListedRun): SavedRun {
  const file = join(suiteFolder, listed.folder);
  const run = readRun(file);
  if (run.result.verdict === listed.verdict && digestOf(run) === listed.digest) return run;
  throw new UserError(`the results are not those that ${SUMMARY_FILE} lists`, { file });
}
