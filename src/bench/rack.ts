import { Clock, DEFAULT_TICK, type Microseconds } from '../core/clock.ts';
import type { SourcePosition } from '../core/errors.ts';
import { type NodeDefinition, readNode } from '../devices/index.ts';
import { Entry } from '../files/entry.ts';
import { loadYaml } from '../files/yaml.ts';
import { CHANNEL_TYPES, isDigital } from '../io/channel.ts';
import { Door } from '../io/door.ts';
import { pickNode } from '../io/pick-node.ts';
import type { Scenario } from '../scenario/load.ts';

export interface RackNode {
  readonly name: string;
  readonly definition: NodeDefinition;
  readonly door: Door;
}

/** A node's file, loaded, and the name that the scenario gives it. */
export interface NodeEntry {
  readonly name: string | undefined;
  readonly entry: Entry;
}

const MOST_IMPLIED_MODULES = 64;

/** A scenario that names no node gets generic modules, enough for its aliases. */
function impliedNode({ outline, root }: Scenario): Entry[] {
  const aliases = Object.values({ ...outline.inputs, ...outline.outputs });
  const modules = CHANNEL_TYPES.flatMap((type) => {
    const width = isDigital(type) ? 16 : 2;
    const needed = aliases
      .filter((alias) => alias.type === type)
      .map(({ module, channel = 0 }) => (module ?? Math.floor(channel / width)) + 1);
    const length = Math.min(MOST_IMPLIED_MODULES, Math.max(0, ...needed));
    return Array.from({ length }, () => `${type.toUpperCase()}_${width}`);
  });
  return modules.length > 0 ? [Entry.of({ name: 'node', modules }, root.at)] : [];
}

/** `swap` is the file that `--node` names. */
export function nodeEntries(scenario: Scenario, swap: string | undefined): NodeEntry[] {
  const [one, several] = [scenario.root.get('node'), scenario.root.get('nodes')];
  const load = (entry: Entry) => (entry.isMap ? entry : loadYaml(entry.path, entry.at));
  if (one.exists && several.exists) throw several.error('give either "node" or "nodes"');
  if (several.fields.size > 1 && swap) throw several.error('--node swaps the one node of a scenario; this has several');
  if (several.fields.size > 0)
    return [...several.fields].map(([name, entry]) => ({ name, entry: swap ? loadYaml(swap) : load(entry) }));
  const entries = swap ? [loadYaml(swap)] : one.exists ? [load(one)] : impliedNode(scenario);
  return entries.map((entry) => ({ name: undefined, entry }));
}

/**
 * The nodes of a bench. On a real PLC they stay powered from one scenario to the next, so they count their own uptime,
 * advanced by the same tick as the scenario's clock.
 */
export class Rack {
  readonly nodes: readonly RackNode[];
  /** Equal for racks that are built alike. */
  readonly identity: string;
  private readonly uptime: Clock;

  /** With `earlier`, the nodes that it `keeps` stay powered: they take over its doors. */
  constructor(entries: readonly NodeEntry[], tick = DEFAULT_TICK, earlier?: { rack: Rack; keeps: readonly boolean[] }) {
    this.uptime = earlier?.rack.uptime ?? new Clock(tick);
    this.nodes = entries.map(({ name, entry }, index) => {
      const definition = readNode(entry);
      const kept = earlier?.keeps[index] ? earlier.rack.nodes[index] : undefined;
      return {
        name: name ?? definition.name,
        definition,
        door: kept?.door ?? new Door(this.uptime, (host) => definition.create(host)),
      };
    });
    const points = this.nodes.map(({ definition }) => definition.points);
    this.identity = JSON.stringify([entries.map(({ name, entry }) => [name, entry.value]), points]);
  }

  node(name: string | undefined, at: SourcePosition | undefined): RackNode {
    return pickNode(this.nodes, name, at);
  }

  advance(tick: Microseconds): void {
    const { nodes } = this;
    this.uptime.now += tick;
    for (let index = 0; index < nodes.length; index++) nodes[index]!.door.device.tick();
  }

  /** Lets go of a bench, and readies the nodes for the next. */
  detach(): void {
    for (const { door } of this.nodes) {
      door.removeAllListeners('outputsCleared').removeAllListeners('watchdog');
      door.observer = undefined;
      door.forces.releaseAll();
      door.forgetMaster(false);
      door.requests = door.refusals = 0;
    }
  }
}

export const loadRack = (files: readonly string[]): Rack =>
  new Rack(files.map((file) => ({ name: undefined, entry: loadYaml(file) })));
