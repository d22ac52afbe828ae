import type { Address } from '../memory.ts';
import type { Arithmetic, Comparison } from '../syntax/ast.ts';
import type { Range } from '../syntax/source.ts';
import type { Routine, Variable } from './symbols.ts';
import type { Bounds, Type } from './types.ts';

/** Integers are bigints; BOOL is 0 or 1; times are microseconds; a null pointer is null. */
export type Constant = bigint | number | string | null;

export interface Call {
  routine: Routine;
  /** The instance, for a method, an action or a block's body. */
  self: Expr | undefined;
  /** Whether the instance may be of a derived type, which may have its own routine. */
  virtual: boolean;
}

/** An expression with every name resolved and every conversion spelled out. */
export type Expr = { type: Type; range: Range } & (
  | { kind: 'constant'; value: Constant }
  | { kind: 'variable'; variable: Variable; readOnly?: boolean }
  | { kind: 'memory'; address: Address }
  | { kind: 'self' }
  | { kind: 'member'; object: Expr; variable: Variable }
  | { kind: 'element'; array: Expr; indices: Expr[] }
  | { kind: 'bit'; operand: Expr; bit: number }
  | { kind: 'dereference'; pointer: Expr }
  | { kind: 'addressOf'; place: Expr }
  | { kind: 'negate' | 'not'; operand: Expr }
  | { kind: 'arithmetic'; operator: Arithmetic; left: Expr; right: Expr }
  /** `eager` if the right side must run even when the left decides. */
  | { kind: 'logic'; operator: 'AND' | 'OR' | 'XOR'; left: Expr; right: Expr; eager: boolean }
  | { kind: 'compare'; operator: Comparison; left: Expr; right: Expr; operandType: Type }
  /** An explicit conversion starts from its operand's type; an implicit one from the wider intermediate value. */
  | { kind: 'convert'; operand: Expr; explicit: boolean }
  | { kind: 'builtin'; name: string; args: Expr[] }
  /** `args` line up with the routine's parameters. `after` stores its outputs, which it reads as `output`. */
  | ({ kind: 'call'; args: (Expr | undefined)[]; after: Expr[] } & Call)
  | { kind: 'output'; index: number }
  /** Runs a block's body. `before` and `after` move inputs and outputs, and name the instance as `callee`. */
  | ({ kind: 'invoke'; before: Expr[]; after: Expr[] } & Call)
  | { kind: 'callee' }
  | { kind: 'assign'; target: Expr; value: Expr }
);
export type ExprOf<Kind> = Expr & { kind: Kind };

export type Stmt = { range: Range } & (
  | { kind: 'evaluate'; expression: Expr }
  | { kind: 'if'; branches: { condition: Expr; body: Stmt[] }[]; otherwise: Stmt[] }
  | { kind: 'case'; selector: Expr; branches: { labels: Bounds[]; body: Stmt[] }[]; otherwise: Stmt[] }
  | { kind: 'for'; counter: Expr; from: Expr; to: Expr; by: Expr; body: Stmt[] }
  | { kind: 'while' | 'repeat'; condition: Expr; body: Stmt[] }
  | { kind: 'exit' | 'continue' | 'return' }
);
export type StmtOf<Kind> = Stmt & { kind: Kind };

export type Initial =
  | { kind: 'value'; value: Expr }
  | { kind: 'elements'; runs: { start: number; count: number; initial: Initial }[] }
  | { kind: 'fields'; fields: { variable: Variable; initial: Initial }[] };

export const constant = (value: Constant, type: Type, range: Range): Expr => ({ kind: 'constant', value, type, range });

/** The expressions directly inside one. */
function operandsOf(expression: Expr): Expr[] {
  const isExpression = (part: unknown): part is Expr =>
    typeof part === 'object' && part !== null && 'kind' in part && 'range' in part && 'type' in part;
  return Object.values(expression).flat().filter(isExpression);
}

export const contains = (expression: Expr, test: (part: Expr) => boolean): boolean =>
  test(expression) || operandsOf(expression).some((operand) => contains(operand, test));
