import { relative, resolve } from 'node:path';
import { Document, isCollection, type YAMLMap } from 'yaml';
import type { Signal } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import type { LiveBench } from '../live/index.ts';
import { pointsOf } from '../live/transfer.ts';
import { InputPoint } from '../points/input-point.ts';
import { type TimedStep, written } from './expectations.ts';
import { literal } from './hand-steps.ts';

/** What makes the plant. Its checks stay behind: one that the recording never set off would be NOT RUN. */
const PLANT_KEYS = ['timing', 'link_timeout', 'inputs', 'outputs', 'variables', 'plant', 'degradation'];

type Plain = Record<string, unknown>;

/** The keys that build a live bench as it is now, with paths from its project's folder. */
export function benchKeys(live: LiveBench): Plain {
  const { bench, options, project } = live;
  const { root } = bench.scenario;
  const inProject = (path: string) => relative(project, resolve(path)).replaceAll('\\', '/') || '.';
  const pathsIn = (list: Entry) => list.items.map(({ path }) => path);

  const nodes = live.nodes.all.map((node) => {
    if (node.source.text !== undefined && !node.edits) return [node.name, inProject(node.file)];
    const points = pointsOf(live.nodes.of(node));
    return [node.name, { ...node.document, ...(points && { points }) }];
  });
  const [only, second] = bench.rack.nodes;
  const program = options.program?.length ? options.program : pathsIn(root.get('plc').get('program'));
  const settings = root.get('plc').filter((key) => key !== 'program').value as Plain;
  const network = root.get('network');
  const plugins = [...pathsIn(root.get('plugins')), ...(options.env === undefined ? [] : [options.env])];
  return {
    ...(!second && only!.name === only!.definition.name
      ? { node: nodes[0]![1] }
      : { nodes: Object.fromEntries(nodes) }),
    plc: bench.controller === 'builtin' ? { program: program.map(inProject), ...settings } : bench.controller,
    ...(bench.seed !== 0 && { seed: bench.seed }),
    ...(root.filter((key) => PLANT_KEYS.includes(key) || (key === 'macros' && root.fields.has('degradation')))
      .value as Plain),
    ...(network.exists && { network: network.isMap ? network.value : inProject(network.path) }),
    ...(plugins.length > 0 && { plugins: plugins.map(inProject) }),
  };
}

/** Gives an input or a variable the value that it is to have before the PLC's first scan. */
export function setInitial(keys: Plain, signal: Signal, live: LiveBench): boolean {
  const { name, role, value } = signal;
  const initial = literal(signal, value);
  if (role === 'variable') {
    keys.variables = { ...(keys.variables as Plain), [name]: initial };
    return true;
  }
  const point = live.bench.wiring.pointOf(signal);
  if (!(point instanceof InputPoint)) return false;
  const inputs = (keys.inputs ?? {}) as Record<string, Plain>;
  const { type, code } = point.channel;
  // Only an alias takes an initial value.
  const alias = Object.hasOwn(inputs, name)
    ? { [name]: { ...inputs[name], initial } }
    : { [`${name.replace(/\W/g, '_')}_`]: { type, node: live.panel.channels.of(point)?.node.name, code, initial } };
  keys.inputs = { ...inputs, ...alias };
  return true;
}

export function scenarioText(keys: Plain, steps: readonly TimedStep[], remarks: readonly string[]): string {
  const sequence = steps.toSorted((a, b) => a.time - b.time).map(({ time, step }) => ({ at: written(time), ...step }));
  const document = new Document({ ...keys, sequence }, { aliasDuplicateObjects: false });
  document.commentBefore = remarks.map((remark) => ` ${remark.replace(/\p{Cc}|[\u2028\u2029]/gu, ' ')}`).join('\n');
  // A line for each alias and each step.
  for (const { value: section } of (document.contents as YAMLMap).items) {
    if (!isCollection(section)) continue;
    for (const item of section.items) {
      const inner = isCollection(item) ? item : (item as { value?: unknown }).value;
      if (isCollection(inner)) inner.flow = true;
    }
  }
  return document.toString({ lineWidth: 0 });
}
