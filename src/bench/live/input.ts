import type { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';

/** Runs a check on what was typed or sent, which has no file and line to point at. */
export function unplaced<Result>(check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.problems[0]!.message) : error;
  }
}

export const checked = <Schema extends z.ZodType>(value: unknown, schema: Schema, name: string): z.output<Schema> =>
  unplaced(() => Entry.of(value, { file: '' }).parse(schema, name));
