import { suggest } from '../../core/errors.ts';
import { bareName, findHeader, type Header, tidyCell } from './header.ts';
import { type Failure, type RecordSource, Records } from './records.ts';

export interface TableOptions {
  /** Names that the header may hold. They tell it from the title rows above it. */
  readonly expected: readonly string[];
  readonly Failure: Failure;
  /** Whether ` # text` after the last cell of a row is a comment. */
  readonly trailingComments?: boolean;
  /** Whether lines that begin with `#` are handed out as rows, of any width. */
  readonly keepsHashLines?: boolean;
}

/** A delimited text file whose header has been found. It holds no file open; each `rows()` does. */
export class Table {
  readonly header: Header;

  constructor(
    readonly file: string,
    readonly options: TableOptions,
  ) {
    const header = findHeader(file, options.expected, options.Failure);
    if (!header) throw new options.Failure('the file is empty', { file });
    if (header.names.some((name) => name.includes('\0'))) {
      throw new options.Failure('the file is not UTF-8 text; save it as "CSV UTF-8"', { file });
    }
    this.header = header;
  }

  /** The index of the column so named. Letter case and spacing count only where they tell two columns apart. */
  find(name: string): number | undefined {
    const { names } = this.header;
    const alike = [...names.keys()].filter((index) => bareName(names[index]!) === bareName(name));
    const exact = alike.filter((index) => names[index] === name);
    const found = exact.length > 0 ? exact : alike;
    if (found.length > 1) throw this.error(`columns ${found[0]! + 1} and ${found[1]! + 1} are both named "${name}"`);
    return found[0];
  }

  /** Like `find`, for a column that must exist. `remedy` ends the message if it does not. */
  column(name: string, remedy = ''): number {
    const index = this.find(name);
    if (index !== undefined) return index;
    const hint = suggest(name, this.header.names.filter(Boolean));
    throw this.error(`no column is named "${name}" (${hint})${remedy && `; ${remedy}`}`);
  }

  rows(): Rows {
    return new Rows(this, {});
  }

  /** Reads rows until `judge` gives an answer. With `near`, rows that do not match may be left out. */
  search<Answer>(judge: (cells: readonly string[]) => Answer | undefined, near?: RegExp): Answer | undefined {
    const rows = new Rows(this, { survey: true, near });
    try {
      for (let cells = rows.next(); cells; cells = rows.next()) {
        const answer = judge(cells);
        if (answer !== undefined) return answer;
      }
      return undefined;
    } finally {
      rows.close();
    }
  }

  error(message: string, line = this.header.line): Error {
    return new this.options.Failure(message, { file: this.file, line });
  }
}

/** The rows below the header, without blank rows, comments and repeats of the header. */
export class Rows {
  private readonly records: Records;
  private readonly names: readonly string[];

  constructor(
    private readonly table: Table,
    private readonly purpose: Pick<RecordSource, 'survey' | 'near'>,
  ) {
    const { file, header, options } = table;
    const below = { line: header.line, width: header.names.length, keepsHashLines: options.keepsHashLines ?? false };
    this.names = header.names.slice(0, header.names.findLastIndex(Boolean) + 1);
    this.records = new Records({ file, delimiter: header.delimiter, Failure: options.Failure, below, ...purpose });
  }

  get line(): number {
    return this.records.line;
  }

  get progress(): number {
    return this.records.progress;
  }

  /** The trimmed cells of the next row, at least one for each named column; undefined at the end. */
  next(): string[] | undefined {
    const { names } = this;
    for (let cells = this.records.next(); cells; cells = this.records.next()) {
      if (this.records.mayHoldHash && this.table.options.trailingComments) dropComment(cells, names.length);
      let width = 0;
      for (let index = 0; index < cells.length; index++) {
        cells[index] = tidyCell(cells[index]!);
        if (cells[index] !== '') width = index + 1;
      }
      if (width === 0 || (cells[0] === names[0] && sameCells(names, cells))) continue;
      if (width > names.length && !(this.table.options.keepsHashLines && cells[0]!.startsWith('#'))) {
        // A search does not know its line. The pass that does will come to this row.
        if (this.purpose.near) continue;
        throw this.error(`the row has ${width} cells, but the header has ${names.length}`);
      }
      while (cells.length < names.length) cells.push('');
      return cells;
    }
    return undefined;
  }

  /** A complaint about the latest row. */
  error(message: string): Error {
    return this.table.error(message, this.line);
  }

  close(): void {
    this.records.close();
  }
}

const sameCells = (names: readonly string[], cells: readonly string[]): boolean =>
  names.every((name, index) => name === cells[index]);

/** The `#` needs a space on both sides, so that `#N/A` stays a cell and is refused as one. */
function dropComment(cells: string[], width: number): void {
  const last = Math.min(cells.length, width) - 1;
  const cell = cells[last]!;
  const start = cell.includes('#') ? cell.search(/\s#(\s|$)/) : -1;
  if (start < 0) return;
  cells[last] = cell.slice(0, start);
  cells.length = last + 1;
}
