import { join } from 'node:path';
import type { z } from 'zod';
import { RunError } from '../core/errors.ts';
import { loadJson } from '../files/json.ts';
import { writeWhole } from '../report/log-file.ts';
import { clearFolder, discardFiles, freshFolder } from '../report/result-files.ts';
import type { GradingOptions } from './grading.ts';
import { shardFolderName } from './shard.ts';
import { ShardSet, type ShardSummary } from './shard-set.ts';

/** A result, and the folder that its files were written to. */
export type Saved<Result> = Result & { readonly out?: string | undefined };

/** How a kind of result is kept in a folder. */
export interface Filing<Result> {
  readonly kind: string;
  readonly schema: z.ZodType<Result>;
  /** Besides `KIND.json`. */
  readonly pages: Readonly<Record<string, (result: Result) => string>>;
  /** The result of the whole, from those of all its shards. */
  readonly join: (parts: readonly Result[]) => Result;
}

export const summaryFileOf = ({ kind }: Pick<Filing<never>, 'kind'>): string => `${kind}.json`;
const filesOf = <Result>(filing: Filing<Result>): string[] => [...Object.keys(filing.pages), summaryFileOf(filing)];

/** Before the work, so that a bad folder is refused at once, and an earlier result is not taken for this one. */
export function prepareFolder<Result>(filing: Filing<Result>, { out, shard }: GradingOptions): string | undefined {
  const folder = out === true ? freshFolder(shard ? shardFolderName(shard) : filing.kind) : out;
  if (folder !== undefined) clearFolder(folder, filesOf(filing));
  return folder;
}

export function save<Result extends object>(filing: Filing<Result>, result: Result, out?: string): Saved<Result> {
  if (out === undefined) return result;
  try {
    for (const [name, write] of Object.entries(filing.pages)) writeWhole(join(out, name), write(result));
    writeWhole(join(out, summaryFileOf(filing)), `${JSON.stringify(result, null, 2)}\n`);
  } catch (error) {
    discardFiles(out, filesOf(filing));
    throw error;
  }
  return { ...result, out };
}

/** There is no result unless each shard is there once. */
export function mergeFiled<Result extends ShardSummary>(
  filing: Filing<Result>,
  paths: readonly string[],
  out = freshFolder(filing.kind),
): Saved<Result> {
  const read = (file: string) => loadJson(file).parse(filing.schema, `a ${filing.kind} result`);
  const { parts, errors } = new ShardSet(paths, out, summaryFileOf(filing), read);
  prepareFolder(filing, { out });
  if (errors.length > 0) throw new RunError(errors.join('; '));
  return save(filing, filing.join([...parts.values()].map(({ summary }) => summary)), out);
}
