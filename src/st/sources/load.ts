import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type SourcePosition, systemReason, UserError } from '../../core/errors.ts';
import { isFolder } from '../../files/folders.ts';
import { readText } from '../../files/text.ts';
import type { SourceFile } from '../api.ts';

const SOURCE_EXTENSION = /\.(st|TcPOU|TcGVL|TcDUT|TcIO|TcTTO)$/i;
/** Hidden folders, and those in which tools keep copies and libraries. */
const SKIPPED = /^(\.|node_modules$|_(Boot|CompileInfo|Libraries)$)/;

const isSourcePath = (path: string): boolean => SOURCE_EXTENSION.test(path) || /\.xml$/i.test(path);

function readFolder(folder: string, namedAt: SourcePosition | undefined, seen: Set<string>): SourceFile[] {
  return readdirSync(folder)
    .filter((name) => !SKIPPED.test(name))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => isSourcePath(path) || isFolder(path))
    .flatMap((path) => readPath(path, namedAt, seen))
    .filter(({ file, text }) => SOURCE_EXTENSION.test(file) || text.includes('www.plcopen.org/xml/tc6'));
}

/** `seen` keeps a file that is named twice from being read twice, and a loop of links from being followed. */
function readPath(path: string, namedAt: SourcePosition | undefined, seen: Set<string>): SourceFile[] {
  try {
    const real = realpathSync(path);
    if (seen.has(real)) return [];
    seen.add(real);
    return statSync(path).isDirectory()
      ? readFolder(path, namedAt, seen)
      : [{ file: path, text: readText(path, namedAt) }];
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`cannot read ${path}: ${systemReason(error)}`, namedAt);
  }
}

/** Reads files, and the sources in folders and their subfolders, in the order of their names. */
export function loadSources(paths: readonly { path: string; namedAt?: SourcePosition | undefined }[]): SourceFile[] {
  const seen = new Set<string>();
  return paths.flatMap(({ path, namedAt }) => {
    const files = readPath(path, namedAt, seen);
    if (files.length === 0 && readPath(path, namedAt, new Set()).length === 0) {
      throw new UserError(`the folder ${path} holds no .st, TwinCAT or PLCopen XML files`, namedAt);
    }
    return files;
  });
}
