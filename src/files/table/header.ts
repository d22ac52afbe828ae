import { type Failure, Records } from './records.ts';

const DELIMITERS = [',', ';', '\t', '|'];
export const MOST_ROWS_ABOVE_HEADER = 100;
const NUMERIC = /^-?\d[\d.,]*$/;

export interface Header {
  readonly names: readonly string[];
  readonly line: number;
  readonly delimiter: string;
}

/** What is left of a name when letter case, spacing and a leading `#` do not count. */
export const foldName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^#/, '')
    .replace(/[\s_"\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();

/** The same with no spacing or closing punctuation at all, except that `T1_1` is not `T11`. */
export const bareName = (name: string): string => foldName(name).replace(/(?<!\d) | (?!\d)|[.:]$/g, '');

/**
 * Finds the header and the delimiter together: of the first rows, split each way, the one that holds the most
 * `expected` names. Failing that it is the widest, so that a message can say which names the file does have.
 */
export function findHeader(file: string, expected: readonly string[], Failure: Failure): Header | undefined {
  const readings = DELIMITERS.map((delimiter) => firstRows(file, delimiter, Failure));
  const candidates = readings.flatMap(({ rows }) => rows);
  const header = likeliestHeader(candidates, expected);
  if (!header && readings[0]!.failure) throw readings[0]!.failure;
  return header;
}

export function likeliestHeader<Row extends Pick<Header, 'names'>>(
  candidates: readonly Row[],
  expected: readonly string[],
): Row | undefined {
  const wanted = new Set(expected.map(bareName));
  let best: { header: Row; rank: number } | undefined;
  for (const header of candidates) {
    const named = header.names.filter(Boolean);
    if (named.length === 0) continue;
    const matches = new Set(named.map(bareName).filter((name) => wanted.has(name))).size;
    // A comment may quote the header, and a row of data may hold an expected name as its tag.
    const doubt = named.some((name) => NUMERIC.test(name)) ? 0.8 : header.names[0]!.startsWith('#') ? 0.5 : 0;
    const rank = matches - doubt + (matches > 0 ? 0 : named.length / (named.length + 1) / 2);
    if (!best || rank > best.rank) best = { header, rank };
  }
  return best?.header;
}

function firstRows(file: string, delimiter: string, Failure: Failure): { rows: Header[]; failure?: Error } {
  const rows: Header[] = [];
  const records = new Records({ file, delimiter, Failure, survey: true });
  try {
    for (let cells = records.next(); cells && rows.length <= MOST_ROWS_ABOVE_HEADER; cells = records.next()) {
      rows.push({ names: cells.map(tidyCell), line: records.line, delimiter });
    }
  } catch (error) {
    // Quotes do not pair up under a wrong delimiter. Under the right one, the reader of the rows reports it.
    if (!(error instanceof Failure)) throw error;
    return { rows, failure: error };
  } finally {
    records.close();
  }
  return { rows };
}

const isVisibleAscii = (code: number): boolean => code > 32 && code < 127;

/** Takes off the spaces around a cell, and the quotes that such spaces hid from the parser. */
export function tidyCell(cell: string): string {
  if (cell === '' || (isVisibleAscii(cell.charCodeAt(0)) && isVisibleAscii(cell.charCodeAt(cell.length - 1))))
    return cell;
  const trimmed = cell.trim();
  return trimmed.length < cell.length && /^"[^"]*"$/.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}
