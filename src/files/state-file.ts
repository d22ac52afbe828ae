import { accessSync, constants, existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import { systemReason, UserError } from '../core/errors.ts';
import { Entry } from './entry.ts';
import { parseJson } from './json.ts';
import { LIMITS } from './limits.ts';
import { readText } from './text.ts';

/** A process that is killed meanwhile leaves the old content or the new, and never a part. */
export function replaceFile(file: string, text: string): void {
  try {
    // Renaming would replace even a file that its owner has made read-only.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    writeFileAtomic.sync(file, text);
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${systemReason(error)}`);
  }
}

export class DamagedState extends UserError {}

/** A JSON file that the program keeps for itself. */
export class StateFile<Schema extends z.ZodType> {
  constructor(
    readonly file: string,
    private readonly schema: Schema,
  ) {}

  /** Undefined if there is no file yet. */
  read(): z.output<Schema> | undefined {
    const { file } = this;
    if (!existsSync(file)) return undefined;
    const text = readText(file, undefined, LIMITS.jsonBytes);
    try {
      return Entry.of(parseJson(text, file), { file }).parse(this.schema, 'the state');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const { message, at } = error.problems[0]!;
      throw new DamagedState(`the state file is damaged (${message}); mend it, or move it away to start afresh`, at);
    }
  }

  /** Reads first, so that a damaged file is never overwritten, and what another process has stored is kept. */
  update(change: (state: z.output<Schema> | undefined) => z.output<Schema> | undefined): void {
    const changed = change(this.read());
    if (changed !== undefined) replaceFile(this.file, `${JSON.stringify(changed, null, 2)}\n`);
  }
}
