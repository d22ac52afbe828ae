import type { Arithmetic } from '../syntax/ast.ts';
import { Mistake, textOf } from '../syntax/source.ts';
import type { Variable } from './symbols.ts';
import { type Constant, constant, type Expr } from './tree.ts';
import { fits, isSubrange, promoted, wrapTo } from './types.ts';

/** Division must not be by zero. */
export function calculate<T extends bigint | number>(operator: Arithmetic, left: T, right: T): T {
  // JavaScript's operators serve both kinds of number, which TypeScript cannot say.
  const [a, b] = [left as number, right as number];
  if (operator === '+') return (a + b) as T;
  if (operator === '-') return (a - b) as T;
  if (operator === '*') return (a * b) as T;
  return (operator === '/' ? a / b : a % b) as T;
}

export function combineBits(operator: 'AND' | 'OR' | 'XOR', left: bigint, right: bigint): bigint {
  return operator === 'AND' ? left & right : operator === 'OR' ? left | right : left ^ right;
}

/** The value of an integer expression that is known before the program runs. */
export function integerValue(expression: Expr): bigint | undefined {
  const { type } = expression;
  if (type.kind !== 'integer') return undefined;
  switch (expression.kind) {
    case 'constant':
      return expression.value as bigint;
    case 'negate':
    case 'not':
    case 'convert': {
      const { operand } = expression;
      const value = integerValue(operand);
      if (value === undefined || operand.type.kind !== 'integer') return undefined;
      if (expression.kind === 'negate') return wrapTo(-value, promoted(type));
      if (expression.kind === 'not') return wrapTo(~value, type);
      if (isSubrange(type) && !fits(value, type)) return undefined;
      return wrapTo(expression.kind === 'convert' && expression.explicit ? wrapTo(value, operand.type) : value, type);
    }
    case 'arithmetic':
    case 'logic': {
      const [left, right] = [integerValue(expression.left), integerValue(expression.right)];
      if (left === undefined || right === undefined) return undefined;
      if (expression.kind === 'logic') return wrapTo(combineBits(expression.operator, left, right), promoted(type));
      const divides = expression.operator === '/' || expression.operator === 'MOD';
      return divides && right === 0n ? undefined : wrapTo(calculate(expression.operator, left, right), promoted(type));
    }
    default:
      return undefined;
  }
}

export function requireInteger(expression: Expr, role: string): bigint {
  const value = integerValue(expression);
  if (value !== undefined) return value;
  throw new Mistake(
    `${role} must be an integer constant, which "${textOf(expression.range)}" is not`,
    expression.range,
  );
}

/** VAR_INPUT CONSTANT is only read-only: its value comes from the caller. */
const isConstant = ({ declaration }: Variable): boolean =>
  declaration.constant && declaration.section !== 'input' && declaration.section !== 'inout';

function knownValue(variable: Variable): Constant | undefined {
  const initial = isConstant(variable) && !variable.declaration.address ? variable.initial() : undefined;
  if (initial?.kind !== 'value') return undefined;
  const { value } = initial;
  if (value.kind === 'constant') return value.value;
  const integer = integerValue(value);
  return integer === undefined || value.type.kind !== 'integer' ? undefined : wrapTo(integer, value.type);
}

/** Puts the value of a named constant in place of reading it. */
export function inlineConstant(expression: Expr): Expr {
  const value =
    expression.kind === 'variable' || expression.kind === 'member' ? knownValue(expression.variable) : undefined;
  return value === undefined ? expression : constant(value, expression.type, expression.range);
}
