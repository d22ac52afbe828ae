import type { CompiledProgram, CompileOptions, SourceFile } from './api.ts';
import { compile } from './compile.ts';
import { Instrument } from './generate/probes.ts';
import { type ParsedFile, parseFile } from './sources/parse.ts';
import type { Statement } from './syntax/ast.ts';
import { positionOf, type Range, textOf } from './syntax/source.ts';
import { statementsIn, unitsOf } from './syntax/walk.ts';

export interface CountedStatement {
  /** In the user's own file, which may be XML. */
  line: number;
  hits: number;
  /** Of an IF or a CASE, with an ELSE whether it is written or not. */
  branches: { line: number; label: string; hits: number }[];
}

export interface FileCoverage {
  file: string;
  text: string;
  /** Each unit that has a statement, whether anything calls it or not. */
  units: { name: string; line: number; statements: CountedStatement[] }[];
}

const lineOf = (range: Range): number => positionOf(range).line!;

function branchesOf(statement: Statement): { range: Range; label: string }[] {
  if (!('branches' in statement)) return [];
  const written = statement.branches.map((branch, index) => {
    if ('condition' in branch) return { range: branch.condition.range, label: index === 0 ? 'THEN' : 'ELSIF' };
    const range = { ...branch.labels[0]!.low.range, end: branch.labels.at(-1)!.high.range.end };
    return { range, label: `case ${textOf(range)}` };
  });
  return [...written, { range: (statement.otherwise[0] ?? statement).range, label: 'ELSE' }];
}

/** Gives each statement of a file, and each branch, a counter. */
export function countStatements({ modules }: ParsedFile, instrument: Instrument): void {
  for (const statement of modules.flatMap(unitsOf).flatMap(({ unit }) => statementsIn(unit.body))) {
    const branches = branchesOf(statement).length;
    instrument.statements.set(statement.range, { counter: instrument.reserve(1 + branches), branches });
  }
}

/** Compiles one program so that it counts what it runs. */
export class CoverageMeter {
  private readonly instrument = new Instrument();
  private readonly parsed = new Map<SourceFile, ParsedFile>();

  readonly compile = (files: readonly SourceFile[], options: CompileOptions = {}): CompiledProgram => {
    const { instrument, parsed } = this;
    const parse = (file: SourceFile) => {
      parsed.set(file, parseFile(file));
      countStatements(parsed.get(file)!, instrument);
      return parsed.get(file)!;
    };
    return compile(files, { ...options, parse, instrument });
  };

  get files(): FileCoverage[] {
    return [...this.parsed].flatMap(([{ file }, { modules, sources }]) => {
      const units = modules
        .flatMap(unitsOf)
        .filter(({ unit }) => unit.body.length > 0)
        .map(({ name, unit }) => ({
          name: unit.kind === 'getter' || unit.kind === 'setter' ? `${name}.${unit.kind.slice(0, 3)}` : name,
          line: lineOf(unit.name.range),
          statements: statementsIn(unit.body).map((statement) => this.counted(statement)),
        }));
      return units.length > 0 ? [{ file, text: sources[0]!.file.text, units }] : [];
    });
  }

  private counted(statement: Statement): CountedStatement {
    const { hits, statements } = this.instrument;
    const { counter } = statements.get(statement.range)!;
    const branches = branchesOf(statement).map(({ range, label }, index) => ({
      line: lineOf(range),
      label,
      hits: hits[counter + 1 + index]!,
    }));
    return { line: lineOf(statement.range), hits: hits[counter]!, branches };
  }
}
