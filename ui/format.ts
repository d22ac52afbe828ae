export const NO_VALUE = '–';

const pad = (value: number, width = 2): string => String(Math.floor(value)).padStart(width, '0');

/** Seven significant digits, as many as a REAL has; whole numbers keep all of theirs. */
export function formatNumber(value: number | null | undefined): string {
  if (value === null || value === undefined) return NO_VALUE;
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
}

export function formatValue(value: number | null | undefined, kind: { digital: boolean; unit: string | null }): string {
  if (value === null || value === undefined) return NO_VALUE;
  if (kind.digital) return value ? 'ON' : 'OFF';
  return kind.unit ? `${formatNumber(value)} ${kind.unit}` : formatNumber(value);
}

export const formatClock = (ms: number): string =>
  `${pad(ms / 3_600_000)}:${pad((ms / 60_000) % 60)}:${pad((ms / 1000) % 60)}`;

export const formatInstant = (ms: number): string => `${formatClock(ms)}.${pad(ms % 1000, 3)}`;

export const formatCount = (count: number): string => count.toLocaleString('en').replaceAll(',', '\u202f');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** `3.0` for bit 0 of register 3. */
export const withBit = (address: unknown, bit: unknown): string =>
  bit === undefined ? String(address ?? '') : `${address}.${bit}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Takes a decimal comma too, unless it might be a thousands mark. */
export function parseNumber(typed: string): number {
  const text = typed.trim();
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Error(`"${text}" can be read in two ways; write ${text.replace(',', '')} or ${text.replace(',', '.')}`);
  }
  const value = text === '' ? Number.NaN : Number(text.replace(',', '.'));
  if (!Number.isFinite(value)) throw new Error(text === '' ? 'A number is needed' : `"${text}" is not a number`);
  return value;
}

/** A number, or a word such as ON for the bench to judge. */
export const parseValue = (typed: string): string | number =>
  /^\s*[a-z]+\s*$/i.test(typed) ? typed.trim() : parseNumber(typed);

export function parseRange(typed: string): [number, number] {
  const ends = typed.split(/to|\.\./);
  if (ends.length !== 2) throw new Error(`"${typed}" is not a range; write one like 0 to 4095`);
  return [parseNumber(ends[0]!), parseNumber(ends[1]!)];
}

/** Whether every word of a search is somewhere in the texts. */
export function matches(search: string, ...texts: unknown[]): boolean {
  const haystack = texts.join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}
