import { z } from 'zod';
import type { Command } from '../../core/commands.ts';
import type { Entry } from '../../files/entry.ts';
import { duration, text } from '../../files/schemas.ts';
import { diagnosisSchema } from '../../plant/degradation.ts';
import { faultSchema, filterOf, filterSchema, readFault } from './fault-kinds.ts';
import { type Action, type StepContext, type StepKind, stepKind } from './step.ts';
import { waitFor } from './track.ts';

const node = z.string().optional().describe('Which node, on a bench of several');

const carryOut = (command: Command, { at }: Entry, { rig }: StepContext): Action => ({
  start: rig.prepare(command, at),
});

export const BENCH_STEPS: Readonly<Record<string, StepKind>> = {
  wait: stepKind({ wait: duration }, ({ wait }, _, { rig }) => waitFor(wait, rig.clock)),

  log: stepKind({ log: text.describe('A note for the event log') }, ({ log }, _, { rig }) => ({
    start: () => rig.events.emit({ type: 'log', message: log }),
  })),

  fault: {
    shape: { fault: faultSchema },
    validatesItself: true,
    compile: (_, entry, context) =>
      carryOut({ type: 'fault', fault: readFault(entry.get('fault'), context.rig) }, entry, context),
  },

  clear_fault: stepKind({ clear_fault: filterSchema }, (step, entry, context) =>
    carryOut({ type: 'clearFault', filter: filterOf(step.clear_fault) }, entry, context),
  ),

  inject_diagnosis: stepKind({ inject_diagnosis: diagnosisSchema }, (step, entry, context) =>
    carryOut({ type: 'fault', fault: { type: 'diagnosis', ...step.inject_diagnosis } }, entry, context),
  ),

  clear_diagnosis: stepKind(
    { clear_diagnosis: z.union([z.literal(true), z.null(), z.strictObject({ node })]) },
    ({ clear_diagnosis: which }, entry, context) =>
      carryOut({ type: 'clearFault', filter: { type: 'diagnosis', ...(which !== true && which) } }, entry, context),
  ),

  maintenance_reset: stepKind(
    { maintenance_reset: z.union([z.literal(true), z.string()]).describe('One degraded parameter, or true for all') },
    ({ maintenance_reset: which }, entry, context) =>
      carryOut({ type: 'maintenanceReset', parameter: which === true ? undefined : which }, entry, context),
  ),

  restart: stepKind(
    { restart: z.enum(['warm', 'cold']).describe('Restarts the built-in PLC; warm keeps RETAIN variables') },
    ({ restart }, entry, context) => carryOut({ type: 'restartPlc', kind: restart }, entry, context),
  ),
};
