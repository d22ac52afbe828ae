import type { Clock } from '../../../core/clock.ts';
import type { SignalTable } from '../../../core/signals.ts';
import type { Entry } from '../../../files/entry.ts';
import { type Expression, parseExpression } from './parser.ts';
import { ExpressionError, isOddName, tokenize } from './tokens.ts';

export interface BlockContext {
  readonly signals: SignalTable;
  readonly clock: Clock;
  /** The degraded parameter of that name, if there is one. */
  parameter(name: string): { readonly value: number } | undefined;
}

export interface NameContext extends BlockContext {
  readonly oddNames: readonly string[];
}

export const nameContext = (context: BlockContext): NameContext => ({
  ...context,
  oddNames: [...context.signals.names()].filter(isOddName),
});

const number = (value: number): Expression => ({ kind: 'number', value });

const BUILT_IN = new Map<string, Expression>([
  ['on', number(1)],
  ['off', number(0)],
  ['true', number(1)],
  ['false', number(0)],
  ['pi', number(Math.PI)],
  ['time', { kind: 'time' }],
]);

/** Parses the entry and turns its names into handles. `title` is what a message calls it. */
export function readExpression(entry: Entry, title: string, context: NameContext): Expression {
  if (typeof entry.content !== 'string') return number(Number(entry.content));
  try {
    const tokens = tokenize(entry.content, context.oddNames);
    return parseExpression(tokens, (name) => resolve(name, entry, context));
  } catch (error) {
    throw error instanceof ExpressionError ? entry.error(`${title}: ${error.message}`) : error;
  }
}

function resolve(name: string, entry: Entry, context: BlockContext): Expression {
  const builtIn = BUILT_IN.get(name.toLowerCase());
  const signal = context.signals.find(name, entry.at);
  const parameter = context.parameter(name);
  const meanings = [builtIn && 'a built-in name', signal && 'a signal', parameter && 'a parameter'].filter(Boolean);
  if (meanings.length > 1 && !(signal === parameter && !builtIn)) {
    throw new ExpressionError(`"${name}" is both ${meanings[0]} and ${meanings[1]}; rename one`);
  }
  return builtIn ?? { kind: 'read', source: parameter ?? context.signals.get(name, entry.at) };
}
