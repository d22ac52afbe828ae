import type { WirePlace } from '../bench/live/registers.ts';
import { parseDuration, toMs } from '../core/clock.ts';
import { UserError } from '../core/errors.ts';
import { parseValue } from '../core/signals.ts';

/** Words end at spaces, unless they are in quotes. A `#` at the start of a word begins a comment. */
export function splitWords(line: string): string[] {
  const words: string[] = line.match(/(?:"[^"]*"|[^\s"])+|"/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  const kept = comment < 0 ? words : words.slice(0, comment);
  if (kept.includes('"')) throw new UserError('a quotation mark is not closed');
  return kept.map((word) => word.replaceAll('"', ''));
}

/** A setting's value, as YAML would have read it. */
export function settingValue(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  return /^[+-]?[\d.]/.test(text) ? (parseValue(text) ?? text) : text;
}

export function numberIn(word: unknown, what: string, least: number, most: number): number {
  const value = parseValue(word) ?? Number.NaN;
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new UserError(`${what} is a whole number from ${least} to ${most}, not "${word}"`);
}

/** In milliseconds. */
export function timeIn(word: unknown): number {
  const time = parseDuration(String(word));
  if (time === undefined)
    throw new UserError(`"${word}" is not a length of time; give one with its unit, such as 500ms`);
  return toMs(time);
}

export function wirePlaceIn(address: string, settings: Readonly<Record<string, unknown>>): WirePlace {
  const { table = 'holding', unit, ...others } = settings;
  const [unknown] = Object.keys(others);
  if (unknown) throw new UserError(`unknown setting "${unknown}"; expected table or unit`);
  if (table !== 'coil' && table !== 'holding') throw new UserError(`the table is coil or holding, not "${table}"`);
  return {
    address: numberIn(address, 'an address', 0, 0xffff),
    bits: table === 'coil',
    unit: unit === undefined ? undefined : numberIn(unit, 'a unit', 0, 255),
  };
}
