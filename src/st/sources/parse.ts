import type { SourceFile } from '../api.ts';
import type { Module } from '../syntax/ast.ts';
import { parseModule } from '../syntax/parse-module.ts';
import { type ReadFile, readSourceFile } from './read.ts';

export interface ParsedFile extends ReadFile {
  /** One for each source. */
  modules: Module[];
}

export function parseFile(file: SourceFile): ParsedFile {
  const read = readSourceFile(file);
  return { ...read, modules: read.sources.map(parseModule) };
}
