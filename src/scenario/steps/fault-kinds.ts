import { z } from 'zod';
import { HOUR, MILLISECOND } from '../../core/clock.ts';
import type { Fault, FaultFilter } from '../../core/commands.ts';
import { suggest } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { positiveDuration, word } from '../../files/schemas.ts';
import { EXCEPTION_CODES } from '../../io/transaction.ts';
import { diagnosisSchema } from '../../plant/degradation.ts';
import { literalSchema, requireLiteral } from '../literal.ts';
import type { Rig } from '../rig.ts';

const DEFAULT_GAP = 50 * MILLISECOND;

const node = z.string().optional().describe('Which node, on a bench of several');
const signal = z.string().describe('An input');
const unit = z.int().min(0).max(255).optional().describe('Only requests to this unit');
const lasting = { for: positiveDuration.optional().describe('How long it lasts; until it is cleared unless given') };
const slot = z.int().min(0).describe("The module's place on the rail, from 0");

const scope = {
  node,
  unit,
  table: z.enum(['coil', 'discrete', 'input', 'holding']).optional().describe('Only requests for this table'),
  access: z.enum(['read', 'write']).optional().describe('Only reads, or only writes'),
  address: word.optional().describe('Only requests that touch this wire address'),
  count: z.int().min(1).max(0x10000).optional().describe('How many addresses from there; 1 unless given'),
  probability: z.number().gt(0).max(1).optional().describe('The share of requests that it strikes, up to 1'),
  ...lasting,
};

const ofNode = (summary: string, shape: z.ZodRawShape = {}) =>
  ({ group: 'node', summary, shape: { ...shape, node, ...lasting } }) as const;
const ofWire = (summary: string, shape: z.ZodRawShape = {}) =>
  ({ group: 'wire', summary, shape: { ...shape, ...scope } }) as const;
const ofSensor = (summary: string, shape: z.ZodRawShape = {}) =>
  ({ group: 'sensor', summary, shape: { signal, ...shape, ...lasting } }) as const;

export const KINDS = {
  kbus: ofNode('The local bus is broken: outputs go off, and process data is refused'),
  cable: ofNode('The cable is pulled: silence, with the connections left open'),
  refuse: ofNode('New connections are refused'),
  illegal_address: ofNode('Process data is refused as if its addresses did not exist'),
  watchdog: { group: 'node', summary: 'The watchdog expires now', shape: { node } },
  diagnosis: ofNode('A module reports a diagnosis', diagnosisSchema.omit({ node: true }).shape),
  led: ofNode('The error LED blinks a code', { code: word, argument: word.default(0) }),
  pull_module: ofNode('A PROFINET controller sees a module pulled, and plugged when this ends', { slot }),
  wrong_module: ofNode('A PROFINET controller finds another module than it expects', { slot }),
  offline: ofWire('Requests do not reach the device; a unit acts as if it were absent'),
  delay: ofWire('Replies come late', { time: positiveDuration.describe('How late') }),
  no_reply: ofWire('Requests get no reply', {
    lose: z.enum(['reply', 'request']).default('reply').describe('With reply, the device still carries it out'),
  }),
  exception: ofWire('Requests are refused with a Modbus exception', {
    code: z.literal(EXCEPTION_CODES).default(4).describe('The exception code'),
  }),
  corrupt: ofWire('Replies are damaged', {
    how: z.enum(['garbled', 'truncated']).default('garbled').describe('A wrong checksum or header, or a missing end'),
  }),
  split: ofWire('Replies come in two parts', {
    gap: positiveDuration.optional().describe('The pause between them; 50 ms unless given'),
  }),
  reset: ofWire('A request is answered by a reset of its connection'),
  stuck: ofSensor('The PLC sees one value', {
    value: literalSchema.optional().describe('Its present value unless given'),
  }),
  drift: ofSensor('The PLC sees a growing error', {
    rate: z.number().describe('How much it grows'),
    per: positiveDuration.optional().describe('An hour unless given'),
  }),
  noise: ofSensor('The PLC sees noise', { band: z.number().positive().describe('The largest error, either way') }),
  open_wire: ofSensor('The PLC sees what the module shows for a broken wire'),
} as const satisfies Record<Fault['type'], { group: string; summary: string; shape: z.ZodRawShape }>;

export const FAULT_TYPES = Object.keys(KINDS) as Fault['type'][];
const schemaOf = (type: Fault['type']) => z.strictObject({ type: z.literal(type), ...KINDS[type].shape });

export const faultSchema = z.union([z.enum(FAULT_TYPES), ...FAULT_TYPES.map(schemaOf)]);

export const filterSchema = z.union([
  z.enum([...FAULT_TYPES, 'all']),
  z.strictObject({ type: z.enum(FAULT_TYPES).optional(), node, unit, signal: signal.optional() }),
]);

export const filterOf = (which: z.output<typeof filterSchema>): FaultFilter =>
  typeof which === 'object' ? which : { type: which === 'all' ? undefined : which };

/** What a `fault:` step holds: `kbus`, or `{ type: delay, time: 200ms }`. */
export function readFault(written: Entry, rig: Rig): Fault {
  const entry = written.isMap ? written : Entry.of({ type: written }, written.at);
  const type = FAULT_TYPES.find((each) => each === entry.get('type').content);
  if (!type) {
    const name = String(entry.get('type').content ?? '');
    throw entry.get('type').error(`unknown fault "${name}"; ${suggest(name, FAULT_TYPES)}`);
  }
  const fault = entry.parse(schemaOf(type), `a ${type} fault`) as Fault;
  if (entry.get('count').exists && !entry.get('address').exists)
    throw entry.get('count').error('"count" needs "address"');
  if (fault.type === 'drift') return { ...fault, per: fault.per ?? HOUR };
  if (fault.type === 'split') return { ...fault, gap: fault.gap ?? DEFAULT_GAP };
  if (fault.type !== 'stuck' || fault.value === undefined) return fault;
  return { ...fault, value: requireLiteral(entry.get('value'), rig.signals.get(fault.signal, entry.at), rig) };
}

/** `readFault` for plain data, as the console and the web have it. `source` stands for the file in a message. */
export const parseFault = (written: unknown, rig: Rig, source = 'fault'): Fault =>
  readFault(Entry.of(written, { file: source }), rig);

/** The same for what a `clear_fault:` step holds. */
export const parseFaultFilter = (written: unknown, source = 'clear_fault'): FaultFilter =>
  filterOf(Entry.of(written, { file: source }).parse(filterSchema, 'the fault to clear'));
