import { parseValue, Signal, type SignalRole, type SignalTable } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { type ChannelType, isDigital, isInput } from '../../io/channel.ts';
import { plainFormat } from '../../io/number-format.ts';
import type { Scenario } from '../../scenario/load.ts';
import type { AliasOptions } from '../../scenario/schema.ts';
import type { Controller } from '../controller.ts';
import type { Rack } from '../rack.ts';
import { channelOf } from './addressing.ts';
import { MemoryPoint } from './plc-points.ts';
import type { Point } from './point.ts';
import { aliasScaling, SCALING_KEYS, type Scalable } from './scaling.ts';
import type { Wiring } from './wiring.ts';

interface Parts {
  readonly rack: Rack;
  readonly signals: SignalTable;
  readonly wiring: Wiring;
  readonly controller: Controller;
}

interface Alias {
  readonly name: string;
  readonly side: 'inputs' | 'outputs';
  readonly options: AliasOptions;
  readonly entry: Entry;
}

function refuseKeys({ entry }: Alias, keys: readonly string[], because: string): void {
  const key = keys.find((each) => entry.fields.has(each));
  if (key) throw entry.get(key).error(`"${key}" does not apply here: ${because}`);
}

/** The alias's signal, and its scaling if it is analog. */
function declare(
  alias: Alias,
  role: SignalRole,
  isBit: boolean,
  place: Scalable & { unit?: string | undefined },
  signals: SignalTable,
) {
  const { name, options, entry } = alias;
  if (isBit) refuseKeys(alias, ['bit'], `"${name}" is a bit already`);
  const digital = isBit || options.bit !== undefined;
  if (digital) refuseKeys(alias, SCALING_KEYS, `"${name}" is digital`);
  const isScaled = (options.bit ?? options.scale ?? options.offset) !== undefined;
  const signal = signals.declare(
    new Signal({ name, role, digital, unit: options.unit ?? (isScaled ? undefined : place.unit) }),
    entry.at,
  );
  return { signal, scaling: digital ? undefined : aliasScaling(place, options, entry) };
}

function joinChannel(alias: Alias, type: ChannelType, { rack, signals, wiring }: Parts): Point {
  const { name, side, options, entry } = alias;
  refuseKeys(alias, ['at', 'external'], 'it is for an alias of type plc');
  if (isInput(type) !== (side === 'inputs')) {
    const right = isInput(type) ? 'inputs' : 'outputs';
    throw entry.error(`"${name}" is of type ${type}, so it belongs under "${right}", not "${side}"`);
  }
  const node = rack.node(options.node, entry.at);
  const whole = channelOf({ ...options, type }, entry, node, wiring.finderOf(node));
  if (whole.computed)
    throw entry.error(`${whole.code} is set by the module itself, so it takes no alias; use its code`);
  if (whole.encoding) refuseKeys(alias, ['bit'], `${whole.code} is no plain word`);
  if (isInput(type) || (type === 'ao' && options.bit === undefined))
    refuseKeys(alias, ['momentary'], `"${name}" is no digital output`);
  const { signal, scaling } = declare(alias, isInput(type) ? 'input' : 'output', isDigital(type), whole, signals);
  const channel = options.bit === undefined ? whole : { ...whole, mask: 1 << options.bit };
  return wiring.joinChannel(signal, node, channel, scaling, { at: entry.at, momentary: options.momentary });
}

function joinMemory(alias: Alias, { signals, wiring, controller }: Parts): Point {
  const { side, options, entry } = alias;
  refuseKeys(alias, ['node', 'module', 'channel', 'code'], 'an alias of type plc has an address, "at"');
  refuseKeys(alias, ['momentary'], "it is for a node's outputs");
  const { cell, isBit } = controller.memoryCell(options, entry, side === 'inputs');
  const { signal, scaling } = declare(
    alias,
    side === 'inputs' ? 'plc' : 'output',
    isBit,
    { format: plainFormat(true) },
    signals,
  );
  const mask = options.bit === undefined ? 0xffff : 1 << options.bit;
  const point = new MemoryPoint(signal, cell, mask, scaling, side === 'outputs' ? wiring.changeLog(signal) : undefined);
  wiring.joinPlc(point);
  return point;
}

function readValue(entry: Entry, name: string): number {
  const value = parseValue(entry.content);
  if (value === undefined) throw entry.error(`"${name}" must start as ON, OFF or a number, not "${entry.content}"`);
  return value;
}

function setInitial({ name, entry }: Alias, point: Point): void {
  const initial = entry.get('initial');
  if (!initial.exists) return;
  const value = readValue(initial, name);
  const refusal = point.refusal(value);
  if (refusal) throw initial.error(`"${name}" cannot be ${initial.content}: ${refusal}`);
  if (point.set) point.set(value);
  else point.signal.value = value;
}

/** Declares a scenario's inputs, outputs and variables. */
export function declareSignals({ outline, root }: Scenario, parts: Parts): void {
  for (const side of ['inputs', 'outputs'] as const) {
    for (const [name, entry] of root.get(side).fields) {
      const alias = { name, side, options: outline[side]![name]!, entry };
      if (side === 'outputs') refuseKeys(alias, ['initial'], 'only the PLC sets an output');
      const { type } = alias.options;
      setInitial(alias, type === 'plc' ? joinMemory(alias, parts) : joinChannel(alias, type, parts));
    }
  }
  for (const [name, entry] of root.get('variables').fields) {
    const signal = parts.signals.declare(new Signal({ name, role: 'variable', digital: false }), entry.at);
    signal.value = readValue(entry, name);
  }
}
