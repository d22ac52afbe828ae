import { z } from 'zod';
import { suggest } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import { identifier } from '../files/schemas.ts';
import type { Channel } from '../io/channel.ts';

export const pairsSchema = z
  .array(
    z.strictObject({
      name: identifier.describe('The signal that shows the state'),
      on: z.string().describe('The name or code of the output that switches it on'),
      off: z.string().describe('The name or code of the output that switches it off'),
      wins: z.enum(['off', 'on']).optional().describe('Which command counts when both are active; off by default'),
    }),
  )
  .describe('Two momentary commands that switch one thing on and off');

export interface Pair {
  readonly name: string;
  readonly on: Channel;
  readonly off: Channel;
  readonly wins: 'on' | 'off';
}

/** Reads `pairs:`, whose shape the schema has already checked. */
export function readPairs({ items }: Entry, channels: readonly Channel[]): Pair[] {
  const names = new Set<unknown>();
  return items.map((entry) => {
    const name = String(entry.get('name').content);
    if (names.has(name) || channels.some((channel) => channel.name === name || channel.code === name)) {
      throw entry.get('name').error(`the name "${name}" is given twice`);
    }
    names.add(name);
    const outputs = channels.filter(({ type }) => type === 'do');
    const [on, off] = ['on', 'off'].map((key) => {
      const wanted = String(entry.get(key).content);
      const command = outputs.find((channel) => channel.name === wanted || channel.code === wanted.toUpperCase());
      if (command) return command;
      const known = outputs.map((channel) => channel.name ?? channel.code);
      throw entry.get(key).error(`there is no digital output "${wanted}"; ${suggest(wanted, known)}`);
    }) as [Channel, Channel];
    if (on === off) throw entry.error(`the pair "${name}" needs two different outputs`);
    return { name, on, off, wins: entry.get('wins').content === 'on' ? 'on' : 'off' };
  });
}
