import { z } from 'zod';
import type { Signal, SignalTable } from '../core/signals.ts';
import type { Entry } from '../files/entry.ts';
import { text } from '../files/schemas.ts';

/** The levels of IEC 62264-1, from the top. */
export const LEVELS = ['Enterprise', 'Site', 'Area', 'Work Center', 'Work Unit'] as const;

const name = text.refine((written) => written.trim() !== '', { error: 'a name' });
const source = z.union([z.string(), z.number()], { error: 'the name of a signal, or a number' }).optional();
const target = z.string().optional();

export const workUnitSchema = z.strictObject({
  path: z.array(name).describe('The enterprise, site, area, work center and work unit'),
  equipment_modules: z.array(name).optional(),
  state: source.describe('The PackML state; the signal of the first packml monitor, unless given'),
  mode: source.describe('The unit mode; 1, production, unless given'),
  stop_reason: source,
  alarm_count: source,
  recipe: source.describe('The number of the recipe'),
  recipes: z.record(z.string().regex(/^\d+$/), text).optional().describe('The names of recipes, by number'),
  speed_setpoint: source,
  speed: source,
  blocked: source,
  starved: source,
  commands: z
    .strictObject({
      CntrlCmd: target,
      CmdChangeRequest: target,
      UnitMode: target,
      UnitModeChangeRequest: target,
      MachSpeed: target,
    })
    .optional()
    .describe('The PackTags that a client may write, and the signal that each sets'),
});

type Written = z.output<typeof workUnitSchema>;
export type StatusKey = Exclude<keyof Written, 'path' | 'equipment_modules' | 'recipes' | 'commands'>;
export type CommandTag = keyof NonNullable<Written['commands']>;

/** Where a machine sits in its plant, and the signals that say how it is doing. */
export interface WorkUnit {
  readonly path: readonly string[];
  readonly equipmentModules: readonly string[];
  readonly recipes: Readonly<Record<string, string>>;
  readonly status: ReadonlyMap<StatusKey, { readonly value: number }>;
  readonly commands: ReadonlyMap<CommandTag, Signal>;
}

const PRODUCTION_MODE = 1;

export function readWorkUnit(scenario: Entry, signals: SignalTable): WorkUnit | undefined {
  const entry = scenario.get('work_unit');
  if (!entry.exists) return undefined;
  const {
    path,
    equipment_modules = [],
    recipes = {},
    commands: _,
    ...sources
  } = entry.parse(workUnitSchema, 'work_unit');
  if (path.length !== LEVELS.length) {
    throw entry.get('path').error(`"path" takes five names, not ${path.length}: ${LEVELS.join(', ').toLowerCase()}`);
  }
  const repeated = equipment_modules.find((each, index) => equipment_modules.indexOf(each) < index);
  if (repeated) throw entry.get('equipment_modules').error(`two equipment modules are named "${repeated}"`);

  const signalAt = ({ content, at }: Entry) => signals.get(String(content), at);
  const status = new Map<StatusKey, { value: number }>([['mode', { value: PRODUCTION_MODE }]]);
  const monitored = scenario.get('packml').items[0]?.get('state');
  if (monitored) status.set('state', signalAt(monitored));
  for (const [key, value] of Object.entries(sources)) {
    status.set(key as StatusKey, typeof value === 'number' ? { value } : signalAt(entry.get(key)));
  }

  const commands = [...entry.get('commands').fields].map(([tag, written]) => {
    const signal = signalAt(written);
    signal.refuseUnlessSettable(`Command.${tag}`, written.at);
    return [tag as CommandTag, signal] as const;
  });
  return { path, equipmentModules: equipment_modules, recipes, status, commands: new Map(commands) };
}
