import { z } from 'zod';
import { identifier, positiveDuration, text, unitId, word } from '../../files/schemas.ts';
import { CHANNEL_TYPES } from '../../io/channel.ts';
import { BYTE_ORDERS, VALUE_FORMATS } from '../../io/encoding.ts';
import type { Table } from '../../io/transaction.ts';
import { TABLES } from '../mapped/memory-plan.ts';

export const FUNCTION_CODES = [1, 2, 3, 4, 5, 6, 15, 16, 22, 23] as const;

const ends = z
  .tuple([z.number(), z.number()])
  .refine(([one, other]) => one !== other, { error: 'two different numbers' });
const value = z.union([z.string(), z.number(), z.boolean()]);

export const pointSchema = z.strictObject({
  name: identifier.describe('What scenarios call it'),
  unit_id: unitId.optional().describe("The Modbus unit; by default the node's"),
  type: z.enum(CHANNEL_TYPES).describe('di and ai are driven by the field and read-only; a master writes do and ao'),
  table: z.enum(TABLES).optional().describe('By default that of the reference, or else the usual one for the type'),
  address: word.optional().describe("The wire's address, from 0"),
  reference: text.optional().describe("The manual's number, from 1, such as 40101"),
  bit: z.int().min(0).max(15).optional().describe('For a digital point in a register: which bit, from 0'),
  format: z.enum(VALUE_FORMATS).optional().describe('int16 by default'),
  length: z.int().min(1).max(123).optional().describe('For a string: its registers, of two bytes each'),
  order: z.enum(BYTE_ORDERS).optional().describe("The order of the bytes on the wire; by default the node's"),
  scale: z
    .number()
    .refine((scale) => scale !== 0, { error: 'other than 0' })
    .optional()
    .describe('engineering = raw x scale + offset'),
  offset: z.number().optional().describe('Added after the scale'),
  range: ends.optional().describe('The engineering values at the ends of raw_range'),
  raw_range: ends.optional().describe('The raw values at the ends of range; by default all that an integer holds'),
  unit: text.optional().describe('The engineering unit'),
  initial: value.optional().describe('In place before the first request: ON, OFF, an engineering value, or text'),
  momentary: z.boolean().optional().describe('A command that counts even if it is over before the next tick'),
  description: text.optional().describe('A note for people'),
});

/** A point with its place worked out. It is valid as an item of `points:`. */
export type PointSpec = Omit<z.output<typeof pointSchema>, 'reference' | 'table' | 'address'> & {
  table: Table;
  address: number;
};

export const registerMapKeys = {
  points: z
    .union([z.string(), z.array(pointSchema)])
    .describe('A list of points, or the path of a CSV, TSV or xlsx file that holds them'),
  unit_id: unitId.optional().describe('The unit of points that name none; 1 by default'),
  order: z.enum(BYTE_ORDERS).optional().describe('The byte order of points that name none; ABCD by default'),
  table: z
    .enum(['input', 'holding'])
    .optional()
    .describe('For a file of points that does not say: the table of its registers'),
  numbering: z
    .enum(['wire', 'manual'])
    .optional()
    .describe('For a file of points: whether its addresses count from 0, as on the wire, or from 1'),
  unmapped: z
    .enum(['refuse', 'zero', 'accept'])
    .optional()
    .describe('Addresses without a point: refused (the default), read as 0, or read and written like memory'),
  function_codes: z
    .array(z.literal(FUNCTION_CODES))
    .min(1)
    .optional()
    .describe('Those that the device serves; by default all'),
  on_timeout: z
    .strictObject({
      after: positiveDuration.describe('The silence towards a unit'),
      set: z.record(z.string(), value).describe('The values that its points then take'),
    })
    .optional()
    .describe('What the device does when its master goes quiet'),
};

export type RegisterMapKeys = z.output<z.ZodObject<typeof registerMapKeys>>;
export type PointDefaults = Pick<RegisterMapKeys, 'unit_id' | 'order' | 'table' | 'numbering'>;
