import { Signal } from '../core/signals.ts';
import type { OeeMeter } from '../scenario/oee.ts';
import { STATES } from '../scenario/packml.ts';
import { type CommandTag, LEVELS, type StatusKey, type WorkUnit } from '../scenario/work-unit.ts';
import type { ModelNode, NodeSpec, ValueType } from './protocol.ts';

const UNIT = 'WorkUnit';
const STATE_NAMES = Object.fromEntries(['Undefined', ...STATES].entries());

const COMMAND_TYPES: Readonly<Record<CommandTag, ValueType>> = {
  CntrlCmd: 'Int32',
  CmdChangeRequest: 'Boolean',
  UnitMode: 'Int32',
  UnitModeChangeRequest: 'Boolean',
  MachSpeed: 'Float',
};

interface Surroundings {
  readonly meter: OeeMeter | undefined;
  readonly takesCommands: boolean;
  readerOf(signal: Signal): () => number;
}

/** Its path below the work unit, its type, what reads it if the scenario gives that, and any further traits. */
type Tag = readonly [path: string, type: ValueType, read: (() => number) | undefined, traits?: Partial<NodeSpec>];

function statusTags({ status, recipes }: WorkUnit, { meter, readerOf }: Surroundings): Tag[] {
  const given = (key: StatusKey) => {
    const source = status.get(key);
    return source instanceof Signal ? readerOf(source) : source && (() => source.value);
  };
  const measured = (key: Exclude<keyof OeeMeter, 'result' | 'start' | 'watch' | 'close'>) =>
    meter && (() => meter[key]);
  const percent = { unit: '%' };
  return [
    ['MachineState', 'Int32', given('state')],
    ['MachineStateName', 'String', given('state'), { texts: STATE_NAMES }],
    ['UnitMode', 'Int32', given('mode')],
    ['StopReason', 'Int32', given('stop_reason')],
    ['GoodCount', 'Int32', measured('good')],
    ['ScrapCount', 'Int32', measured('scrap')],
    ['TotalCount', 'Int32', measured('total')],
    ['Availability', 'Double', measured('availability'), percent],
    ['Performance', 'Double', measured('performance'), percent],
    ['Quality', 'Double', measured('quality'), percent],
    ['OEE', 'Double', measured('oee'), percent],
    ['CycleTime', 'Double', measured('cycleTime'), { unit: 's', description: '-1 before the first product' }],
    ['Recipe', 'String', given('recipe'), { texts: recipes }],
    ['ActiveAlarmCount', 'Int32', given('alarm_count')],
    ['PackTags.Status.StateCurrent', 'Int32', given('state')],
    ['PackTags.Status.UnitModeCurrent', 'Int32', given('mode')],
    ['PackTags.Status.MachSpeed', 'Float', given('speed_setpoint')],
    ['PackTags.Status.CurMachSpeed', 'Float', given('speed')],
    ['PackTags.Status.EquipmentInterlock.Blocked', 'Boolean', given('blocked')],
    ['PackTags.Status.EquipmentInterlock.Starved', 'Boolean', given('starved')],
    ['PackTags.Admin.ProdProcessedCount.Count', 'Int32', measured('total')],
    ['PackTags.Admin.ProdDefectiveCount.Count', 'Int32', measured('scrap')],
    ['PackTags.Admin.StopReason.ID', 'Int32', given('stop_reason')],
  ];
}

/** The ISA-95 path and what hangs on its end. Only the work unit has variables: a site has no machine state. */
export function workUnitNodes(unit: WorkUnit, surroundings: Surroundings): ModelNode[] {
  const nodes = new Map<string, ModelNode>();
  const add = (node: ModelNode) => nodes.set(node.spec.id, node);
  /** Adds the objects on the way to a tag, and gives the tag's own place. */
  const placeOf = (path: string) => {
    let place = { id: UNIT, parent: '', name: '' };
    for (const name of path.split('.')) {
      if (!nodes.has(place.id)) add({ spec: place });
      place = { id: `${place.id}.${name}`, parent: place.id, name };
    }
    return place;
  };

  const ids = LEVELS.map((level) => level.replace(' ', ''));
  for (const [index, name] of unit.path.entries()) {
    add({ spec: { id: ids[index]!, parent: ids[index - 1], name, description: `${LEVELS[index]} (IEC 62264-1)` } });
  }
  for (const name of unit.equipmentModules) {
    add({ spec: { id: `EquipmentModule.${name}`, parent: UNIT, name, description: 'Equipment Module (ISA-88)' } });
  }
  for (const [path, type, read, traits] of statusTags(unit, surroundings)) {
    if (read) add({ spec: { ...placeOf(path), type, ...traits }, read });
  }
  for (const [tag, target] of unit.commands) {
    const { takesCommands: writable, readerOf } = surroundings;
    const spec = { ...placeOf(`PackTags.Command.${tag}`), type: COMMAND_TYPES[tag], writable };
    add({ spec, read: readerOf(target), ...(writable && { target }) });
  }
  return [...nodes.values()];
}
