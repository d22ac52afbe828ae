import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inPackage } from '../core/package.ts';
import { filesUnder } from '../files/folders.ts';
import type { ProjectFiles } from './project-files.ts';

/** A bundled example, without the results that a run may have left in it. */
export function templateFiles(name: string): ProjectFiles {
  const root = fileURLToPath(inPackage(`examples/${name}/`));
  const files = filesUnder(root, /./).map((file) => ({ file, path: relative(root, file).replaceAll(sep, '/') }));
  return new Map(
    files.filter(({ path }) => !path.startsWith('out/')).map(({ file, path }) => [path, readFileSync(file)]),
  );
}
