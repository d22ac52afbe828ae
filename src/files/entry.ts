import type { z } from 'zod';
import { type SourcePosition, UserError } from '../core/errors.ts';
import { type Extent, tooDeep } from './expansion.ts';
import { explainIssues } from './explain-issues.ts';
import { LIMITS } from './limits.ts';
import { pathBeside } from './text.ts';

export type Scalar = string | number | boolean | null | undefined;
export type Content = Scalar | readonly Entry[] | ReadonlyMap<string, Entry>;

/** A value from a user's file that knows where it was written, so that any later stage can point at it. */
export class Entry {
  #extent: Extent | undefined;

  constructor(
    readonly content: Content,
    readonly at: SourcePosition,
  ) {}

  /** Wraps plain data that has no file of its own, such as an option's value. */
  static of(value: unknown, at: SourcePosition, depth = 0): Entry {
    if (depth > LIMITS.nesting) throw tooDeep(at);
    if (value instanceof Entry) return value;
    if (typeof value !== 'object' || value === null) return new Entry(value as Scalar, at);
    const wrap = (item: unknown) => Entry.of(item, at, depth + 1);
    if (Array.isArray(value)) return new Entry(value.map(wrap), at);
    return new Entry(new Map(Object.entries(value).map(([key, item]) => [key, wrap(item)])), at);
  }

  get exists(): boolean {
    return this.content !== undefined;
  }

  get isMap(): boolean {
    return this.content instanceof Map;
  }

  get isList(): boolean {
    return Array.isArray(this.content);
  }

  /** The items of a list. A lone value counts as a list of one, and nothing as an empty one. */
  get items(): readonly Entry[] {
    if (Array.isArray(this.content)) return this.content;
    return this.content === undefined || this.content === null ? [] : [this];
  }

  /** The keys and values of a map; empty for anything else. */
  get fields(): ReadonlyMap<string, Entry> {
    return this.content instanceof Map ? this.content : new Map();
  }

  /** The plain data, without positions. */
  get value(): unknown {
    if (this.isList) return this.items.map((item) => item.value);
    if (this.isMap) return Object.fromEntries([...this.fields].map(([key, item]) => [key, item.value]));
    return this.content;
  }

  /** Remembered, so that measuring takes no longer for a part that is shared a million times. */
  get extent(): Extent {
    if (!this.isList && !this.isMap) {
      return { values: 1, characters: typeof this.content === 'string' ? this.content.length : 0, depth: 0 };
    }
    if (this.#extent) return this.#extent;
    const sum = { values: 1, characters: 0, depth: 0 };
    for (const key of this.fields.keys()) sum.characters += key.length;
    for (const { extent } of this.isList ? this.items : this.fields.values()) {
      sum.values += extent.values;
      sum.characters += extent.characters;
      sum.depth = Math.max(sum.depth, extent.depth + 1);
    }
    this.#extent = sum;
    return sum;
  }

  /** This value as the path of a file. */
  get path(): string {
    return pathBeside(this.at.file, String(this.content));
  }

  /** The entry under a key or index. A missing one does not `exist`, and points at its parent. */
  get(key: string | number): Entry {
    const child = typeof key === 'number' ? this.items[key] : this.fields.get(key);
    return child ?? new Entry(undefined, this.at);
  }

  /** This map with only the keys that pass. */
  filter(keep: (key: string) => boolean): Entry {
    return new Entry(new Map([...this.fields].filter(([key]) => keep(key))), this.at);
  }

  error(message: string): UserError {
    return new UserError(message, this.at);
  }

  /** Validates the value. `name` is what a message calls it when the value as a whole is wrong. */
  parse<Schema extends z.ZodType>(schema: Schema, name: string): z.output<Schema> {
    const result = schema.safeParse(this.value, { error: keysOfStrictObject });
    if (result.success) return result.data;
    throw explainIssues(result.error.issues, this, name);
  }
}

/** Issues do not say which keys an object allows, so the message carries them to `explainIssues`. */
function keysOfStrictObject(issue: z.core.$ZodRawIssue): string {
  if (issue.code !== 'unrecognized_keys') return '';
  return Object.keys((issue.inst as z.ZodObject).shape).join(' ');
}
