import { BYTE_ORDERS, VALUE_FORMATS } from '../../src/io/encoding.ts';
import type { PointRow } from '../../src/web/api.ts';
import { parseNumber, parseRange } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';
import { PlaceFields, typedPlace } from './point-place.tsx';

interface PointField {
  key: string;
  label: string;
  hint?: string;
  choices?: readonly (string | readonly [string, string])[];
  /** Text stays text without one. */
  read?(typed: string): unknown;
}

const TYPES = [
  ['ai', 'AI: master reads'],
  ['ao', 'AO: master writes'],
  ['di', 'DI: master reads'],
  ['do', 'DO: master writes'],
] as const;

const IDENTITY: PointField[] = [
  { key: 'name', label: 'Name' },
  { key: 'type', label: 'Type', choices: TYPES },
  { key: 'unit_id', label: 'Unit ID', read: parseNumber },
  { key: 'description', label: 'Description' },
];

const ENCODING: PointField[] = [
  { key: 'bit', label: 'Bit', hint: 'Of a register, 0 to 15', read: parseNumber },
  { key: 'format', label: 'Format', choices: [['', 'default'], ...VALUE_FORMATS] },
  { key: 'order', label: 'Byte order', choices: [['', 'default'], ...BYTE_ORDERS] },
  { key: 'length', label: 'Length', hint: 'Of a string, in registers', read: parseNumber },
  { key: 'unit', label: 'Engineering unit' },
  { key: 'scale', label: 'Scale', read: parseNumber },
  { key: 'offset', label: 'Offset', read: parseNumber },
  { key: 'range', label: 'Or range', hint: 'Such as 0 to 50', read: parseRange },
  { key: 'raw_range', label: 'Raw range', hint: 'Such as 0 to 27648', read: parseRange },
  { key: 'initial', label: 'Initial value' },
  {
    key: 'momentary',
    label: 'Momentary',
    choices: [
      ['', 'no'],
      ['true', 'yes'],
    ],
    read: Boolean,
  },
];

export const textOf = (value: unknown): string => (Array.isArray(value) ? value.join(' to ') : String(value ?? ''));

/** A field that was left alone keeps its exact value, as does any key that has no field. */
function edited(point: PointRow, typed: Typed): PointRow {
  const result: PointRow = { ...point, ...typedPlace(typed) };
  for (const { key, read } of [...IDENTITY, ...ENCODING]) {
    if (typed(key) === textOf(point[key])) continue;
    const text = typed(key).trim();
    if (text === '') delete result[key];
    // Otherwise it stays text, which the bench reads without losing digits of a 64-bit number.
    else if (key === 'initial' && typed('format') !== 'string' && text.includes(',')) result[key] = parseNumber(text);
    else result[key] = read ? read(text) : text;
  }
  return result;
}

interface PointDialogProps {
  point: PointRow;
  onSave(point: PointRow): Promise<unknown>;
  onClose(): void;
}

export function PointDialog({ point, onSave, onClose }: PointDialogProps) {
  const fieldFor = ({ key, label, hint, choices }: PointField) => (
    <Field
      key={key}
      name={key}
      label={label}
      hint={hint}
      choices={choices}
      value={textOf(point[key])}
      required={key === 'name'}
    />
  );
  return (
    <Dialog title={point.name ? `Point ${point.name}` : 'New point'} wide onClose={onClose}>
      <Form onSubmit={async (typed) => onSave(edited(point, typed)).then(onClose)}>
        {IDENTITY.map(fieldFor)}
        <PlaceFields point={point} />
        {ENCODING.map(fieldFor)}
        <div class="buttons">
          <Button kind="primary">Apply</Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </Form>
    </Dialog>
  );
}
