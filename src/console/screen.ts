import { styleText } from 'node:util';
import { type Output, printable } from '../report/terminal.ts';
import type { Display, Row } from './monitor.ts';

const CSI = '\x1b[';
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
const LINES_FOR_COMMANDS = 8;
const VALUE_WIDTH = 14;
const GAP = '  ';

export interface ScreenOutput extends Output {
  readonly rows?: number;
}

const isSpare = ({ name, article }: Row): boolean => name === '' && article !== '';

/** How rows of these columns lie side by side on a screen. */
function gridOf(rows: readonly Row[], shown: readonly ('key' | 'name' | 'article' | 'address')[], width: number) {
  const columns = shown.map((column) => ({ column, width: Math.max(...rows.map((row) => row[column].length)) }));
  const cellWidth = Math.min(
    width - 1,
    columns.reduce((sum, each) => sum + each.width + 1, 2 + VALUE_WIDTH),
  );
  return { columns, cellWidth, across: Math.max(1, Math.floor((width - 1 + GAP.length) / (cellWidth + GAP.length))) };
}

/** Keeps the table at the top of a terminal, while commands and the log scroll below it. */
export class Screen implements Display {
  private drawn: readonly string[] = [];
  private size = '';

  /** `onCleared` is called after the screen has been wiped. */
  constructor(
    private readonly output: ScreenOutput,
    private readonly onCleared: () => void,
  ) {}

  show(rows: readonly Row[]): void {
    const { output } = this;
    const [width, height] = [output.columns || 80, output.rows || 24];
    const lines = rows.length === 0 ? [] : this.linesOf(rows, width, Math.max(2, height - LINES_FOR_COMMANDS));
    const size = `${width} ${height} ${lines.length}`;
    if (size !== this.size) {
      // Scrolling, and not erasing, keeps what was on the screen in the terminal's history.
      const makeRoom = `${CSI}r${CSI}${height};1H${'\n'.repeat(lines.length)}`;
      output.write(`${makeRoom}${CSI}${lines.length + 1};${height}r${CSI}${height};1H`);
      [this.size, this.drawn] = [size, []];
      this.onCleared();
    }
    const updates = lines.map((line, index) =>
      line === this.drawn[index] ? '' : `${CSI}${index + 1};1H${CSI}2K${line}`,
    );
    if (updates.some(Boolean)) output.write(SAVE_CURSOR + updates.join('') + RESTORE_CURSOR);
    this.drawn = lines;
  }

  /** Gives the whole terminal back. */
  close(): void {
    if (this.size) this.output.write(`${SAVE_CURSOR}${CSI}r${RESTORE_CURSOR}`);
  }

  private linesOf(rows: readonly Row[], width: number, most: number): string[] {
    const full = gridOf(rows, ['key', 'name', 'article', 'address'], width);
    const fits = full.across * (most - 1) >= rows.length;
    const { columns, cellWidth, across } = fits ? full : gridOf(rows, ['key', 'name'], width);
    const room = across * (most - 1);
    // Where not all fit, those that somebody has named come first.
    const shown =
      rows.length > room ? rows.toSorted((a, b) => Number(isSpare(a)) - Number(isSpare(b))).slice(0, room) : rows;
    const cells = shown.map((row) => {
      const parts = [
        row.flagged > 0 ? '*' : ' ',
        ...columns.map((each) => row[each.column].padEnd(each.width)),
        row.text,
      ];
      const cell = printable(parts.join(' ')).slice(0, cellWidth).padEnd(cellWidth);
      return row.flagged > 0 && this.output.hasColors?.()
        ? styleText('inverse', cell, { validateStream: false })
        : cell;
    });
    const down = Math.ceil(cells.length / across);
    const lines = Array.from({ length: down }, (_, line) =>
      cells.filter((_, index) => index % down === line).join(GAP),
    );
    const note =
      shown.length < rows.length ? ` ${rows.length - shown.length} more: "monitor TEXT" picks, "show" prints all ` : '';
    return [...lines, `--${note}`.padEnd(width - 1, '-').slice(0, width - 1)];
  }
}
