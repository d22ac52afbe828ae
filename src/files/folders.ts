import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The files under a folder, in the order of their names. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap((name) => {
      const path = join(folder, name);
      return isFolder(path) ? filesUnder(path, pattern) : pattern.test(name) ? [path] : [];
    });
}

/** The deepest folder that holds all the files. */
export function commonFolder(files: readonly string[]): string {
  let folder = dirname(resolve(files[0]!));
  const holdsAll = () => files.every((file) => resolve(file).startsWith(folder + sep));
  while (!holdsAll() && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
