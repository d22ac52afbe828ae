import { Entry } from '../../files/entry.ts';
import { readScenario, type Scenario } from '../../scenario/load.ts';
import { outlineSchema } from '../../scenario/schema.ts';
import type { LiveNode } from './live-node.ts';

/** The keys that make a test of a plant: they act, or they end the run. */
const TEST_KEYS = ['setup', 'sequence', 'states', 'until', 'datasets'];
const NAMING_KEYS = ['inputs', 'outputs', 'variables', 'timing'];

function reshaped(scenario: Scenario, root: Entry): Scenario {
  return { ...scenario, root, outline: root.parse(outlineSchema, 'a scenario') };
}

export const isTest = ({ root }: Scenario): boolean => TEST_KEYS.some((key) => root.get(key).items.length > 0);

/** A scenario's signals, PLC, plant and invariants, which can run for ever. */
export const plantOf = (scenario: Scenario): Scenario =>
  reshaped(
    scenario,
    scenario.root.filter((key) => !TEST_KEYS.includes(key)),
  );

/** Only the names and scales of its channels, and its variables. */
export function namesOf(scenario: Scenario): Scenario {
  const named = reshaped(
    scenario,
    scenario.root.filter((key) => NAMING_KEYS.includes(key)),
  );
  return withoutAliases(named, (_, alias) => alias.get('type').content === 'plc');
}

export function withoutAliases(scenario: Scenario, drops: (name: string, alias: Entry) => boolean): Scenario {
  const fields = new Map(scenario.root.fields);
  for (const side of ['inputs', 'outputs']) {
    const aliases = fields.get(side);
    if (aliases)
      fields.set(
        side,
        aliases.filter((name) => !drops(name, aliases.get(name))),
      );
  }
  return reshaped(scenario, new Entry(fields, scenario.root.at));
}

export const emptyScenario = (name: string, file: string): Scenario => readScenario(Entry.of({ name }, { file }));

/** The scenario on the nodes that are being served, in place of its own. */
export function onNodes(scenario: Scenario, nodes: readonly LiveNode[]): Scenario {
  const { at } = scenario.root;
  const fields = new Map(scenario.root.filter((key) => key !== 'node').fields);
  fields.set('nodes', new Entry(new Map(nodes.map(({ name, entry }) => [name, entry])), at));
  return { ...scenario, root: new Entry(fields, at) };
}
