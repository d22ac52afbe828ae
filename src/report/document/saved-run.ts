import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { readJson } from '../../files/json.ts';
import type { RunResult } from '../result.ts';
import { type Recording, recordingSchema } from './recording.ts';

export interface SavedRun {
  result: RunResult;
  recording: Recording;
}

const numbers = <Key extends string>(...keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, z.number()])) as Record<Key, z.ZodNumber>;
const texts = <Key extends string>(...keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, z.string()])) as Record<Key, z.ZodString>;
const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);

const checkSchema = z.object({
  ...texts('label', 'kind', 'expected', 'source'),
  ...z.object({ ...texts('actual', 'reason'), ...numbers('atMs', 'reactionMs') }).partial().shape,
  verdict: z.enum(['PASS', 'FAIL', 'ERROR', 'NOT RUN', 'SKIPPED']),
  requirements: z.array(z.string()).optional(),
});

/** JSON has null for a value that was not a number. */
const reading = z.number().nullable();

const resultSchema = z
  .object({
    ...texts('name', 'reason'),
    ...numbers('seed', 'tickMs', 'simTimeMs'),
    verdict: z.enum(['PASS', 'FAIL', 'ERROR']),
    plc: z.enum(['builtin', 'external', 'none']),
    checks: z.array(checkSchema),
    episodes: z.array(z.object({ ...texts('label', 'signal'), ...numbers('startMs', 'endMs', 'ticks') })),
    errors: z.array(z.string()),
    warnings: z.array(z.string()),
    signals: byName(reading),
    parameters: byName(reading),
    wear: byName(byName(reading)),
    communication: byName(z.object(numbers('requests', 'exceptions'))),
    oee: z.object(numbers('availability', 'performance', 'quality', 'oee')).optional(),
    production: z
      .object({ ...numbers('plannedMs', 'producingMs', 'good', 'scrap', 'idealCycleTimeMs'), cycleTimeMs: reading })
      .optional(),
    host: z.object({ ...texts('version', 'node', 'platform', 'startedAt'), ...numbers('wallTimeMs') }),
  })
  .refine(
    ({ verdict, checks, errors }) =>
      verdict !== 'PASS' || (errors.length === 0 && checks.every((each) => ['PASS', 'SKIPPED'].includes(each.verdict))),
    { path: ['verdict'] },
  );

/** Returns the file's own data, keys that the schema does not know included. */
function readChecked(file: string, schema: z.ZodType): unknown {
  const data = readJson(file) as { formatVersion?: unknown } | null;
  const version = data?.formatVersion;
  if (version === undefined) throw new UserError('the file is damaged: "formatVersion" is missing', { file });
  if (version !== 1) {
    throw new UserError(`the format version is ${JSON.stringify(version)}, and this wago-sim reads only 1`, { file });
  }
  const issue = schema.safeParse(data).error?.issues[0];
  if (issue) throw new UserError(`the file is damaged: "${issue.path.join('.')}" is missing or wrong`, { file });
  return data;
}

/** Reads back what a run wrote to its folder. */
export function readRun(folder: string): SavedRun {
  return {
    result: readChecked(join(folder, 'result.json'), resultSchema) as RunResult,
    recording: readChecked(join(folder, 'recording.json'), recordingSchema) as Recording,
  };
}
