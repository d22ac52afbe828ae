import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import { isFolder } from '../files/folders.ts';
import { loadJson } from '../files/json.ts';
import { type ComparedRun, type Comparison, compareSides, type Side, type Tolerance } from '../report/comparison.ts';
import { readRun, type SavedRun } from '../report/document/index.ts';
import { readListedRun, readSummary, SUMMARY_FILE, verdictSchema } from './summary.ts';

/** The part of a `result.json` that is compared. */
const resultSchema = z.object({
  formatVersion: z.literal(1),
  name: z.string(),
  verdict: verdictSchema,
  tickMs: z.number(),
  simTimeMs: z.number(),
  errors: z.array(z.string()),
  signals: z.record(z.string(), z.number().nullable()),
  checks: z.array(
    z.object({
      label: z.string(),
      kind: z.string(),
      expected: z.string(),
      verdict: z.enum([...verdictSchema.options, 'NOT RUN', 'SKIPPED']),
      reactionMs: z.number().optional(),
      alreadyTrue: z.boolean().optional(),
      violatedTicks: z.number().optional(),
    }),
  ),
});

const withTrends = ({ result, recording }: SavedRun, id = result.name): ComparedRun => ({
  ...result,
  id,
  trends: recording.trends,
});

function withoutTrends(entry: Entry): ComparedRun {
  const result = entry.parse(resultSchema, 'a result');
  return { ...result, id: result.name };
}

function readSuite(file: string): Omit<Side, 'path'> {
  const summary = readSummary(file);
  const runs = summary.runs.map((listed) => withTrends(readListedRun(dirname(file), listed), listed.id));
  return { runs, suiteVerdict: summary.verdict };
}

function fileIn(folder: string): string {
  const file = [SUMMARY_FILE, 'result.json'].map((name) => join(folder, name)).find(existsSync);
  if (!file) throw new UserError(`there is no result.json or ${SUMMARY_FILE} in the folder ${folder}`);
  return file;
}

function readSide(path: string): Side {
  const file = isFolder(path) ? fileIn(path) : path;
  const root = loadJson(file);
  if (root.fields.has('runs')) return { path, ...readSuite(file) };
  const folder = dirname(file);
  if (basename(file) === 'result.json' && root.isMap && existsSync(join(folder, 'recording.json'))) {
    return { path, runs: [withTrends(readRun(folder))] };
  }
  // Against nothing, anything would pass.
  if (root.items.length === 0) throw root.error('there is no result in this file');
  return { path, runs: root.items.map(withoutTrends) };
}

/** Each path is a result folder, a `result.json` or `suite.json`, or what `--json` printed. */
export function compareResults(before: string, after: string, tolerance: Tolerance): Comparison {
  return compareSides(readSide(before), readSide(after), tolerance);
}
