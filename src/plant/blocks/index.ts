import { z } from 'zod';
import type { Entry } from '../../files/entry.ts';
import { compileStages } from './compile.ts';
import { type BlockContext, type NameContext, nameContext } from './expression/names.ts';
import { type Block, orderStages } from './order.ts';
import { delay } from './types/delay.ts';
import { integrator } from './types/integrator.ts';
import { heater, lag } from './types/lag.ts';
import { expression, latch } from './types/logic.ts';
import { lookup } from './types/lookup.ts';
import { motor } from './types/motor.ts';
import { pump } from './types/pump.ts';
import { tank } from './types/tank.ts';
import { valve } from './types/valve.ts';
import { Wiring } from './wiring.ts';

export type { BlockContext };

const TYPES = [expression, delay, lag, integrator, lookup, latch, motor, valve, pump, tank, heater];

export const blockSchema = z.union(TYPES.map(({ schema }) => schema));

const typeOnly = z.looseObject({ type: z.enum(TYPES.map(({ name }) => name)) });

/** Loads a map of named blocks. The steps that it returns are to be called in order, once a tick. */
export function loadBlocks(entry: Entry, context: BlockContext): (() => void)[] {
  entry.parse(z.record(z.string(), z.unknown()).nullish(), 'plant');
  const names = nameContext(context);
  const blocks = [...entry.fields].map(([name, block]) => loadBlock(name, block, names));
  return compileStages(orderStages(blocks), context.clock);
}

function loadBlock(name: string, entry: Entry, context: NameContext): Block {
  const wiring = new Wiring(name, entry, context);
  const { type } = entry.parse(typeOnly, wiring.title);
  const stages = TYPES.find((each) => each.name === type)!.load(wiring);
  if (wiring.hasOutputs) return { name, at: entry.at, stages };
  const keys = stages.flatMap(({ outputs }) => outputs.map(({ title }) => title.split(' ')[0]));
  throw entry.error(`${wiring.title} drives nothing; give it one of ${keys.join(', ')}`);
}
