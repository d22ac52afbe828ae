import { CellError, parseLoneNumber, type Sheet, type SheetRow } from '../../../files/table/index.ts';
import type { Column, Columns } from './columns.ts';

/** What a spreadsheet would run or a reader would trim is put after a `'`, and before one too where its end matters. */
export function protect(text: string): string {
  if (/[\s']$/.test(text)) return `'${text}'`;
  return /^[\s'=+@#-]/.test(text) ? `'${text}` : text;
}

const unprotect = (cell: string): string => (cell.startsWith("'") ? cell.slice(1).replace(/'$/, '') : cell);

/** An address as a spreadsheet's number format may have dressed it: `40,001` or `40001.0`. */
const plainDigits = (cell: string): string =>
  cell.replace(/^(\d{2,3})[\s,.'’](\d{3})$/, '$1$2').replace(/^(\d+)[.,]0{1,2}$/, '$1');

const NOTHING = /^(-+|–|—|n\/?a|none)$/i;

/** One row of a table of points. A cell that cannot be read throws `CellError`. */
export class Cells {
  constructor(
    private readonly sheet: Sheet,
    private readonly columns: Columns,
    private readonly row: SheetRow,
  ) {}

  get native(): boolean {
    return this.columns.native;
  }

  /** As written; empty if there is no such column. */
  raw(column: Column): string {
    return this.row.cells[this.columns.at[column] ?? -1] ?? '';
  }

  text(column: Column): string | undefined {
    const cell = column === 'address' || column === 'reference' ? plainDigits(this.raw(column)) : this.raw(column);
    return cell === '' || (!this.columns.native && NOTHING.test(cell)) ? undefined : unprotect(cell);
  }

  number(column: Column): number | undefined {
    const stored = this.row.numbers?.[this.columns.at[column] ?? -1];
    const cell = this.text(column);
    return stored ?? (cell === undefined ? undefined : this.parse(column, cell));
  }

  /** `0..30`, `0 to 30` or `[0, 30]`. */
  ends(column: Column): number[] | undefined {
    const cell = this.text(column);
    const parts = cell?.replace(/^\[|\]$/g, '').split(cell.startsWith('[') ? /\s*[,;]\s*/ : /\s*(?:\.\.+|…|\bto\b)\s*/);
    if (parts && parts.length !== 2) throw this.error(column, 'two numbers such as 0..30');
    return parts?.map((part) => this.parse(column, part));
  }

  heading(column: Column): string {
    return this.sheet.header.names[this.columns.at[column] ?? -1] ?? '';
  }

  error(column: Column, expected: string): CellError {
    return new CellError(`${this.heading(column)} must be ${expected}, not "${this.raw(column)}"`);
  }

  private parse(column: Column, cell: string): number {
    const hex =
      /^0x([\da-f]+)$|^([\da-f]+)h$/i.exec(cell) ??
      (/hex/i.test(this.heading(column)) ? /^([\da-f]+)$/i.exec(cell) : null);
    if (hex) return Number.parseInt(hex[1] ?? hex[2]!, 16);
    // Where commas part the cells, 1.234 is what it looks like.
    const isPlain = this.sheet.header.delimiter === ',' && /^-?\d+\.\d+$/.test(cell);
    const value = isPlain ? Number(cell) : parseLoneNumber(cell);
    if (!Number.isFinite(value)) throw this.error(column, 'a number');
    return value;
  }
}
