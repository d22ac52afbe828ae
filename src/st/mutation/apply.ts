import { checkProject } from '../check/check-project.ts';
import { DIALECTS, type DialectName } from '../dialect.ts';
import type { ParsedFile } from '../sources/parse.ts';
import { parseModule } from '../syntax/parse-module.ts';
import { positionOf, type Source } from '../syntax/source.ts';
import { unitsOf } from '../syntax/walk.ts';
import type { Mutation } from './find.ts';

/** The text from `from` to `to`, with the mistake made. Nothing put in may join a word beside it. */
export function mutatedText(text: string, { start, end, replacement }: Mutation, from = 0, to = text.length): string {
  const gap = replacement === '' && /\w\w/.test(text.charAt(start - 1) + text.charAt(end)) ? ' ' : '';
  return text.slice(from, start) + replacement + gap + text.slice(end, to);
}

export function applyMutation(file: ParsedFile, mutation: Mutation): ParsedFile {
  const original = file.sources[mutation.source]!;
  const source = { ...original, text: mutatedText(original.text, mutation) };
  return {
    ...file,
    sources: file.sources.with(mutation.source, source),
    modules: file.modules.with(mutation.source, parseModule(source)),
  };
}

/** The mistakes in all of a project's code, called or not. */
export function countMistakes(files: readonly ParsedFile[], dialect: DialectName): number {
  const modules = files.flatMap((file) => file.modules);
  const ofSyntax = modules.flatMap((module) => [
    ...module.mistakes,
    ...unitsOf(module).flatMap(({ unit }) => [...unit.bodyMistakes, ...(unit.declarationMistake ? [unit] : [])]),
  ]);
  return ofSyntax.length + checkProject(modules, DIALECTS[dialect], true).project.mistakes.size;
}

function placeOf(source: Source, start: number): { line: number; column: number } {
  const { line, column } = positionOf({ source, start, end: start });
  return { line: line!, column: column! };
}

/** Where a mutation is in the user's own file, and the lines of ST that it changes. */
export function describeMutation({ sources }: ParsedFile, mutation: Mutation) {
  const source = sources[mutation.source]!;
  const { text } = source;
  const [start, last] = [placeOf(source, mutation.start), placeOf(source, mutation.end - 1)];
  // In XML, the last character may be written as an entity.
  const rest = source.file.text.split('\n', last.line)[last.line - 1]!.slice(last.column - 1);
  const entity = source.anchors.length > 0 && /^&#?\w+;/.exec(rest)?.[0];
  const from = text.lastIndexOf('\n', mutation.start - 1) + 1;
  const to = `${text}\n`.indexOf('\n', mutation.end);
  const lines = (part: string) => part.split('\n').map((line) => line.trim());
  return {
    location: { start, end: { line: last.line, column: last.column + (entity ? entity.length : 1) } },
    removed: lines(text.slice(from, to)),
    added: lines(mutatedText(text, mutation, from, to)),
  };
}
