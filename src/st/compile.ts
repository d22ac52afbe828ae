import { type Problem, suggest, UserError } from '../core/errors.ts';
import type { CompiledProgram, CompileOptions, SourceFile } from './api.ts';
import { checkProject } from './check/check-project.ts';
import type { Project } from './check/project.ts';
import { DIALECTS, type DialectName, warningAbout } from './dialect.ts';
import { generateProgram } from './generate/program.ts';
import { LIMITS } from './limits.ts';
import { instantiate } from './runtime/instance.ts';
import { parseFile } from './sources/parse.ts';
import type { Name } from './syntax/ast.ts';
import { Mistake, positionOf, textOf } from './syntax/source.ts';

/** Lists mistakes in the order of the files and of their lines. */
function refusal(mistakes: Iterable<Mistake>, files: readonly SourceFile[]): UserError {
  const order = ({ range }: Mistake) => files.findIndex(({ file }) => file === range.source.file.file);
  const distinct = new Map([...mistakes].map((each) => [`${order(each)} ${each.range.start} ${each.message}`, each]));
  const all = [...distinct.values()].sort((a, b) => order(a) - order(b) || a.range.start - b.range.start);
  const problems: Problem[] = all
    .slice(0, LIMITS.problemsShown)
    .map(({ message, range }) => ({ message, at: positionOf(range) }));
  if (all.length > problems.length) problems.push({ message: `and ${all.length - problems.length} more` });
  return new UserError(problems[0]!.message, problems[0]!.at, problems.slice(1));
}

function statedDialect(pragmas: readonly Name[]): DialectName | undefined {
  for (const { text, key, range } of pragmas) {
    if (!Object.hasOwn(DIALECTS, text.toLowerCase())) {
      throw new Mistake(`unknown dialect "${text}"; ${suggest(text, Object.keys(DIALECTS))}`, range);
    }
    if (key !== pragmas[0]!.key) throw new Mistake(`the project has the dialect ${pragmas[0]!.text} already`, range);
  }
  return pragmas[0]?.text.toLowerCase() as DialectName | undefined;
}

function warningsOf({ reach }: Project, chosen: DialectName | undefined): Problem[] {
  return [...reach.cautions].flatMap(([caution, range]) => {
    const warning = warningAbout(caution, chosen);
    return warning ? [{ message: `${textOf(range)} ${warning}`, at: positionOf(range) }] : [];
  });
}

function build(files: readonly SourceFile[], options: CompileOptions): CompiledProgram {
  const read = files.map(options.parse ?? parseFile);
  const modules = read.flatMap((file) => file.modules);
  const syntaxMistakes = modules.flatMap(({ mistakes }) => mistakes);
  if (syntaxMistakes.length > 0) throw refusal(syntaxMistakes, files);

  const stated = statedDialect(modules.flatMap(({ dialects }) => dialects));
  const dialect =
    options.dialect ?? stated ?? (read.some(({ isFromCodesys }) => isFromCodesys) ? 'codesys' : undefined);
  const checked = checkProject(modules, DIALECTS[dialect ?? 'standard'], options.library ?? false);
  const { project, tasks } = checked;
  // Shadows are added only to a program that compiles, and one with a mistake is just left out.
  if (project.mistakes.size > 0 && !options.instrument?.shadows.size) throw refusal(project.mistakes, files);
  if (tasks.length === 0 && !options.library) {
    const reason = project.programs.size > 0 ? 'no task runs a PROGRAM' : 'there is no PROGRAM';
    throw new UserError(`${reason}, so nothing would run`, files[0] && { file: files[0].file });
  }

  const generated = generateProgram(checked, options.instrument);
  return {
    tasks: tasks.map(({ name, interval, range }) => ({ name, interval, at: positionOf(range) })),
    located: project.reach.addresses.map(({ range, ...address }) => ({ ...address, at: positionOf(range) })),
    dialect: project.dialect.name,
    warnings: warningsOf(project, dialect),
    instantiate: (clock) => instantiate(project, generated, clock),
  };
}

/** Throws a `UserError` that lists the mistakes in the code that can run. */
export function compile(files: readonly SourceFile[], options: CompileOptions = {}): CompiledProgram {
  try {
    return build(files, options);
  } catch (error) {
    if (error instanceof Mistake) throw refusal([error], files);
    // The parser bounds nesting, but not how long a chain of declarations that depend on one another may be.
    if (error instanceof RangeError && error.message.includes('call stack')) {
      throw new UserError('the declarations depend on one another too deeply', { file: files[0]!.file });
    }
    throw error;
  }
}
