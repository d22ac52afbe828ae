import { createRequire } from 'node:module';
import type * as Fflate from 'fflate';
import { type SourcePosition, UserError } from '../../core/errors.ts';
import { inMegabytes, LIMITS } from '../limits.ts';
import { readBytes } from '../text.ts';

const MOST_PARTS = 10_000;
/** No compression makes data this much larger. */
const WORST_PACKING = 2;
const ROW_OR_CELL = /<(?:\w+:)?(row|c)(\s[^<>]*|)>/g;
const PLACE = /\s(?:\w+:)?r\s*=\s*["']([A-Z]*)(\d+)["']/;
const ERROR_TYPE = /(\st\s*=\s*["'])e(?=["'])/;
const LAST_ROW_OF_A_SHEET = 1_048_576;

export const damagedWorkbook = (file: string): UserError =>
  new UserError('the file is not an xlsx workbook, or is damaged or has a password', { file });

export function refuseLargeTable(rows: number, cells: number, at: SourcePosition): void {
  if (rows > LIMITS.tableRows) throw new UserError(`the table has more than ${LIMITS.tableRows} rows`, at);
  if (cells > LIMITS.tableCells) throw new UserError(`the table has more than ${LIMITS.tableCells} cells`, at);
}

/**
 * The workbook packed anew, with only what has been measured. Its reader has no limits: it would unpack any amount,
 * and fill the whole rectangle up to the furthest cell.
 */
export function checkedWorkbook(file: string): Buffer {
  const { unzipSync, zipSync } = createRequire(import.meta.url)('fflate') as typeof Fflate;
  const packed = readBytes(file);
  let [bytes, count] = [0, 0];
  const filter = ({ name, size, originalSize }: Fflate.UnzipFileInfo) => {
    if (++count > MOST_PARTS) throw damagedWorkbook(file);
    if (!/\.xml(\.rels)?$/.test(name)) return false;
    if (size > WORST_PACKING * originalSize + 64) throw damagedWorkbook(file);
    bytes += originalSize;
    if (bytes <= LIMITS.unpackedBytes) return true;
    throw new UserError(`the workbook unpacks to more than ${inMegabytes(LIMITS.unpackedBytes)}`, { file });
  };
  try {
    const sum = { rows: 0, cells: 0 };
    const parts = Object.entries(unzipSync(packed, { filter })).map(([name, part]) => {
      const xml = Buffer.from(part.buffer, part.byteOffset, part.length);
      if (!xml.includes('sheetData')) return [name, part];
      const { text, rows, cells } = surveySheet(xml.toString('latin1'), file);
      sum.rows += rows;
      sum.cells += cells;
      refuseLargeTable(sum.rows, sum.cells, { file });
      return [name, Buffer.from(text, 'latin1')];
    });
    return Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }).buffer);
  } catch (error) {
    throw error instanceof UserError ? error : damagedWorkbook(file);
  }
}

const columnNumber = (letters: string): number =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/** Measures a sheet, and makes text of its errors: the reader would take `#REF!` for an empty cell. */
function surveySheet(xml: string, file: string) {
  let [rows, columns, unplaced] = [0, 0, 0];
  for (const [, kind, attributes] of xml.matchAll(ROW_OR_CELL)) {
    const [, letters, row] = PLACE.exec(attributes!) ?? [];
    if (row === undefined ? /\sr\s*=/.test(attributes!) : Number(row) > LAST_ROW_OF_A_SHEET)
      throw damagedWorkbook(file);
    if (kind === 'c' && row === undefined) unplaced++;
    // A cell that is only formatted takes no room.
    if (kind === 'row' || row === undefined || attributes!.endsWith('/')) continue;
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnNumber(letters!));
  }
  const text = ERROR_TYPE.test(xml) ? xml.replace(ROW_OR_CELL, (tag) => tag.replace(ERROR_TYPE, '$1str')) : xml;
  return { text, rows, cells: rows * columns + unplaced };
}
