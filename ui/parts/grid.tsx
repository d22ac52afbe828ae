import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** As `--row` in the style sheet. */
const ROW_HEIGHT = 30;
const SPARE_ROWS = 10;
const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8 };

export interface Column<Row> {
  title: string;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  class?: string;
  /** A control in the cell takes `tabIndex`. Text is cut to fit, and shown whole as a tooltip. */
  cell(row: Row, tabIndex: number): ComponentChildren;
}

interface GridProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row, index: number): string | number;
  /** Stands in for no rows. */
  empty: ComponentChildren;
}

/** Moves the focus up or down its column, or to the nearest control if the cell there has none. */
export function moveFocus(event: KeyboardEvent): void {
  const move = MOVES[event.key];
  const cell = (event.target as HTMLElement).closest('td');
  if (!move || !cell) return;
  event.preventDefault();
  const row = cell.parentElement as HTMLTableRowElement;
  const { rows } = row.parentElement as HTMLTableSectionElement;
  const next = rows[Math.max(0, Math.min(row.sectionRowIndex + move, rows.length - 1))]!;
  const controlIn = (parent: Element) => parent.querySelector<HTMLElement>('button:enabled, input:enabled');
  (controlIn(next.cells[cell.cellIndex]!) ?? controlIn(next))?.focus();
}

/** A table of any length. It draws only the rows in view; Tab visits one of them, and the arrow keys the others. */
export function Grid<Row>({ label, columns, rows, keyOf, empty }: GridProps<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [rowsInView, setRowsInView] = useState(30);
  const [focused, setFocused] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRowsInView(Math.ceil(entry!.contentRect.height / ROW_HEIGHT)));
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);

  const followScroll = () => setTopRow(Math.floor(scroller.current!.scrollTop / ROW_HEIGHT));
  // The scroll event waits for the next frame, and a held key would outrun the rows that are drawn.
  const onKeyDown = (event: KeyboardEvent) => {
    moveFocus(event);
    followScroll();
  };

  const first = Math.max(0, Math.min(topRow, rows.length - rowsInView) - SPARE_ROWS);
  const end = Math.min(rows.length, first + rowsInView + 2 * SPARE_ROWS);
  const tabRow = focused >= first && focused < end ? focused : Math.min(topRow, end - 1);
  const room = {
    paddingTop: `${first * ROW_HEIGHT}px`,
    paddingBottom: `${(rows.length - end) * ROW_HEIGHT}px`,
    minWidth: `${columns.reduce((sum, { width }) => sum + (width ?? 110), 0)}px`,
  };
  return (
    <div class="grid" ref={scroller} onScroll={followScroll}>
      <div style={room}>
        <table aria-label={label} aria-rowcount={rows.length + 1} onKeyDown={onKeyDown}>
          <thead>
            <tr>
              {columns.map(({ title, width, class: look }) => (
                <th key={title} scope="col" class={look} style={{ width: width && `${width}px` }}>
                  <span>{title}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(first, end).map((row, offset) => {
              const index = first + offset;
              return (
                <tr key={keyOf(row, index)} aria-rowindex={index + 2} onFocusIn={() => setFocused(index)}>
                  {columns.map(({ title, class: look, cell }) => {
                    const content = cell(row, index === tabRow ? 0 : -1);
                    return (
                      <td key={title} class={look} title={typeof content === 'string' ? content : undefined}>
                        {content}
                      </td>
                    );
                  })}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {rows.length === 0 && empty}
    </div>
  );
}
