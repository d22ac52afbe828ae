import type { ParsedFile } from '../sources/parse.ts';
import type { Expression, Initializer, Module, Statement, VariableDeclaration } from '../syntax/ast.ts';
import { Lexer } from '../syntax/lexer.ts';
import type { Range, Source } from '../syntax/source.ts';
import { statementsIn, unitsOf } from '../syntax/walk.ts';
import { type Edit, Editor, edit } from './edits.ts';

/** A mistake that could be made in a file. It is plain data, and the same on every thread. */
export interface Mutation extends Edit {
  /** Which of the file's sources. */
  readonly source: number;
  /** The block, method or function; empty for a global or a type. */
  readonly unit: string;
  /** Where the statement that holds it starts. A declaration has none. */
  readonly statement?: number;
  /** How to tell that it has made a difference, if its statement's running is not all there is to go by. */
  readonly sign?: Sign | undefined;
}

export type Sign =
  | { readonly kind: 'changed target' }
  | { readonly kind: 'value' }
  | { readonly kind: 'condition'; readonly branch: number };

type Found = Edit & { readonly sign?: Sign | undefined };

function expressionsOf(initial: Initializer | undefined): Expression[] {
  if (initial?.kind === 'elements') return initial.items.flatMap(({ value }) => expressionsOf(value));
  if (initial?.kind === 'fields') return initial.fields.flatMap(({ value }) => expressionsOf(value));
  return initial ? [initial] : [];
}

const declared = ({ address, initial, initArguments = [] }: VariableDeclaration): Expression[] =>
  [address, initial, ...initArguments.map(({ value }) => value)].flatMap(expressionsOf);

const deletion = (range: Range, sign?: Sign): Found => ({ ...edit('deleted statement', range, '(* deleted *)'), sign });

function statementEdits(statement: Statement, editor: Editor): Found[] {
  // Another address is also another request on the wire.
  const within = (expressions: readonly (Expression | undefined)[], sign?: Sign): Found[] =>
    expressions
      .flatMap((expression) => (expression ? editor.editsOf(expression) : []))
      .map((found) => (found.mutator === 'address' ? found : { ...found, sign }));
  switch (statement.kind) {
    case 'assign': {
      const { range, target, value } = statement;
      return [deletion(range, { kind: 'changed target' }), ...within([target]), ...within([value], { kind: 'value' })];
    }
    case 'evaluate': {
      const { expression, range } = statement;
      if (expression.kind !== 'call') return [deletion(range)];
      const values = (ofOutputs: boolean) =>
        expression.args.filter(({ output }) => Boolean(output) === ofOutputs).map(({ value }) => value);
      return [
        deletion(range),
        ...within([expression.callee, ...values(true)]),
        ...within(values(false), { kind: 'value' }),
      ];
    }
    case 'if':
      return statement.branches.flatMap(({ condition }, branch) => within([condition], { kind: 'condition', branch }));
    case 'case': {
      const labels = statement.branches.flatMap(({ labels }) => labels.flatMap(({ low, high }) => [low, high]));
      return within([statement.selector, ...labels]);
    }
    case 'for':
      return within([statement.from, statement.to, statement.by]);
    case 'while':
    case 'repeat':
      return within([statement.condition]);
    default:
      return [deletion(statement.range)];
  }
}

function moduleMutations(module: Module, source: Source): Omit<Mutation, 'source'>[] {
  const editor = new Editor(new Lexer(source).tokens);
  const declarations = (expressions: Expression[], unit: string) =>
    expressions.flatMap((expression) => editor.editsOf(expression)).map((found) => ({ ...found, unit }));
  const ofTypes = module.types.flatMap(({ type, initial }) => [
    ...(type.kind === 'struct' ? type.fields.flatMap(declared) : []),
    ...expressionsOf(initial),
  ]);
  return [
    ...declarations([...module.globals.flatMap(declared), ...ofTypes], ''),
    ...unitsOf(module).flatMap(({ name, unit }) => [
      ...declarations(unit.variables.flatMap(declared), name),
      ...statementsIn(unit.body).flatMap((statement) =>
        statementEdits(statement, editor).map((found) => ({ ...found, unit: name, statement: statement.range.start })),
      ),
    ]),
  ];
}

/** In the order of the text. Some will not compile. */
export function findMutations({ modules, sources }: ParsedFile): Mutation[] {
  return modules.flatMap((module, source) => {
    // `a, b : INT := 1` and `a := b := c` hold one piece of text twice.
    const found = moduleMutations(module, sources[source]!);
    const distinct = new Map(found.toReversed().map((each) => [`${each.start} ${each.end} ${each.replacement}`, each]));
    return [...distinct.values()]
      .reverse()
      .sort((a, b) => a.start - b.start)
      .map((each) => ({ ...each, source }));
  });
}
