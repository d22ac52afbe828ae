import { z } from 'zod';
import type { Fault } from '../../core/commands.ts';
import { FAULT_TYPES, KINDS } from './fault-kinds.ts';

export interface FaultField {
  readonly name: string;
  /** A `duration` is text such as `200ms`, and a `value` is ON, OFF or a number. */
  readonly kind: 'node' | 'signal' | 'number' | 'duration' | 'choice' | 'value';
  readonly required: boolean;
  readonly description: string;
  readonly choices?: readonly (string | number)[] | undefined;
  readonly default?: unknown;
}

export interface FaultKind {
  readonly type: Fault['type'];
  readonly group: 'node' | 'wire' | 'sensor';
  readonly summary: string;
  readonly fields: readonly FaultField[];
}

const FIELD_KINDS: Readonly<Record<string, FaultField['kind']>> = {
  ...{ node: 'node', signal: 'signal', value: 'value' },
  ...{ time: 'duration', per: 'duration', gap: 'duration', for: 'duration' },
};

/** Every kind of fault and its fields, for forms and help. */
export function faultKinds(): FaultKind[] {
  return FAULT_TYPES.map((type) => {
    const { group, summary, shape } = KINDS[type];
    const { properties = {}, required = [] } = z.toJSONSchema(z.object(shape), { io: 'input' });
    const fields = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(
      ([name, field]): FaultField => ({
        name,
        kind: FIELD_KINDS[name] ?? (field.enum ? 'choice' : 'number'),
        required: required.includes(name),
        description: field.description ?? '',
        choices: field.enum as FaultField['choices'],
        default: field.default,
      }),
    );
    return { type, group, summary, fields };
  });
}
