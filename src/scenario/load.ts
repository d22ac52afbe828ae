import { basename, extname, resolve } from 'node:path';
import type { z } from 'zod';
import type { SourcePosition } from '../core/errors.ts';
import { Entry } from '../files/entry.ts';
import { Expansion } from '../files/expansion.ts';
import { loadYaml } from '../files/yaml.ts';
import { casesOf, type MatrixCase } from './matrix.ts';
import { outlineSchema } from './schema.ts';

/** A scenario with its includes merged and its outline validated. */
export interface Scenario {
  readonly name: string;
  readonly file: string;
  readonly root: Entry;
  readonly outline: z.output<typeof outlineSchema>;
  /** The absolute path of each file that it includes, directly or not. */
  readonly includes: readonly string[];
  /** The matrix of which this is one case. */
  readonly matrix?: Entry;
}

const DEEPEST_INCLUDE = 50;
const APPENDED = ['invariants', 'rate_limits', 'packml', 'plugins', 'setup', 'sequence'];
const REPLACED_WHOLE = ['node'];
const NOT_INHERITED = ['name', 'description', 'include'];

/** Lists are joined, maps are merged key by key, and for anything else the later file wins. */
function merge(earlier: Entry, later: Entry): Entry {
  const fields = new Map(earlier.fields);
  for (const [key, value] of later.fields) {
    const before = fields.get(key);
    if (before && APPENDED.includes(key)) fields.set(key, new Entry([...before.items, ...value.items], value.at));
    else if (before?.isMap && !REPLACED_WHOLE.includes(key) && (value.isMap || value.content === null)) {
      fields.set(key, new Entry(new Map([...before.fields, ...value.fields]), value.at));
    } else fields.set(key, value);
  }
  return new Entry(fields, later.at);
}

/** Gives the content of a YAML file. */
export type YamlSource = typeof loadYaml;

/** A source that parses each file once, however many scenarios include it. */
export function sharedYaml(): YamlSource {
  const parsed = new Map<string, Entry>();
  return (file, namedAt) => {
    return parsed.getOrInsertComputed(file, () => loadYaml(file, namedAt));
  };
}

function withIncludes(written: Entry, source: YamlSource, merged: Set<string>): Entry {
  const expansion = new Expansion('the scenario');
  const visit = (root: Entry, chain: readonly string[]): Entry => {
    root.parse(outlineSchema, 'a scenario');
    let inherited = new Entry(new Map(), root.at);
    for (const include of root.get('include').items) {
      const path = resolve(include.path);
      if (chain.includes(path))
        throw include.error(`${include.content} includes itself, directly or through another file`);
      if (merged.has(path)) continue;
      if (chain.length > DEEPEST_INCLUDE)
        throw include.error(`files include one another more than ${DEEPEST_INCLUDE} deep`);
      merged.add(path);
      const content = source(include.path, include.at);
      expansion.add(content.extent, include.at);
      const included = visit(content, [...chain, path]);
      inherited = merge(
        inherited,
        included.filter((key) => !NOT_INHERITED.includes(key)),
      );
    }
    return merge(inherited, root);
  };
  return visit(written, [resolve(written.at.file)]);
}

function assemble(written: Entry, source: YamlSource): Scenario {
  const { file } = written.at;
  const includes = new Set<string>();
  const root = withIncludes(written, source, includes);
  if (root.fields.has('matrix'))
    throw root.get('matrix').error('a file with a matrix cannot be included; move the matrix to the scenario itself');
  const outline = root.parse(outlineSchema, 'a scenario');
  return { name: outline.name ?? basename(file, extname(file)), file, root, outline, includes: [...includes] };
}

function assembleCase(written: Entry, matrixCase: MatrixCase, source: YamlSource): Scenario {
  const { seed, suffix } = matrixCase;
  const own = matrixCase.fill(written.filter((key) => key !== 'matrix'));
  const seeded = seed ? merge(own, Entry.of({ seed }, own.at)) : own;
  const scenario = assemble(seeded, (file, namedAt) => matrixCase.fill(source(file, namedAt)));
  const matrix = written.get('matrix');
  matrixCase.refuseUnused(matrix);
  return { ...scenario, name: scenario.name + suffix, matrix };
}

/** The scenario of a file, or one for each case of its matrix. */
export function readCases(written: Entry, source: YamlSource = sharedYaml()): Scenario[] {
  const matrix = written.get('matrix');
  return matrix.exists
    ? casesOf(matrix).map((each) => assembleCase(written, each, source))
    : [assemble(written, source)];
}

export function readScenario(written: Entry): Scenario {
  const matrix = written.get('matrix');
  if (matrix.exists) throw matrix.error('a matrix makes several scenarios, and only one can be used here');
  return assemble(written, loadYaml);
}

export const loadScenario = (file: string, namedAt?: SourcePosition): Scenario => readScenario(loadYaml(file, namedAt));
