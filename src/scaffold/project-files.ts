import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { systemReason, UserError } from '../core/errors.ts';
import { inPackage } from '../core/package.ts';
import { isFolder } from '../files/folders.ts';

/** Contents by path within the project, with forward slashes. */
export type ProjectFiles = ReadonlyMap<string, string | Buffer>;

const BUNDLED_SCHEMAS = inPackage('schemas/');
/** Hidden, so that no command takes it for part of the project. */
const SCHEMA_FOLDER = '.schemas';
const SCHEMA_COMMENT = /^(# yaml-language-server: \$schema=)(?:\S*\/)?(\w+\.schema\.json)/m;

export const schemaComment = (kind: 'node' | 'scenario'): string =>
  `# yaml-language-server: $schema=${kind}.schema.json\n`;

/** Gives the project its own copy of each editor schema that it names, so that it can move to another machine. */
function withSchemas(files: ProjectFiles): ProjectFiles {
  const all = new Map(files);
  for (const [path, content] of files) {
    const schema = /\.ya?ml$/.test(path) && SCHEMA_COMMENT.exec(String(content))?.[2];
    if (!schema) continue;
    const copy = posix.join(SCHEMA_FOLDER, schema);
    const link = `${'../'.repeat(path.split('/').length - 1) || './'}${copy}`;
    all.set(path, String(content).replace(SCHEMA_COMMENT, `$1${link}`));
    all.set(copy, readFileSync(new URL(schema, BUNDLED_SCHEMAS)));
  }
  return all;
}

/** What keeps `path` from being made: something at that path, or a file where one of its folders must be. */
function obstacleTo(path: string, asFolder = false): string | undefined {
  const above = dirname(path) === path ? undefined : obstacleTo(dirname(path), true);
  if (above !== undefined || !lstatSync(path, { throwIfNoEntry: false })) return above;
  return asFolder && isFolder(path) ? undefined : path;
}

/** Writes every file, or none if any is in the way or cannot be written. */
export function writeProject(folder: string, files: ProjectFiles): void {
  const placed = [...withSchemas(files)].map(([path, content]) => ({ path: join(folder, path), content }));
  const made: string[] = [];
  try {
    const [first, ...further] = new Set(placed.flatMap(({ path }) => obstacleTo(path) ?? []));
    if (first !== undefined) {
      const what = further.length > 0 ? `${first} and ${further.length} more of its files exist` : `${first} exists`;
      throw new UserError(`${what} already, so nothing was written; choose another folder`);
    }
    for (const { path, content } of placed) {
      const newFolder = mkdirSync(dirname(path), { recursive: true });
      if (newFolder !== undefined) made.push(newFolder);
      writeFileSync(path, '', { flag: 'wx' });
      made.push(path);
      writeFileSync(path, content);
    }
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error instanceof UserError ? error : new UserError(`cannot write to ${folder}: ${systemReason(error)}`);
  }
}
