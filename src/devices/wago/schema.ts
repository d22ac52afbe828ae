import { z } from 'zod';
import { MILLISECOND } from '../../core/clock.ts';
import { word } from '../../files/schemas.ts';
import { countOf, modulesSchema } from '../modules/schema.ts';
import { LONGEST_RESPONSE_DELAY_MS, TIME_UNIT } from './settings.ts';

const ascii = (longest: number) =>
  z
    .string()
    .max(longest)
    .regex(/^[ -~]*$/, { error: 'plain ASCII text' });

export const wagoNodeKeys = {
  modules: modulesSchema,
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
