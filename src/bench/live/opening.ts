import { relative } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { commonFolder } from '../../files/folders.ts';
import { loadScenario, type Scenario } from '../../scenario/load.ts';
import { nodeEntries } from '../rack.ts';
import { LiveNode, type NodeSource, sourceInFile, sourceInline } from './live-node.ts';
import { deliveryPort } from './port-settings.ts';
import { emptyScenario } from './served-scenario.ts';

export interface Sources {
  /** Node files. With a scenario they take the places of its own nodes, in order. */
  readonly nodes?: readonly string[] | undefined;
  readonly scenario?: string | undefined;
  readonly host?: string | undefined;
  /** Each node listens on the address that its DIP switch and port settings give. */
  readonly dedicatedIp?: boolean | undefined;
}

function sourcesOf(
  files: readonly string[],
  scenario: Scenario | undefined,
): { name?: string | undefined; source: NodeSource }[] {
  const names = [...(scenario?.root.get('nodes').fields.keys() ?? [])];
  if (files.length > 0 && names.length > 0 && files.length !== names.length) {
    throw scenario!.root
      .get('nodes')
      .error(`this has ${names.length} nodes, so give --node for each of them or for none`);
  }
  if (files.length > 0 || !scenario)
    return files.map((file, index) => ({ name: names[index], source: sourceInFile(file) }));
  const { root } = scenario;
  return nodeEntries(scenario, undefined).map(({ name, entry }) => {
    const written = name === undefined ? root.get('node') : root.get('nodes').get(name);
    return { name, source: typeof written.content === 'string' ? sourceInFile(entry.at.file) : sourceInline(entry) };
  });
}

/** Reads the files that a live bench starts from. */
export function readSources({ nodes: files = [], scenario: file, host, dedicatedIp }: Sources) {
  const scenario = file === undefined ? undefined : loadScenario(file);
  const sources = sourcesOf(files, scenario);
  if (sources.length === 0) throw new UserError('serve needs a node file: give --node FILE, or set WAGO_SIM_NODE');
  const nodes = sources.map(({ name, source }, index) => {
    const { name: own, listen } = source.definition;
    const at = sources.length === 1 ? (host ?? listen?.host) : (listen?.host ?? host);
    return new LiveNode(
      name ?? own,
      source,
      deliveryPort(at ?? (dedicatedIp ? `127.0.0.${index + 1}` : undefined), index),
    );
  });
  const twin = nodes.find(({ name }, index) => nodes.findIndex((other) => other.name === name) < index);
  if (twin) throw twin.source.entry.error(`two nodes are named "${twin.name}"; give each its own "name"`);
  return {
    nodes,
    scenario: scenario ?? emptyScenario(nodes.map(({ name }) => name).join(', '), nodes[0]!.file),
    folder:
      relative('.', commonFolder([...nodes.map((node) => node.file), ...(file === undefined ? [] : [file])])) || '.',
  };
}
