import { z } from 'zod';
import { MILLISECOND } from '../core/clock.ts';
import { oneOrMore, positiveDuration, unitId, word } from '../files/schemas.ts';

export const DEFAULT_TIMEOUT = 500 * MILLISECOND;

const node = z.string().optional().describe('Which node, on a bench of several');
const unit_id = unitId.optional().describe('On a node of several units; the first unless given');

export const plcSchema = z.strictObject({
  program: oneOrMore(z.string()).optional().describe('Structured Text files or folders; left out: a real PLC'),
  dialect: z
    .enum(['standard', 'openplc', 'codesys'])
    .optional()
    .describe('Whose arithmetic and conversions the program expects'),
  scan: positiveDuration.optional().describe('The interval of a program that sets none; the tick unless given'),
  io_base: z.int().min(0).max(1000).default(0).describe('100 puts the node at %IX100.0 and %IW100, as OpenPLC does'),
  bind: z.record(z.string(), z.string()).optional().describe('Ties variables without an address to signals'),
  init: z
    .array(z.strictObject({ node, unit_id, register: word, value: word }))
    .default([])
    .describe('Written to the device at start'),
  poll: z
    .array(
      z.strictObject({
        node,
        unit_id,
        register: word,
        count: z.int().min(1).max(125).default(1),
        into: z.string().describe('The first word of PLC memory, such as %MW10'),
        every: positiveDuration.optional().describe('Every scan unless given'),
      }),
    )
    .default([])
    .describe("The device's own registers, read into PLC memory"),
  timeout: positiveDuration.optional().describe('How long the PLC waits for a reply; 500ms unless given'),
  link_ok: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe('A BOOL that is TRUE while the exchanges with a node succeed; with several nodes, one for each'),
});
export type PlcSettings = z.output<typeof plcSchema>;
