import { basename, resolve, sep } from 'node:path';
import { suggest, UserError } from '../../core/errors.ts';
import { findMutations } from '../../st/mutation/find.ts';
import type { ParsedFile } from '../../st/sources/parse.ts';
import type { Candidate } from './lab.ts';

function isNamed({ file, unit }: Candidate, name: string): boolean {
  const wanted = name.toLowerCase();
  const names = [basename(file), unit, unit.split('.')[0]!];
  return (file + sep).startsWith(resolve(name) + sep) || names.some((each) => each.toLowerCase() === wanted);
}

/** The mutations of `files`, which are by absolute path. `only` names files, folders, blocks or their members. */
export function findCandidates(files: ReadonlyMap<string, ParsedFile>, only: readonly string[]): Candidate[] {
  const all = [...files].flatMap(([file, parsed]) => findMutations(parsed).map((each) => ({ ...each, file })));
  for (const name of only) {
    if (name !== '' && all.some((candidate) => isNamed(candidate, name))) continue;
    const known = new Set([...all.flatMap(({ unit }) => unit || []), ...all.map(({ file }) => basename(file))]);
    throw new UserError(`--only "${name}" names no file or block with code to mutate; ${suggest(name, known)}`);
  }
  return only.length === 0 ? all : all.filter((candidate) => only.some((name) => isNamed(candidate, name)));
}
