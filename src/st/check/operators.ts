import type { Arithmetic, Comparison, Logic } from '../syntax/ast.ts';
import { Mistake, type Range, unsupported } from '../syntax/source.ts';
import { coerce, commonNumberType, commonType, literalValue, wrongType } from './coerce.ts';
import { calculate, combineBits, integerValue } from './constants.ts';
import { asUnsigned, hasNarrowNot, subtractsFromLength } from './openplc-defects.ts';
import type { Scope } from './scope.ts';
import { constant, contains, type Expr } from './tree.ts';
import {
  ANY_INT,
  ANY_REAL,
  BOOL,
  fits,
  isAggregate,
  isDuration,
  isNumber,
  isUntyped,
  LREAL,
  LTIME,
  TIME,
  type Type,
} from './types.ts';

export interface Operands {
  left: Expr;
  right: Expr;
  range: Range;
  /** The type that the result is wanted in, if that is known. */
  hint?: Type | undefined;
}

const mismatch = (operator: string, { left, right, range }: Operands) =>
  new Mistake(`"${operator}" cannot combine ${left.type.name} and ${right.type.name}`, range);

export function untypedNumber(value: bigint | number, range: Range): Expr {
  if (typeof value === 'bigint' ? !fits(value, ANY_INT) : !Number.isFinite(value)) {
    throw new Mistake('this number does not fit in 64 bits', range);
  }
  return constant(value, typeof value === 'bigint' ? ANY_INT : ANY_REAL, range);
}

const untypedValue = (expression: Expr) =>
  expression.kind === 'constant' && isUntyped(expression.type) ? (expression.value as bigint | number) : undefined;

export function checkNegation(operand: Expr, range: Range): Expr {
  const value = untypedValue(operand);
  if (value !== undefined) return untypedNumber(-value, range);
  const type = isDuration(operand.type) ? operand.type : commonNumberType([operand]);
  if (!type) throw wrongType(operand, 'a number or a TIME');
  return { kind: 'negate', operand, type, range };
}

export function checkNot(operand: Expr, range: Range, hint: Type | undefined): Expr {
  const type = commonType([operand], hint);
  if (type.kind !== 'bool' && type.kind !== 'integer') throw wrongType(operand, 'BOOL or a bit string');
  return { kind: 'not', operand: coerce(operand, type), type, range };
}

function timeResult(operator: Arithmetic, left: Type, right: Type): Type | undefined {
  if (operator === '*' && isNumber(left) && isDuration(right)) return right;
  if (operator === '*' || operator === '/') return isDuration(left) && isNumber(right) ? left : undefined;
  if (operator === 'MOD' || left.kind !== 'time' || right.kind !== 'time') return undefined;
  if (isDuration(right)) return isDuration(left) && right === LTIME ? right : left;
  if (operator === '+') return isDuration(left) ? right : undefined;
  return left.family === right.family ? TIME : undefined;
}

export function checkArithmetic(scope: Scope, operator: Arithmetic, operands: Operands): Expr {
  const { left, right, range, hint } = operands;
  if (left.type.kind === 'pointer' || right.type.kind === 'pointer') throw unsupported('pointer arithmetic', range);
  const type = commonNumberType([left, right], hint) ?? timeResult(operator, left.type, right.type);
  if (!type || (operator === 'MOD' && type.kind !== 'integer')) throw mismatch(operator, operands);
  if (type.kind === 'time' && operator === '*') scope.project.reach.noteCaution('timeProduct', range);
  const [a, b] = [untypedValue(left), untypedValue(right)];
  if (a === undefined || b === undefined) return { kind: 'arithmetic', operator, left, right, type, range };
  if (Number(b) === 0 && (operator === '/' || operator === 'MOD')) throw new Mistake('this divides by zero', range);
  return untypedNumber(
    type.kind === 'real' ? calculate(operator, Number(a), Number(b)) : calculate(operator, a, b),
    range,
  );
}

export function checkPower({ left, right, range, hint }: Operands): Expr {
  for (const operand of [left, right]) if (!isNumber(operand.type)) throw wrongType(operand, 'a number');
  const type = [left.type, hint].find((each) => each?.kind === 'real' && each !== ANY_REAL) ?? LREAL;
  return { kind: 'builtin', name: 'EXPT', args: [coerce(left, type), coerce(right, LREAL)], type, range };
}

const hasEffect = (part: Expr) => part.kind === 'call' || part.kind === 'dereference';

export function checkLogic(scope: Scope, written: Logic, operands: Operands): Expr {
  const { left, right, range, hint } = operands;
  const operator = written === 'AND_THEN' ? 'AND' : written === 'OR_ELSE' ? 'OR' : written;
  if (left.type === BOOL || right.type === BOOL || operator !== written) {
    const eager = operator === written && !scope.project.dialect.shortCircuit && contains(right, hasEffect);
    return { kind: 'logic', operator, left: coerce(left, BOOL), right: coerce(right, BOOL), eager, type: BOOL, range };
  }
  const type = commonNumberType([left, right], hint);
  if (type?.kind !== 'integer') throw mismatch(operator, operands);
  const [a, b] = [literalValue(left), literalValue(right)];
  if (a !== undefined && b !== undefined) return untypedNumber(combineBits(operator, a, b), range);
  return { kind: 'logic', operator, left, right, eager: true, type, range };
}

export function checkComparison(scope: Scope, operator: Comparison, operands: Operands): Expr {
  const { range } = operands;
  let { left, right } = operands;
  const operandType = commonType([left, right]);
  const isIdentity = operandType.kind === 'pointer' || operandType.kind === 'interface';
  if (isAggregate(operandType) || operandType.kind === 'void') throw mismatch(operator, operands);
  if (isIdentity && operator !== '=' && operator !== '<>') {
    // `pointer > 0` is a common way to test for null.
    if (operator !== '>' || integerValue(right) !== 0n) throw unsupported('pointer arithmetic', range);
    return checkComparison(scope, '<>', operands);
  }
  if (operandType.kind === 'string') scope.project.reach.noteCaution('stringComparison', range);
  if ([left, right].some(hasNarrowNot)) scope.project.reach.noteCaution('narrowNot', range);
  if (subtractsFromLength([left, right])) {
    scope.project.reach.noteCaution('unsignedLength', range);
    if (scope.project.dialect.defects) [left, right] = [asUnsigned(left), asUnsigned(right)];
  }
  const isPlainNumber = isNumber(operandType) && !(operandType.kind === 'integer' && operandType.enumeration);
  if (isPlainNumber && !commonNumberType([left, right])) throw mismatch(operator, operands);
  if (!isPlainNumber) [left, right] = [coerce(left, operandType), coerce(right, operandType)];
  return { kind: 'compare', operator, left, right, operandType, type: BOOL, range };
}
