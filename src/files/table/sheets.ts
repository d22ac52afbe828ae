import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { UserError } from '../../core/errors.ts';
import { readBytes } from '../text.ts';
import { likeliestHeader, MOST_ROWS_ABOVE_HEADER } from './header.ts';
import { Table } from './table.ts';
import { checkedWorkbook, damagedWorkbook, refuseLargeTable } from './workbook.ts';

export interface SheetRow {
  readonly line: number;
  /** Trimmed, and at least one for each named column. */
  readonly cells: readonly string[];
  /** By column, the cells that a workbook stores as numbers. Their decimal mark is in no doubt. */
  readonly numbers?: readonly (number | undefined)[];
}

/** A small table, read whole: a delimited file, or one sheet of a workbook. */
export interface Sheet {
  /** For messages: the file, and in a workbook of several sheets `list.xlsx[Inputs]`. */
  readonly file: string;
  readonly header: { readonly names: readonly string[]; readonly line: number; readonly delimiter?: string };
  /** Those that begin with `#` too: one may be a comment, or a row whose first cell is `#REF!`. */
  readonly rows: readonly SheetRow[];
}

/** The tables of a CSV, TSV or xlsx file. `expected` are names that tell a header from the title rows above it. */
export async function loadSheets(file: string, expected: readonly string[]): Promise<Sheet[]> {
  if (!isWorkbook(file)) return [loadDelimited(file, expected)];
  const { default: readWorkbook } = await import('read-excel-file/node');
  return sheetsOf(await readWorkbook(checkedWorkbook(file)).catch(() => undefined), file, expected);
}

/** The same, for a caller that cannot wait. The workbook reader can only be awaited, so a process of its own runs it. */
export function loadSheetsSync(file: string, expected: readonly string[]): Sheet[] {
  if (!isWorkbook(file)) return [loadDelimited(file, expected)];
  const reader = createRequire(import.meta.url).resolve('read-excel-file/node');
  const { status, stdout } = spawnSync(process.execPath, ['--input-type=commonjs', '-e', READ_WORKBOOK, reader], {
    input: checkedWorkbook(file),
    maxBuffer: 256 * 1024 * 1024,
  });
  return sheetsOf(status === 0 ? JSON.parse(stdout.toString()) : undefined, file, expected);
}

const READ_WORKBOOK = `const loaded = require(process.argv[1]);
(loaded.default ?? loaded)(fs.readFileSync(0)).then((sheets) => process.stdout.write(JSON.stringify(sheets)));`;

function isWorkbook(file: string): boolean {
  if (/\.(xls|xlsb|ods|numbers)$/i.test(file)) {
    throw new UserError('this kind of workbook cannot be read; save it as xlsx or "CSV UTF-8"', { file });
  }
  return /\.xls[xm]$/i.test(file);
}

function loadDelimited(file: string, expected: readonly string[]): Sheet {
  // Read only to refuse a file that is too large to hold.
  readBytes(file);
  const table = new Table(file, { expected, Failure: UserError, keepsHashLines: true });
  const reader = table.rows();
  const rows: SheetRow[] = [];
  let cellCount = 0;
  try {
    for (let cells = reader.next(); cells; cells = reader.next()) {
      cellCount += cells.length;
      refuseLargeTable(rows.length + 1, cellCount, { file, line: reader.line });
      // The reader gives the line on which a row ends, and a quoted cell may span several.
      rows.push({ line: reader.line - cells.join('').split('\n').length + 1, cells });
    }
  } finally {
    reader.close();
  }
  const garbled = [{ line: table.header.line, cells: table.header.names }, ...rows].find(({ cells }) =>
    cells.some((cell) => cell.includes('\ufffd')),
  );
  if (garbled) throw table.error('the file is not UTF-8 text; save it as "CSV UTF-8"', garbled.line);
  return { file, header: table.header, rows };
}

const cellText = (value: unknown): string => (value instanceof Date ? value.toISOString() : String(value ?? '').trim());

type Workbook = readonly { sheet: string; data: readonly (readonly unknown[])[] }[];

function sheetsOf(workbook: Workbook | undefined, file: string, expected: readonly string[]): Sheet[] {
  // The reader gives no data for a sheet whose part is missing.
  if (!workbook?.every(({ data }) => data)) throw damagedWorkbook(file);
  const sheets = workbook.flatMap(({ sheet, data }) => {
    const all = data.map((values, index) => ({
      line: index + 1,
      cells: values.map(cellText),
      numbers: values.map((value) => (typeof value === 'number' ? value : undefined)),
    }));
    const top = all.slice(0, MOST_ROWS_ABOVE_HEADER + 1).map(({ line, cells }) => ({ line, names: cells }));
    const header = likeliestHeader(top, expected);
    if (!header) return [];
    const isData = ({ cells }: SheetRow) =>
      cells.some(Boolean) && cells.some((cell, column) => cell !== header.names[column]);
    const rows = all.slice(header.line).filter(isData);
    return [{ file: workbook.length > 1 ? `${file}[${sheet}]` : file, header, rows }];
  });
  if (sheets.length === 0) throw new UserError('the file is empty', { file });
  return sheets;
}
