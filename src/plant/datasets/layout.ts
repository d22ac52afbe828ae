import { RunError } from '../../core/errors.ts';
import type { Signal } from '../../core/signals.ts';
import { bareName, CellError, NumberReader, parseCode, Table } from '../../files/table/index.ts';
import type { DatasetSettings } from './schema.ts';
import type { LocalZone } from './zone.ts';

/** A signal, and the header or tag under which the file has its samples. */
export interface Binding {
  readonly signal: Signal;
  readonly header: string;
}

export interface DatasetPlan {
  readonly file: string;
  readonly settings: DatasetSettings;
  readonly bindings: readonly Binding[];
  readonly zone: LocalZone | undefined;
}

const TIME_HEADERS = ['time', 'TimeString', 'timestamp', 'datetime'];
const WINCC = { tag: 'VarName', value: 'VarValue', validity: 'Validity' };
const TIME_UNIT = /^\W*(|s|secs?|seconds|.*[dmyh]{2}[-/.:].*?)\W*$/i;
const MOST_TAGS_REMEMBERED = 10_000;
const NONE: readonly number[] = [];

/** Where a file keeps its times and its samples: a column for each alias, or a row for each tag. */
export class Layout {
  readonly table: Table;
  readonly timeColumns: readonly number[];
  /** For each binding, the column of its values. */
  readonly valueColumns: readonly number[];
  readonly tagColumn: number | undefined;
  readonly numbers: NumberReader;
  private readonly validityColumn: number | undefined;
  private readonly everyBinding: readonly number[];
  private readonly bindingsByTag = new Map<string, readonly number[]>();

  constructor(private readonly plan: DatasetPlan) {
    const { file, settings, bindings } = plan;
    const times = [settings.time_column ?? []].flat();
    const tag = settings.tag_column ?? WINCC.tag;
    const value = settings.value_column ?? WINCC.value;
    const expected = [...times, ...TIME_HEADERS, tag, value, ...bindings.map(({ header }) => header)];
    const table = new Table(file, { expected, Failure: RunError, trailingComments: true });
    this.table = table;
    this.everyBinding = [...bindings.keys()];

    if (times.length === 0) times.push(TIME_HEADERS.find((name) => table.find(name) !== undefined) ?? 'time');
    this.timeColumns = times.map((name) => table.column(name, 'name the column of times with "time_column"'));
    if ((settings.tag_column ?? settings.value_column ?? table.find(tag)) !== undefined) {
      this.tagColumn = table.column(tag, 'name the column of tags with "tag_column"');
      this.validityColumn = table.find(WINCC.validity);
      this.valueColumns = bindings.map(() => table.column(value, 'name the column of values with "value_column"'));
    } else {
      this.valueColumns = bindings.map(({ signal, header }) =>
        table.column(header, `give its header with "columns: { ${signal.name}: HEADER }"`),
      );
      if (!settings.columns) this.refuseOtherColumns();
    }
    const analogColumns = this.valueColumns.filter((_, index) => !bindings[index]!.signal.digital);
    this.numbers = new NumberReader(table, [...this.timeColumns, ...analogColumns], settings.decimal);
  }

  timeText(cells: readonly string[]): string {
    const { timeColumns } = this;
    const first = cells[timeColumns[0]!]!;
    return timeColumns.length === 1 ? first : `${first} ${cells[timeColumns[1]!]}`;
  }

  /** The indexes of the bindings for which the row may hold a sample. */
  bindingsOf(cells: readonly string[]): readonly number[] {
    if (this.tagColumn === undefined) return this.everyBinding;
    const tag = cells[this.tagColumn]!;
    const found = this.bindingsByTag.get(tag) ?? this.matchTag(tag);
    if (found.length === 0 || this.validityColumn === undefined) return found;
    const validity = cells[this.validityColumn]!;
    const code = validity === '1' ? 1 : parseCode(validity);
    if (!Number.isInteger(code)) throw new CellError(`the validity "${validity}" is not a whole number`);
    return code === 1 ? found : NONE;
  }

  /** Whether the row gives the columns' units. A unit of time other than ours does not pass, as it would be misread. */
  isUnitsRow(cells: readonly string[]): boolean {
    const isValue = (column: number) => /^[-+.,\s]*\d|^(on|off|true|false|yes|no)$/i.test(cells[column]!);
    return TIME_UNIT.test(this.timeText(cells)) && !this.valueColumns.some(isValue);
  }

  /** Whether the row shows that recording went on at its time, if only in a column that is left out. */
  showsRecording(cells: readonly string[]): boolean {
    if (this.tagColumn !== undefined) return false;
    return cells.some((cell, column) => cell !== '' && !this.timeColumns.includes(column));
  }

  private matchTag(tag: string): readonly number[] {
    const { bindings } = this.plan;
    const alike = this.everyBinding.filter((index) => bareName(bindings[index]!.header) === bareName(tag));
    const exact = alike.filter((index) => bindings[index]!.header === tag);
    const found = exact.length > 0 ? exact : alike;
    if (this.bindingsByTag.size < MOST_TAGS_REMEMBERED) this.bindingsByTag.set(tag, found);
    return found;
  }

  private refuseOtherColumns(): void {
    const used = [...this.timeColumns, ...this.valueColumns];
    const other = this.table.header.names.find((name, column) => name !== '' && !used.includes(column));
    if (other === undefined) return;
    throw this.table.error(`unknown column "${other}"; add it to "aliases", or pick what is read with "columns"`);
  }
}
