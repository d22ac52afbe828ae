import { z } from 'zod';
import { nodeSchema } from '../devices/index.ts';
import { duration, identifier, oneOrMore, positiveDuration, text, word } from '../files/schemas.ts';
import { CHANNEL_TYPES } from '../io/channel.ts';
import { scenarioNetworkSchema } from '../network/index.ts';
import { blockSchema } from '../plant/blocks/index.ts';
import { datasetSchema } from '../plant/datasets/index.ts';
import { degradationSchema } from '../plant/degradation.ts';
import { plcSchema } from '../plc/settings.ts';
import { invariantSchema } from './checks/invariant.ts';
import { packmlSchema } from './checks/packml-monitor.ts';
import { rateLimitSchema } from './checks/rate-limit.ts';
import { literalSchema } from './literal.ts';
import { matrixSchema } from './matrix.ts';
import { oeeSchema } from './oee.ts';
import { stateSchema } from './states/read-states.ts';
import { stepSchema } from './steps/compiler.ts';
import { macroSchema } from './steps/macros.ts';
import { workUnitSchema } from './work-unit.ts';

const count = z.int().min(0);

export const aliasSchema = z.strictObject({
  type: z.enum([...CHANNEL_TYPES, 'plc']),
  node: z.string().optional().describe('Which node, on a bench of several'),
  module: count.optional().describe('The module, counted from 0 among those of this type'),
  channel: count.optional().describe('From 0: on the module, or without "module" across the whole node'),
  code: z.string().optional().describe('An I/O code such as DI0.1 or DO1.0.fault, or a name from the node file'),
  at: z.string().optional().describe('For type plc: an address in the memory of the PLC, such as %QW17'),
  external: z
    .strictObject({ table: z.enum(['coil', 'discrete', 'input', 'holding']), address: word })
    .optional()
    .describe("For type plc: where a real PLC's Modbus server shows it, unless it has OpenPLC's map"),
  bit: z.int().min(0).max(15).optional().describe('One bit of a word, as a digital signal'),
  scale: z.number().optional().describe('engineering = counts x scale + offset'),
  offset: z.number().optional(),
  range: z
    .tuple([z.number(), z.number()])
    .optional()
    .describe("The engineering values at the ends of the module's range"),
  signed: z.boolean().optional(),
  wrap: z.boolean().optional().describe('Roll over instead of saturating, as a counter does'),
  momentary: z.boolean().optional().describe('A command that counts even if it is over before the next tick'),
  initial: literalSchema.optional().describe('In place before the first scan or request'),
  unit: text.optional(),
  description: text.optional(),
});
export type AliasOptions = z.output<typeof aliasSchema>;

/** With `inDetail`, the whole format, for editors. Without, the outline: each part is validated by its reader. */
function fileSchema(inDetail: boolean) {
  const part = (schema: z.ZodType): z.ZodType => (inDetail ? schema : z.unknown());
  const named = <Part extends z.ZodType>(schema: Part) => z.record(identifier, schema).nullish();
  const steps = z.array(part(stepSchema));
  const node = z.union([z.string(), inDetail ? nodeSchema : z.record(z.string(), z.unknown())]);
  return z.strictObject({
    name: text.optional(),
    description: text.optional(),
    include: oneOrMore(z.string()).optional().describe('Files whose keys are merged into this one'),
    mode: z.enum(['scripted', 'continuous']).default('scripted'),
    until: positiveDuration.optional().describe('The run ends at this time'),
    seed: z.int().optional(),
    matrix: part(matrixSchema).optional(),
    timing: z.strictObject({ tick: positiveDuration.optional(), link_timeout: positiveDuration.optional() }).optional(),
    link_timeout: positiveDuration
      .optional()
      .describe('A PLC that is silent for longer proves nothing; 2s unless given'),
    node: node.optional().describe('A node file, or the same keys inline'),
    nodes: named(node),
    plc: part(z.union([z.enum(['none', 'external']), plcSchema])).optional(),
    network: part(scenarioNetworkSchema).optional(),
    inputs: named(aliasSchema),
    outputs: named(aliasSchema),
    variables: named(literalSchema).describe('Signals of the plant alone, with their initial values'),
    plugins: oneOrMore(z.string()).nullish(),
    plant: named(part(blockSchema)),
    datasets: named(part(datasetSchema)),
    degradation: named(degradationSchema(steps)),
    invariants: z.array(part(invariantSchema)).nullish(),
    rate_limits: z.array(part(rateLimitSchema)).nullish(),
    packml: oneOrMore(part(packmlSchema)).nullish().describe('State signals that must follow the PackML model'),
    oee: part(oeeSchema).optional(),
    work_unit: part(workUnitSchema).optional(),
    macros: named(macroSchema(steps)),
    setup: steps.nullish().describe('Brings the PLC to a known state; a failure here is ERROR'),
    states: z.record(z.string(), stateSchema(inDetail ? steps : oneOrMore(z.unknown()))).nullish(),
    sequence: steps.nullish(),
    report: z
      .strictObject({ snapshot_every: duration.optional(), aggregate: z.literal('episodes').optional() })
      .optional(),
  });
}

export const outlineSchema = fileSchema(false);
export const scenarioSchema = (): z.ZodType => fileSchema(true);
