import type { CheckVerdict } from '../../core/events.ts';
import { counted as countedAs } from '../../core/words.ts';
import type { Coverage } from '../traceability.ts';
import type { Block, Cell, Tone } from './model.ts';

export interface Section {
  readonly title: string;
  /** A section with none is left out. */
  readonly blocks: readonly Block[];
}

export function toneOf(verdict: CheckVerdict | Coverage): Tone {
  if (verdict === 'PASS') return 'good';
  return verdict === 'FAIL' || verdict === 'UNCOVERED' || verdict === 'UNKNOWN' ? 'bad' : 'doubt';
}

export const verdictCell = (verdict: CheckVerdict | Coverage, note?: string): Cell => ({
  text: verdict,
  note,
  face: 'bold',
  colour: verdict === 'SKIPPED' ? 'muted' : toneOf(verdict),
});

export const paragraph = (text: string): Block => ({ type: 'paragraph', text });

/** `columns` maps each heading to its share of the width. Without rows there is no table. */
export function table(columns: Readonly<Record<string, number>>, rows: readonly (readonly Cell[])[]): Block[] {
  if (rows.length === 0) return [];
  return [{ type: 'table', headings: Object.keys(columns), widths: Object.values(columns), rows }];
}

/** Names and their values. Those without a value are left out. */
export function facts(pairs: readonly (readonly [name: string, value: Cell | undefined])[]): Block {
  const rows = pairs.flatMap(([text, value]) => (value ? [[{ text, colour: 'muted' } as const, value]] : []));
  return { type: 'table', widths: [1, 5], rows };
}

/** Digits in threes, with a space that neither breaks nor can be read as a decimal mark. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, '\u00a0');

export const counted = (count: number, noun: string): string => countedAs(count, noun, grouped(count));
