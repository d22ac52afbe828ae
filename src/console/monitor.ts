import type { LiveBench } from '../bench/live/index.ts';
import { FAULTED, FORCED } from '../bench/live/readings.ts';
import type { ChannelView, Reading } from '../bench/live/views.ts';
import { formatValue } from '../core/signals.ts';
import { textTable } from '../report/table.ts';
import { printable } from '../report/terminal.ts';

/** How many refreshes a change stays flagged on a screen. */
const FLAGGED_FOR = 10;
const HEADINGS = ['', 'channel', 'name', 'module', 'type', 'address', 'value'];

export interface Row {
  readonly key: string;
  readonly name: string;
  readonly article: string;
  readonly type: string;
  readonly address: string;
  readonly digital: boolean;
  readonly unit: string | undefined;
  text: string;
  /** Refreshes left until its change is no longer flagged. */
  flagged: number;
}

/** Where the monitor shows its rows. */
export interface Display {
  /** `changed` is undefined when the rows themselves are new. */
  show(rows: readonly Row[], changed: readonly Row[] | undefined): void;
}

function textOf(row: Row, [value, , flags]: Reading): string {
  const shown =
    value === null
      ? 'not a number'
      : formatValue({ ...row, role: 'input' }, row.digital ? value : Number(value.toPrecision(7)));
  return `${shown}${flags & FORCED ? ' forced' : ''}${flags & FAULTED ? ' faulted' : ''}`;
}

const addressText = (address: ChannelView['address']): string =>
  address ? `${address.table} ${address.wire}${address.bit === undefined ? '' : `.${address.bit}`}` : '';

const cellsOf = ({ flagged, key, name, article, type, address, text }: Row): string[] =>
  [flagged > 0 ? '*' : '', key, name, article, type, address, text].map(printable);

const holding = (rows: readonly Row[], text: string): Row[] =>
  rows.filter(({ key, name }) => `${key} ${name}`.toLowerCase().includes(text.toLowerCase()));

const tableOf = (rows: readonly Row[]): string => textTable([HEADINGS, ...rows.map(cellsOf)]);

/** For a pipe or a log: the whole table once, and then a flagged line for each change. */
export const lineDisplay = (print: (text: string) => void): Display => ({
  show(rows, changed) {
    if (!changed && rows.length > 0) print(tableOf(rows));
    else if (changed?.length) print(textTable(changed.map(cellsOf)));
  },
});

/** The table of every channel and variable, and what has changed in it. */
export class Monitor {
  private rows: Row[] = [];
  private layout = '';
  private revision = -1;
  private followed: string | undefined;
  private shownRows = false;

  constructor(
    private readonly live: LiveBench,
    private readonly display: Display,
  ) {}

  /** Follows the rows that hold this text; none, if it is undefined. */
  follow(text: string | undefined): void {
    this.followed = text;
    this.shownRows = false;
    if (text === undefined) this.display.show([], undefined);
    else this.refresh();
  }

  table(text = ''): string {
    if (this.followed === undefined) this.update();
    else this.refresh();
    return tableOf(holding(this.rows, text));
  }

  refresh(): void {
    const { followed } = this;
    if (followed === undefined) return;
    const changed = this.update();
    this.display.show(holding(this.rows, followed), this.shownRows ? holding(changed, followed) : undefined);
    this.shownRows = true;
  }

  private update(): Row[] {
    if (this.revision !== this.live.revision) this.lay();
    const readings = this.live.panel.readings();
    return this.rows.filter((row) => {
      const text = textOf(row, readings[row.key]!);
      const changed = row.text !== '' && text !== row.text;
      row.flagged = changed ? FLAGGED_FOR : Math.max(0, row.flagged - 1);
      row.text = text;
      return changed;
    });
  }

  private lay(): void {
    const { panel, nodes, revision } = this.live;
    const fresh = { text: '', flagged: 0 };
    const channels = nodes.all.flatMap(({ name }) =>
      panel.node(name).modules.flatMap(({ article, channels }) =>
        channels.map(({ key, type, alias, name, address, analog }) => ({
          ...{ key, name: alias ?? name ?? '', article, type: type.toUpperCase(), ...fresh },
          ...{ address: addressText(address), digital: !analog, unit: analog?.unit ?? undefined },
        })),
      ),
    );
    const aliases = new Set(channels.map(({ name }) => name));
    const others = panel
      .signals()
      .filter(({ name }) => !aliases.has(name))
      .map(({ name, role, digital, unit }) => ({
        ...{ key: name, name: '', article: '', type: role, address: '', digital, unit: unit ?? undefined, ...fresh },
      }));
    const rows = [...channels, ...others];
    const layout = JSON.stringify(rows);
    this.revision = revision;
    if (layout === this.layout) return;
    [this.rows, this.layout, this.shownRows] = [rows, layout, false];
  }
}
