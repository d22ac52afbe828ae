import { type SourcePosition, UserError } from '../../../core/errors.ts';
import { Entry } from '../../../files/entry.ts';
import { CellError, loadSheetsSync, type Sheet, type SheetRow } from '../../../files/table/index.ts';
import type { PointDefaults } from '../schema.ts';
import { Cells } from './cells.ts';
import { type Columns, EXPECTED_HEADINGS, findColumns } from './columns.ts';
import { kindOf, looksLikeReference, pointIn } from './row.ts';

const BROKEN_FORMULA = /^#(REF!|N\/A|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!)$/;

const isComment = ({ cells }: SheetRow): boolean => cells[0]!.startsWith('#') && !BROKEN_FORMULA.test(cells[0]!);

function readSheet(sheet: Sheet, columns: Columns, defaults: PointDefaults): Entry[] {
  const { file, header } = sheet;
  const atRow = <Result>(line: number, read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw error instanceof CellError ? new UserError(error.message, { file, line }) : error;
    }
  };
  const rows = sheet.rows.flatMap((row) => {
    const cells = new Cells(sheet, columns, row);
    const filled = row.cells.filter(Boolean);
    // A lone text is the heading of a section.
    if (isComment(row) || (filled.length === 1 && !/^\d|^#/.test(filled[0]!))) return [];
    return atRow(row.line, () => {
      const broken = filled.find((cell) => BROKEN_FORMULA.test(cell));
      if (broken) throw new CellError(`the row has the spreadsheet error ${broken}`);
      if ((cells.text('address') ?? cells.text('reference')) === undefined)
        throw new CellError('the row has no address');
      return {
        line: row.line,
        cells,
        kind: kindOf(columns.kinds.map((index) => [header.names[index]!, row.cells[index] ?? ''])),
      };
    });
  });

  const votes = rows.map(({ cells, kind }) => looksLikeReference(cells, kind));
  const isManual = !columns.native && votes.includes(true) && !votes.includes(false);
  const settled = { ...defaults, numbering: defaults.numbering ?? (isManual ? 'manual' : 'wire') };
  return rows.map(({ line, cells, kind }) => {
    const keys = Object.entries(atRow(line, () => pointIn(cells, kind, settled)));
    return Entry.of(Object.fromEntries(keys.filter(([, value]) => value !== undefined)), { file, line });
  });
}

/** The points of a CSV, TSV or xlsx file, as items of `points:`. */
export function loadPointTable(file: string, defaults: PointDefaults, namedAt?: SourcePosition): Entry[] {
  let sheets: Sheet[];
  try {
    sheets = loadSheetsSync(file, EXPECTED_HEADINGS);
  } catch (error) {
    const problem = error instanceof UserError ? error.problems[0] : undefined;
    throw problem && !problem.at ? new UserError(problem.message, namedAt) : error;
  }
  const tables = sheets.flatMap((sheet) => {
    const columns = findColumns(sheet);
    return columns ? [{ sheet, columns }] : [];
  });
  if (tables.length > 0) return tables.flatMap(({ sheet, columns }) => readSheet(sheet, columns, defaults));
  const [{ file: first, header }] = sheets as [Sheet];
  const names = header.names.filter(Boolean).slice(0, 12).join(', ').slice(0, 200);
  throw new UserError(`no column is named "address" or "reference"; the header has ${names}`, {
    file: first,
    line: header.line,
  });
}
