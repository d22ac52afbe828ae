import { UserError } from '../../../core/errors.ts';
import type { Sheet } from '../../../files/table/index.ts';
import { bare } from './vocabulary.ts';

/** The headings that vendors use, likeliest first. What a `kind` column holds is told from its cells. */
const HEADINGS = {
  name: [
    'name',
    'datapoint name',
    'point name',
    'tag name',
    'tag',
    'register name',
    'signal name',
    'parameter name',
    'signal',
    'parameter',
    'variable',
    'label',
    'point',
  ],
  unit_id: [
    'unit_id',
    'device id',
    'slave id',
    'slave address',
    'slave',
    'server id',
    'modbus unit',
    'modbus id',
    'unit identifier',
  ],
  address: [
    'address',
    'wire address',
    'pdu address',
    'protocol address',
    'modbus address',
    'register address',
    'start address',
    'address (dec)',
    'address (hex)',
    'addr',
    'register',
    'modbus register',
    'reg',
  ],
  reference: ['reference', 'conventional', 'modicon address', 'plc address', 'register number'],
  kind: [
    'type',
    'table',
    'format',
    'data type',
    'native type',
    'data format',
    'register type',
    'object type',
    'function code',
    'function codes',
    'function',
    'fc',
    'encoding',
  ],
  bit: ['bit', 'bit number', 'bit index', 'bit position'],
  length: ['length', 'len', 'size', 'registers', 'words', 'quantity', 'number of registers'],
  order: ['order', 'byte order', 'word order', 'endianness'],
  scale: ['scale', 'factor', 'multiplier', 'scale factor', 'scaling', 'scaling factor', 'resolution'],
  divisor: ['divisor', 'divider'],
  offset: ['offset'],
  range: ['range'],
  raw_range: ['raw_range'],
  unit: ['unit', 'units', 'engineering unit', 'engineering units', 'uom'],
  initial: ['initial', 'initial value', 'default', 'default value'],
  access: ['access', 'r/w', 'read/write', 'write enable', 'writable', 'writeable', 'access type'],
  momentary: ['momentary'],
  description: ['description', 'comment', 'meaning', 'notes', 'note'],
} as const;

export type Column = keyof typeof HEADINGS;
export const EXPECTED_HEADINGS: readonly string[] = Object.values(HEADINGS).flat();

/** Each would change a value, in a way that differs from one vendor to the next. */
const DOUBTFUL: readonly (readonly [heading: RegExp, remedy: string])[] = [
  [
    /gain|scal|factor(?!y)|multipl|divi[sd]|coeff/,
    'name it "scale" if it multiplies the raw value, or "divisor" if it divides it',
  ],
  [/formula|conversion/, 'write it as "scale" and "offset"'],
  [/^decimal(s|place|point)/, 'write it as "scale", such as 0.1 for one decimal'],
];

export interface Columns {
  /** Every column that says of what kind a point is: its direction, its table or its format. */
  readonly kinds: readonly number[];
  readonly at: Readonly<Partial<Record<Column, number>>>;
  /** The file has the node file's own keys, so they mean what they mean there. */
  readonly native: boolean;
}

const REMARK = /\s*[([].*[)\]]\s*$/;
const isHeadingOf = (column: Column, stem: string): boolean => HEADINGS[column].some((name) => bare(name) === stem);

/** What a heading with a remark in brackets stands for. The remark may turn it into another: `Scale (divide by)`. */
function stemOf(name: string): string | undefined {
  const remark = REMARK.exec(name)?.[0];
  if (remark === undefined) return undefined;
  const stem = bare(name.replace(REMARK, ''));
  if (isHeadingOf('address', stem) && /\b(1|one)\W?based|base\W?1\b|from 1\b/i.test(remark)) return 'reference';
  if (isHeadingOf('scale', stem) && /div|1\s*\/|÷/i.test(remark)) return 'divisor';
  if (stem === 'offset' && /hex|dec|byte|word|reg|addr|base/i.test(remark)) return undefined;
  return stem;
}

/** Undefined for a sheet without addresses, such as a workbook's cover. */
export function findColumns({ file, header, rows }: Sheet): Columns | undefined {
  const headings = header.names.map(bare);
  const error = (message: string) => new UserError(message, { file, line: header.line });
  const indexOf = (heading: string) => {
    const index = headings.indexOf(bare(heading));
    const last = headings.lastIndexOf(bare(heading));
    if (last !== index) throw error(`columns ${index + 1} and ${last + 1} are both named "${header.names[index]}"`);
    return index < 0 ? [] : [index];
  };
  const stems = header.names.map(stemOf);
  /** Columns of exactly these names, and then those that add a remark to one. */
  const columnsOf = (names: readonly string[]) => [
    ...names.flatMap(indexOf),
    ...names.map((name) => stems.indexOf(bare(name))).filter((index) => index >= 0),
  ];
  const found = Object.entries(HEADINGS).map(([column, names]) => [column, columnsOf(names)[0]]);
  const at: Partial<Record<Column, number | undefined>> = Object.fromEntries(found);
  const cellsOf = (index: number | undefined) =>
    index === undefined ? [] : rows.map(({ cells }) => cells[index] ?? '');
  // Where nothing else gives an address, "offset" does; and a unit that is always a whole number is the Modbus one.
  if ((at.address ?? at.reference) === undefined) [at.address, at.offset] = [at.offset, undefined];
  if ((at.address ?? at.reference) === undefined) return undefined;
  if (at.unit_id === undefined && at.unit !== undefined && cellsOf(at.unit).every((cell) => /^\d+$/.test(cell))) {
    [at.unit_id, at.unit] = [at.unit, indexOf('units')[0]];
  }
  const used = new Set(Object.values(at));
  for (const [index, heading] of headings.entries()) {
    const remedy = used.has(index) ? undefined : DOUBTFUL.find(([pattern]) => pattern.test(heading))?.[1];
    if (remedy && cellsOf(index).some(Boolean))
      throw error(`the column "${header.names[index]}" can mean several things; ${remedy}`);
  }
  const native = headings.includes('table') && headings.includes('type');
  // A vendor's "range" says which values are allowed, and scales nothing.
  if (!native && at.raw_range === undefined) at.range = undefined;
  return { kinds: columnsOf(HEADINGS.kind), at: at as Columns['at'], native };
}
