/** A report as HTML and PDF both draw it. Every string is plain text. */
export interface Document {
  readonly title: string;
  /** What each page of a paged form says at its foot. */
  readonly footer: string;
  readonly blocks: readonly Block[];
}

export const COLOURS = {
  ink: '#1c2430',
  muted: '#566070',
  rule: '#d5dbe3',
  panel: '#f1f4f8',
  line: '#1760c4',
  band: '#a9c6ee',
  other: '#c76a00',
  otherBand: '#f2cfa5',
  good: '#14713d',
  goodTint: '#e6f4ea',
  bad: '#b3261e',
  badTint: '#fbe9e7',
  doubt: '#8a5a00',
  doubtTint: '#fdf3d8',
} as const;

export type Colour = keyof typeof COLOURS;
export type Tone = 'good' | 'bad' | 'doubt';

export interface RichCell {
  readonly text: string;
  /** A second, fainter line. */
  readonly note?: string | undefined;
  readonly colour?: Colour | undefined;
  readonly face?: 'bold' | 'mono' | undefined;
}

export type Cell = string | RichCell;

export interface Table {
  readonly type: 'table';
  /** Each column's share of the width. */
  readonly widths: readonly number[];
  readonly headings?: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** Rows are high enough to write in, and stay on one page. A short row's last cell takes the rest of it. */
  readonly form?: boolean;
  /** Rows are lines of a text, set close together. */
  readonly listing?: boolean;
}

export type Shape =
  /** `d` is SVG path data. */
  | {
      readonly type: 'path';
      readonly d: string;
      readonly stroke?: Colour;
      readonly fill?: Colour;
      readonly thin?: boolean;
    }
  | {
      readonly type: 'label';
      readonly text: string;
      readonly x: number;
      /** Of the baseline. */
      readonly y: number;
      readonly anchor: 'start' | 'middle' | 'end';
      readonly colour: Colour;
      readonly bold?: boolean;
    };

export const CHART_WIDTH = 900;
export const CHART_FONT_SIZE = 12;

export interface Chart {
  readonly type: 'chart';
  readonly title: string;
  readonly height: number;
  readonly shapes: readonly Shape[];
}

export type Block =
  | { readonly type: 'heading'; readonly level: 1 | 2 | 3 | 4; readonly text: string; readonly newPage?: boolean }
  | { readonly type: 'paragraph'; readonly text: string }
  | { readonly type: 'banner'; readonly tone: Tone; readonly word: string; readonly text: string }
  | Table
  | Chart;

export const rich = (cell: Cell): RichCell => (typeof cell === 'string' ? { text: cell } : cell);

/** Control characters have no glyph, and those that turn the direction of writing could disguise a verdict. */
export const printable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replaceAll('\t', ' ')
    .replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
