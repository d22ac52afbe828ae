import { resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import { filesUnder, isFolder } from '../files/folders.ts';
import { loadYaml } from '../files/yaml.ts';
import type { YamlSource } from './load.ts';
import { outlineSchema } from './schema.ts';

const SCENARIO_KEYS = Object.keys(outlineSchema.shape);
/** Other tools' files have a name, a description or a matrix too. */
const TELLING_KEYS = SCENARIO_KEYS.filter((key) => !['name', 'description', 'matrix'].includes(key));
const TESTING_KEYS = ['include', 'sequence', 'states', 'invariants', 'rate_limits', 'packml'];

export const isNodeFile = ({ fields }: Entry): boolean =>
  ['modules', 'device'].some((key) => fields.has(key)) && !TELLING_KEYS.some((key) => fields.has(key));

export const isNetworkFile = ({ fields }: Entry): boolean => fields.has('links') && !fields.has('sequence');

/** A file with a mistyped key counts as a scenario: passing it over would let a suite pass without it. */
function looksLikeScenario(root: Entry): boolean {
  const keys = [...root.fields.keys()];
  if (isNetworkFile(root) || !keys.some((key) => TELLING_KEYS.includes(key))) return false;
  return keys.some((key) => TESTING_KEYS.includes(key) || !SCENARIO_KEYS.includes(key));
}

/** The scenarios in a folder: not node files, not other tools' files, and not parts that another file includes. */
export function scenariosUnder(folder: string, source: YamlSource = loadYaml): string[] {
  const files = filesUnder(folder, /\.ya?ml$/i).map((file) => ({ file, root: source(file) }));
  const includes = new Map(
    files.map(({ file, root }) => [resolve(file), root.get('include').items.map(({ path }) => resolve(path))]),
  );
  const included = new Set([...includes.values()].flat());
  const standsAlone = ({ fields }: Entry) => fields.has('name') && fields.has('sequence');
  // A file that only a circle of includes leads to is nobody's part. Loading it tells of the circle.
  const reached = new Set([...includes.keys()].filter((path) => !included.has(path)));
  for (const path of reached) for (const part of includes.get(path) ?? []) reached.add(part);
  const isPart = (path: string) => included.has(path) && reached.has(path);
  return files
    .filter(({ file, root }) => looksLikeScenario(root) && (standsAlone(root) || !isPart(resolve(file))))
    .map(({ file }) => file);
}

export function findScenarios(paths: readonly string[], source: YamlSource = loadYaml): string[] {
  return paths.flatMap((path) => {
    const found = isFolder(path) ? scenariosUnder(path, source) : [path];
    if (found.length === 0) throw new UserError(`there is no scenario in the folder ${path}`);
    return found;
  });
}
