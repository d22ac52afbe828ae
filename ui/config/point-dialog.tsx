import { useState } from 'preact/hooks';
import type { PointRow } from '../../src/web/api.ts';
import { parseNumber, parseRange } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';

interface PointField {
  key: string;
  label: string;
  hint?: string;
  choices?: readonly (string | readonly [string, string])[];
  /** Text stays text without one. */
  read?(typed: string): unknown;
}

const FORMATS = ['int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64', 'float32', 'float64', 'string'];
const TYPES = [
  ['ai', 'ai: number, to the master'],
  ['ao', 'ao: number, from the master'],
  ['di', 'di: bit, to the master'],
  ['do', 'do: bit, from the master'],
] as const;

const FIELDS: PointField[] = [
  { key: 'name', label: 'Name' },
  { key: 'type', label: 'Type', choices: TYPES },
  { key: 'unit_id', label: 'Unit ID', read: parseNumber },
  { key: 'description', label: 'Description' },
  { key: 'table', label: 'Table', choices: ['holding', 'input', 'coil', 'discrete'] },
  { key: 'address', label: 'Wire address', hint: 'From 0', read: parseNumber },
  { key: 'reference', label: 'Or manual address', hint: 'Such as 40101' },
  { key: 'bit', label: 'Bit', hint: 'Of a register, 0 to 15', read: parseNumber },
  { key: 'format', label: 'Format', choices: [['', 'default'], ...FORMATS] },
  { key: 'order', label: 'Byte order', choices: [['', 'default'], 'ABCD', 'CDAB', 'BADC', 'DCBA'] },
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
  const result = { ...point };
  for (const { key, read } of FIELDS) {
    if (typed(key) === textOf(point[key])) continue;
    const text = typed(key).trim();
    if (text === '') delete result[key];
    else if (key === 'initial' && typed('format') !== 'string' && /\d/.test(text)) result[key] = parseNumber(text);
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
  const [title] = useState(point.name ? `Point ${point.name}` : 'New point');
  return (
    <Dialog title={title} wide onClose={onClose}>
      <Form onSubmit={async (typed) => onSave(edited(point, typed)).then(onClose)}>
        {FIELDS.map(({ key, label, hint, choices }) => (
          <Field
            key={key}
            name={key}
            label={label}
            hint={hint}
            choices={choices}
            value={textOf(point[key])}
            required={key === 'name'}
          />
        ))}
        <div class="buttons">
          <Button kind="primary">Apply</Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </Form>
    </Dialog>
  );
}
