import { identifier } from '../../../files/schemas.ts';
import { CellError } from '../../../files/table/index.ts';
import { type ChannelType, isDigital } from '../../../io/channel.ts';
import { type ByteOrder, type ValueFormat, wordsOfNumber } from '../../../io/encoding.ts';
import { parseReference } from '../../../io/reference.ts';
import type { Table } from '../../../io/transaction.ts';
import { holdsBits } from '../points.ts';
import type { PointDefaults } from '../schema.ts';
import type { Cells } from './cells.ts';
import { channelTypeOf, formatIn, isYes, orderOf, tableIn } from './vocabulary.ts';

/** What a row's `kind` columns say between them. */
export interface Kind {
  type?: ChannelType;
  table?: Table;
  writes?: boolean;
  format?: ValueFormat | 'bit';
  order?: ByteOrder | undefined;
}

/** `cells` are the headings and contents of those columns. */
export function kindOf(cells: readonly (readonly [string, string])[]): Kind {
  const kind: Kind = {};
  for (const [heading, cell] of cells) {
    if (cell === '' || cell === '-') continue;
    const type = channelTypeOf(cell);
    // Under any other heading a bare number may be anything: 3 is also the first digit of an input register.
    const isCode = /^f(c|unction)/i.test(heading) || !/^\d+$/.test(cell);
    const said: Kind | undefined = type ? { type } : (formatIn(cell) ?? (isCode ? tableIn(cell) : undefined));
    if (!said)
      throw new CellError(
        `${heading} "${cell}" is no direction (such as ai), table (holding, FC03) or format (uint32)`,
      );
    const key = (['type', 'table', 'format'] as const).find(
      (each) => (kind[each] ?? said[each]) !== (said[each] ?? kind[each]),
    );
    if (key) throw new CellError(`${heading} says ${said[key]}, but another column says ${kind[key]}`);
    Object.assign(kind, said, kind.writes && { writes: true });
  }
  return kind;
}

/** Whether a row's address reads as a manual's reference to its own table. Undefined if that tells nothing. */
export function looksLikeReference(cells: Cells, { table }: Kind): boolean | undefined {
  const written = cells.text('address') ?? '';
  if (table === 'coil' && !/^0\d{4,5}$/.test(written)) return undefined;
  if (written.length < 5) return table === undefined ? undefined : false;
  const place = parseReference(written, table);
  return place !== undefined && place.table === (table ?? place.table);
}

function placeOf(cells: Cells, kind: Kind, { table: registers, numbering }: PointDefaults) {
  const written = cells.text('address');
  const stated = cells.text('reference');
  const isLong = (text: string) => text.length >= 5 && !/^0x|h$/i.test(text);
  const [column, counted] =
    stated !== undefined
      ? (['reference', stated] as const)
      : (['address', numbering === 'manual' ? written : undefined] as const);
  const fallback = kind.format === 'bit' && cells.text('bit') === undefined ? 'coil' : registers;
  const table = kind.table ?? (counted !== undefined && isLong(counted) ? undefined : fallback);
  if (counted !== undefined && (isLong(counted) || table === undefined)) {
    const place = parseReference(counted, table);
    if (!place || (place.table === 'coil' && !isLong(counted) && kind.format))
      throw cells.error(column, "a manual's number such as 40101");
    const address = column === 'reference' && numbering !== 'manual' ? cells.number('address') : undefined;
    return { table: table ?? place.table, address, reference: counted };
  }
  if (!table && !kind.type) {
    throw new CellError(
      'nothing says which table this address is in; add "table: holding" or "table: input" to the node file',
    );
  }
  return {
    table,
    address: counted === undefined ? cells.number('address') : cells.number(column)! - 1,
    reference: undefined,
  };
}

const FILLER = /^(reserved?|spare|unused|not_used)$/i;

/** A vendor's `Voltage L1-N` becomes `Voltage_L1_N`. */
function nameOf(cells: Cells, place: string): string {
  const written = cells.text('name') ?? cells.text('description') ?? '';
  const name = identifier.safeParse(written).success
    ? written
    : written.replace(/[^\p{L}\p{M}\d]+/gu, '_').replace(/^_|_$/g, '');
  if (name === '' || (FILLER.test(name) && !cells.native)) return `${name || 'point'}_${place}`;
  return /^\d/.test(name) ? `_${name}` : name;
}

function answer(cells: Cells, column: 'access' | 'momentary', expected: string): boolean | undefined {
  const cell = cells.raw(column);
  if (cell !== '' && isYes(cell) === undefined) throw cells.error(column, expected);
  return isYes(cell);
}

function analogKeys(cells: Cells, kind: Kind) {
  const size = cells.number('length');
  const length = size !== undefined && /byte/i.test(cells.heading('length')) ? Math.ceil(size / 2) : size;
  const stated = kind.format === 'bit' ? undefined : kind.format;
  const words = stated === 'string' ? length : wordsOfNumber(stated ?? 'int16');
  // Some vendors count the size of a number in bytes or bits.
  if (length !== undefined && stated !== 'string' && !(stated ? [1, 2, 16] : [1]).includes(length / words!)) {
    throw cells.error('length', `${words} for ${stated ?? 'a point without a format'}`);
  }
  const written = cells.text('order');
  if (written !== undefined && !orderOf(written)) throw cells.error('order', 'ABCD, CDAB, BADC or DCBA');
  const order = written === undefined ? kind.order : orderOf(written);
  if (stated === 'string') return { format: stated, order, length, initial: cells.text('initial') };

  const [factor, divisor, offset] = [cells.number('scale'), cells.number('divisor'), cells.number('offset')];
  const scale = divisor === undefined ? factor : (factor ?? 1) / divisor;
  const isIdle = !cells.native && (scale ?? 1) === 1 && (offset ?? 0) === 0;
  // More digits than a number keeps stay text.
  const digits = stated?.endsWith('int64') ? /^-?\d{16,}$/.exec(cells.text('initial') ?? '')?.[0] : undefined;
  return {
    format: stated,
    order,
    ...(!isIdle && { scale, offset }),
    range: cells.ends('range'),
    raw_range: cells.ends('raw_range'),
    initial: digits ?? cells.number('initial'),
  };
}

/** A row as an item of `points:`. Keys without a value are undefined. */
export function pointIn(cells: Cells, kind: Kind, defaults: PointDefaults): Record<string, unknown> {
  const place = placeOf(cells, kind, defaults);
  const bit = cells.number('bit');
  const digital = kind.format === 'bit' || bit !== undefined || (place.table !== undefined && holdsBits(place.table));
  const writes = answer(cells, 'access', 'R, RW, yes or no') ?? kind.writes ?? false;
  const type = kind.type ?? (`${digital ? 'd' : 'a'}${writes ? 'o' : 'i'}` as const);
  return {
    name: nameOf(cells, place.reference ?? `${place.table ?? type}_${place.address}`),
    unit_id: cells.number('unit_id'),
    type,
    ...place,
    bit,
    ...(isDigital(type) ? { initial: cells.text('initial') } : analogKeys(cells, kind)),
    unit: cells.text('unit'),
    momentary: answer(cells, 'momentary', 'yes or no'),
    description: cells.text('description'),
  };
}
