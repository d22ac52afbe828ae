import { isStateWord, parseValue } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { isDigital, isInput } from '../../io/channel.ts';
import { parseReference, referenceOf } from '../../io/reference.ts';
import type { Table } from '../../io/transaction.ts';
import { type PointDefaults, type PointSpec, pointSchema } from './schema.ts';

export interface Point {
  readonly spec: PointSpec;
  readonly entry: Entry;
}

const USUAL_TABLES = { di: 'discrete', do: 'coil', ai: 'input', ao: 'holding' } as const;
const SCALING_KEYS = ['scale', 'offset', 'range', 'raw_range'];

export const holdsBits = (table: Table): boolean => table === 'coil' || table === 'discrete';

type Written = ReturnType<typeof pointSchema.parse>;

function placeOf(
  { name, type, table, address, reference, bit }: Written,
  entry: Entry,
): { table: Table; address: number } {
  if (reference === undefined) {
    if (address === undefined)
      throw entry.error(`"${name}" needs an "address" (from 0) or a "reference" (such as 40101)`);
    const ofWord = isInput(type) ? 'input' : 'holding';
    return { table: table ?? (bit === undefined ? USUAL_TABLES[type] : ofWord), address };
  }
  const given = entry.get('reference');
  const place = parseReference(reference, table);
  if (!place)
    throw given.error(`reference must be a manual's number such as 00017, 10001, 30001 or 40101, not ${reference}`);
  if ((table ?? place.table) !== place.table || (address ?? place.address) !== place.address) {
    const stated = `${table ?? place.table} ${address ?? ''}`.trim();
    throw given.error(`reference ${reference} is ${place.table} ${place.address}, but "${name}" also says ${stated}`);
  }
  return place;
}

function checkKeys(spec: PointSpec, entry: Entry): void {
  const { name, type, table, format, bit } = spec;
  const refuse = (keys: readonly string[], because: string) => {
    const key = keys.find((each) => entry.fields.has(each));
    if (key) throw entry.get(key).error(`"${key}" does not apply to "${name}": ${because}`);
  };
  const place = `${table} ${spec.address} (${referenceOf(table, spec.address)})`;
  if (!isInput(type) && (table === 'discrete' || table === 'input')) {
    throw entry.error(`"${name}" is an output, but a master cannot write ${place}`);
  }
  if (type !== 'do' && spec.momentary) refuse(['momentary'], 'it is no digital output');
  if (isDigital(type)) {
    refuse([...SCALING_KEYS, 'format', 'length', 'order'], 'it is digital');
    if (holdsBits(table)) refuse(['bit'], `${place} is a bit already`);
    else if (bit === undefined)
      throw entry.error(`"${name}" is digital, so it needs the "bit" that it has in ${place}`);
    return;
  }
  if (holdsBits(table)) throw entry.error(`"${name}" is analog, but ${place} is a bit`);
  refuse(['bit'], `a bit of a word is of type ${isInput(type) ? 'di' : 'do'}`);
  if (format !== 'string') refuse(['length'], 'only a string has one');
  else if (spec.length === undefined) throw entry.error(`the string "${name}" needs a "length", in registers`);
  else refuse(SCALING_KEYS, 'it is a string');
  if (spec.range) refuse(['scale', 'offset'], '"range" sets the scale and the offset');
}

/** One spelling for each value, so that a point is the same from whatever file it comes. */
function initialOf({ name, type, format, initial }: Written, entry: Entry): PointSpec['initial'] {
  if (initial === undefined) return undefined;
  if (format === 'string') return String(initial);
  const value = parseValue(initial);
  if (isDigital(type) && (value === 0 || value === 1)) return value === 1;
  if (isDigital(type) || value === undefined || isStateWord(initial)) {
    const expected = isDigital(type) ? 'ON or OFF' : 'a number';
    throw entry.get('initial').error(`"${name}" must start as ${expected}, not "${initial}"`);
  }
  if (!format?.endsWith('int64') || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (typeof initial === 'string' && /^(-?\d+|0x[\da-f]+)$/i.test(initial)) return String(BigInt(initial));
  throw entry
    .get('initial')
    .error(`the initial value of "${name}" has more digits than a number keeps; put it in quotes`);
}

/** Checks one item of `points:` by itself, and gives it the node's defaults. */
export function readPoint(entry: Entry, defaults: PointDefaults): Point {
  const written = entry.parse(pointSchema, 'the point');
  const { reference: _, ...keys } = written;
  const spec = {
    ...keys,
    ...placeOf(written, entry),
    unit_id: written.unit_id ?? defaults.unit_id,
    order: written.order ?? (isDigital(written.type) ? undefined : defaults.order),
    momentary: written.momentary || undefined,
    initial: initialOf(written, entry),
  };
  checkKeys(spec, entry);
  return {
    spec: Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined)) as PointSpec,
    entry,
  };
}
