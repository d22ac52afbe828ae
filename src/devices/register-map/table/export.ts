import { stringify } from 'csv-stringify/sync';
import { referenceOf } from '../../../io/reference.ts';
import { type PointSpec, pointSchema } from '../schema.ts';
import { protect } from './cells.ts';

const COLUMNS = Object.keys(pointSchema.shape) as (keyof PointSpec | 'reference')[];

function cellOf(point: PointSpec, column: (typeof COLUMNS)[number]): string {
  if (column === 'reference') return referenceOf(point.table, point.address);
  const value = point[column];
  if (Array.isArray(value)) return protect(value.join('..'));
  if (typeof value === 'boolean') return column === 'momentary' ? (value ? 'yes' : '') : value ? 'ON' : 'OFF';
  // A spreadsheet would round the digits of a long integer, and an empty text is not the same as none.
  if (typeof value === 'string') return /^(\d{16,})?$/.test(value) ? `'${value}` : protect(value);
  return String(value ?? '');
}

/** A CSV file that imports back as the same points. `more` are further columns, which an import passes over. */
export function exportPoints(
  points: readonly PointSpec[],
  more: Record<string, (point: PointSpec) => string> = {},
): string {
  const rows = points.map((point) => [
    ...COLUMNS.map((column) => cellOf(point, column)),
    ...Object.values(more).map((cell) => protect(cell(point))),
  ]);
  return stringify([[...COLUMNS, ...Object.keys(more)], ...rows]);
}
