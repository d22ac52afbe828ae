import { z } from 'zod';
import { formatDuration, MILLISECOND } from '../../core/clock.ts';
import { duration, identifier, word } from '../../files/schemas.ts';
import { LONGEST_RESPONSE_DELAY_MS, TIME_UNIT } from './settings.ts';

/** A duration that a register holds as a count of `unit`s. */
const countOf = (unit: number, most: number) =>
  duration
    .refine((time) => time % unit === 0 && time <= most * unit, {
      error: `a multiple of ${formatDuration(unit)}, up to ${formatDuration(most * unit)}`,
    })
    .transform((time) => time / unit);

const ascii = (longest: number) =>
  z
    .string()
    .max(longest)
    .regex(/^[ -~]*$/, { error: 'plain ASCII text' });

const article = z
  .union([z.string(), z.int()], { error: 'an article number such as 750-430' })
  .describe('An article number such as 750-430, or a generic DI_8, DI_16, DO_8, DO_16, AI_2 or AO_2');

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

const moduleSchema = z.strictObject({
  article,
  names: z
    .array(identifier.nullable())
    .optional()
    .describe('Names for the channels in order, inputs first; ~ leaves one unnamed'),
  ranges: z
    .array(displayRange.nullable())
    .optional()
    .describe('For the analog channels in order, the counts at the ends of their bars; ~ keeps the default'),
  ...moduleOptions,
});

export const wagoNodeKeys = {
  modules: z
    .array(z.union([z.string(), z.int(), moduleSchema]))
    .min(1)
    .describe('The modules on the rail, from the coupler outwards: each an article, or a map with an article'),
  watchdog: z
    .strictObject({
      type: z
        .enum(['standard', 'alternative'])
        .optional()
        .describe('standard waits to be started and to be reset; alternative starts and recovers with any request'),
      time: countOf(TIME_UNIT, 0xffff).optional().describe('The silence after which outputs go to 0; 10s by default'),
      close_on_timeout: z.boolean().optional().describe('Whether expiry also closes every connection'),
      masks: z.tuple([word, word]).optional().describe('The function codes that feed it: registers 0x1001 and 0x1002'),
    })
    .optional()
    .describe("The watchdog settings that the coupler's own web pages would have stored"),
  idle_timeout: countOf(TIME_UNIT, 0xffff)
    .optional()
    .describe('The silence after which a connection is closed; 60s by default, 0 for never'),
  response_delay: countOf(MILLISECOND, LONGEST_RESPONSE_DELAY_MS).optional().describe('How long each reply waits'),
  mac: z
    .string()
    .regex(/^[\dA-Fa-f]{2}([:-][\dA-Fa-f]{2}){5}$/, { error: 'six bytes such as 00:30:DE:00:00:01' })
    .optional()
    .describe('The MAC address in register 0x1031'),
  identity: z
    .strictObject({
      firmware_index: word.optional().describe('Register 0x2010'),
      series: word.optional().describe('Register 0x2011'),
      item: word.optional().describe('Register 0x2012, and the first word of 0x2030'),
      firmware_major: word.optional().describe('Register 0x2013'),
      firmware_minor: word.optional().describe('Register 0x2014'),
      description: ascii(32).optional().describe('The text at 0x2020'),
      build_time: ascii(16).optional().describe('The text at 0x2021'),
      build_date: ascii(16).optional().describe('The text at 0x2022'),
      loader: ascii(64).optional().describe('The text at 0x2023'),
    })
    .optional()
    .describe('What the coupler says about itself, for programs that check'),
};

export type WagoNodeKeys = z.output<z.ZodObject<typeof wagoNodeKeys>>;
