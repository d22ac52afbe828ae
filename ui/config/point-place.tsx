import { useState } from 'preact/hooks';
import { parseReference, referenceOf } from '../../src/io/reference.ts';
import type { Table } from '../../src/io/transaction.ts';
import type { PointRow } from '../../src/web/api.ts';
import { parseNumber } from '../format.ts';
import { Field, type Typed } from '../parts/form.tsx';

const TABLES: Table[] = ['holding', 'input', 'coil', 'discrete'];
const SHORTEST_REFERENCE = 5;

export function manualOf(table: unknown, address: unknown): string {
  const wire = address === '' ? Number.NaN : Number(address);
  return Number.isInteger(wire) && wire >= 0 ? referenceOf(table as Table, wire) : '';
}

/** With the manual's number too, so that the bench refuses one that says something else. */
export const typedPlace = (typed: Typed) => ({
  table: typed('table'),
  address: parseNumber(typed('address')),
  reference: typed('reference').trim() || undefined,
});

/** A point's address in both numberings. Typing either one fills in the other. */
export function PlaceFields({ point }: { point: PointRow }) {
  const fromWire = (table: unknown, address: unknown) => ({
    table: String(table),
    address: String(address),
    reference: manualOf(table, address),
  });
  const [place, setPlace] = useState(fromWire(point.table ?? TABLES[0], point.address ?? ''));
  const typeReference = (reference: string): void => {
    const found = reference.length >= SHORTEST_REFERENCE ? parseReference(reference) : undefined;
    setPlace({ ...(found ? fromWire(found.table, found.address) : place), reference });
  };
  return (
    <>
      <Field
        label="Table"
        name="table"
        choices={TABLES}
        value={place.table}
        onValue={(table) => setPlace(fromWire(table, place.address))}
      />
      <Field
        label="Wire address"
        name="address"
        hint="From 0"
        value={place.address}
        required
        onValue={(address) => setPlace(fromWire(place.table, address))}
      />
      <Field
        label="Manual address"
        name="reference"
        hint="From 1, such as 40101"
        value={place.reference}
        onValue={typeReference}
      />
    </>
  );
}
