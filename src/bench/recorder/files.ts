import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { RunError, systemReason } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import { pathBeside, readText } from '../../files/text.ts';
import type { InputFile } from '../../report/document/index.ts';
import type { Bench } from '../bench.ts';

const CHUNK_BYTES = 256 * 1024;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"\n]+)['"]/g;
const MODULE_ENDINGS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.json', '/index.ts', '/index.js'];

/** In chunks, because a dataset may be larger than memory. */
function sha256Of(file: string): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    for (let length = readSync(descriptor, chunk); length > 0; length = readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, length));
    }
  } catch (error) {
    throw new RunError(`cannot read ${file}: ${systemReason(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** `roots` and every file that they lead to. A set's loop also visits what is added on the way. */
function reachable(roots: readonly string[], linksOf: (file: string) => string[]): string[] {
  const found = new Set(roots.map((file) => resolve(file)));
  for (const file of found) for (const link of linksOf(file)) found.add(resolve(link));
  return [...found];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function importsOf(file: string): string[] {
  if (!/\.[cm]?[jt]s$/.test(file)) return [];
  return [...readText(file).matchAll(RELATIVE_IMPORT)].flatMap(([, name]) => {
    const path = pathBeside(file, name!);
    return [...MODULE_ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')].find(isFile) ?? [];
  });
}

const namedFile = (entry: Entry): string[] => (typeof entry.content === 'string' ? [entry.path] : []);

/** Every file that a bench was made from, with its path from the scenario's folder. */
export function inputFiles({ scenario, nodeEntries, rack, plc, plugins, datasets }: Bench): InputFile[] {
  const byRole = {
    scenario: [scenario.file],
    include: scenario.includes,
    node: nodeEntries.map(({ entry }) => entry.at.file),
    points: rack.nodes.flatMap(({ definition }) => definition.files ?? []),
    network: namedFile(scenario.root.get('network')),
    program: plc.programFiles,
    plugin: reachable(
      plugins.map(({ file }) => file),
      importsOf,
    ),
    dataset: datasets.map(({ file }) => file),
  };
  const files = new Map<string, InputFile>();
  for (const [role, paths] of Object.entries(byRole)) {
    for (const file of paths) {
      const path = relative(dirname(scenario.file), file).replaceAll('\\', '/');
      if (!files.has(path)) files.set(path, { role, path, sha256: sha256Of(file) });
    }
  }
  return [...files.values()];
}
