import { z } from 'zod';
import { formatDuration } from '../../core/clock.ts';
import { duration, identifier } from '../../files/schemas.ts';

/** A duration that a register holds as a count of `unit`s. */
export const countOf = (unit: number, most: number) =>
  duration
    .refine((time) => time % unit === 0 && time <= most * unit, {
      error: `a multiple of ${formatDuration(unit)}, up to ${formatDuration(most * unit)}`,
    })
    .transform((time) => time / unit);

const article = z
  .union([z.string(), z.int()], { error: 'an article number such as 750-430' })
  .describe('An article such as 750-430, KL1408 or ADAM-4051, or a generic DI_8, DI_16, DO_8, DO_16, AI_2 or AO_2');

/** Settings made on the module itself. The catalogue says which article has which, and their values. */
const moduleOptions = {
  range: z.string().optional().describe('The signal range of a module that has several, such as 4-20mA or +-10V'),
  size: z.int().optional().describe("A spacer's bits, or the bytes of a module whose process data can be sized"),
  direction: z.string().optional().describe('Which image a spacer takes room in: inputs or outputs'),
  channels: z.int().optional().describe('The number of channels, on a module where it can be set'),
};

export type ModuleOption = keyof typeof moduleOptions;
export const MODULE_OPTIONS = Object.keys(moduleOptions) as ModuleOption[];

const bound = z.int().min(-65_534).max(65_535);
const displayRange = z.tuple([bound, bound]).refine(([low, high]) => low < high, { error: 'a rising pair' });

/** The keys of a module that mean the same on every device. */
export const moduleKeys = {
  article,
  names: z
    .array(identifier.nullable())
    .optional()
    .describe('Names for the channels in order, inputs first; ~ leaves one unnamed'),
  ranges: z
    .array(displayRange.nullable())
    .optional()
    .describe('For the analog channels in order, the counts at the ends of their bars; ~ keeps the default'),
  momentary: z
    .array(identifier)
    .optional()
    .describe('The names of those outputs that are commands: a pulse counts even if it is over before the next tick'),
};

const moduleSchema = z.strictObject({ ...moduleKeys, ...moduleOptions });

export const modulesSchema = z
  .array(z.union([z.string(), z.int(), moduleSchema]))
  .min(1)
  .describe('The modules on the rail, from the coupler outwards: each an article, or a map with an article');
