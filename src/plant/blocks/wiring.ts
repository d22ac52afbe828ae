import { z } from 'zod';
import { type Clock, SECOND } from '../../core/clock.ts';
import type { Signal } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { type NameContext, readExpression } from './expression/names.ts';
import { type Cell, Input, type Output, type Stage } from './stage.ts';

export const inputKey = (description: string) =>
  z.union([z.number(), z.boolean(), z.string()], { error: 'a number or an expression' }).describe(description);

export const outputKey = (description: string) => z.string({ error: 'the name of a signal' }).describe(description);

export const initialKey = (description: string) =>
  z
    .union([z.number(), z.boolean(), z.enum(['ON', 'OFF', 'on', 'off'])], { error: 'a number, ON or OFF' })
    .transform((value) => (typeof value === 'string' ? Number(value.toUpperCase() === 'ON') : Number(value)))
    .optional()
    .describe(`${description} Left out, it is the value that the output starts with.`);

export interface BlockType<Schema extends z.ZodType = z.ZodType> {
  readonly name: string;
  readonly schema: Schema;
  load(wiring: Wiring): Stage[];
}

export function defineBlock<const Name extends string, Shape extends z.ZodRawShape>(
  { name, description, keys }: { name: Name; description: string; keys: Shape },
  build: (settings: z.output<z.ZodObject<Shape>>, wiring: Wiring) => Stage[],
) {
  const schema = z.strictObject({ type: z.literal(name), ...keys }).describe(description);
  const load = (wiring: Wiring) =>
    build(wiring.entry.parse(schema, wiring.title) as z.output<z.ZodObject<Shape>>, wiring);
  return { name, schema, load } satisfies BlockType;
}

/** Ties the keys of one block to signals. */
export class Wiring {
  readonly title: string;
  readonly clock: Clock;
  readonly tickSeconds: number;
  private readonly driven = new Map<Signal, string>();

  constructor(
    name: string,
    readonly entry: Entry,
    private readonly context: NameContext,
  ) {
    this.title = `block ${name}`;
    this.clock = context.clock;
    this.tickSeconds = context.clock.tick / SECOND;
  }

  get hasOutputs(): boolean {
    return this.driven.size > 0;
  }

  input(key: string, fallback = 0): Input {
    const entry = this.entry.get(key);
    const title = this.titleOf(key);
    if (!entry.exists) return new Input(title, entry.at, { kind: 'number', value: fallback });
    return new Input(title, entry.at, readExpression(entry, title, this.context));
  }

  /** Claims the signal that `key` names, which from then on follows `source`. */
  output(key: string, source: Cell): Output {
    const { at } = this.entry.get(key);
    const signal = this.signalUnder(key);
    if (signal) {
      signal.claim(this.title, at);
      const twin = this.driven.get(signal);
      if (twin) throw this.error(key, `names "${signal.name}", as ${twin} does; each output needs its own signal`);
      this.driven.set(signal, key);
    }
    return { title: this.titleOf(key), at, signal, source };
  }

  /** Like `output`, for a part of the block's state. That is shown at once, so that the PLC's first scan sees it. */
  state(key: string, source: Cell): Output {
    const output = this.output(key, source);
    if (output.signal) output.signal.value = output.signal.digital ? Number(source.value !== 0) : source.value;
    return output;
  }

  /** The value that the signal under `key` has before the block drives it. */
  startOf(key: string): number | undefined {
    return this.signalUnder(key)?.value;
  }

  /** Returns the start of a state that has limits, or complains of it. */
  within(start: number, low: number, high: number): number {
    if (start >= low && start <= high) return start;
    const limit = start < low ? `below its minimum of ${low}` : `above its maximum of ${high}`;
    throw this.entry.get('initial').error(`${this.title} starts at ${start}, ${limit}; set "initial"`);
  }

  error(key: string, complaint: string): Error {
    return this.entry.get(key).error(`${this.titleOf(key)} ${complaint}`);
  }

  private titleOf(key: string): string {
    return `${key} of ${this.title}`;
  }

  private signalUnder(key: string): Signal | undefined {
    const entry = this.entry.get(key);
    return entry.exists ? this.context.signals.get(String(entry.content), entry.at) : undefined;
  }
}
