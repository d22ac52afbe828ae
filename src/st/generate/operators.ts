import { MILLISECOND } from '../../core/clock.ts';
import { literalValue } from '../check/coerce.ts';
import { integerValue } from '../check/constants.ts';
import type { Expr, ExprOf } from '../check/tree.ts';
import {
  ANY_REAL,
  BOOL,
  DINT,
  fits,
  type IntegerType,
  isAggregate,
  LINT,
  LREAL,
  LTIME,
  promoted,
  type RealType,
  TIME,
  type Type,
} from '../check/types.ts';
import { isBig } from '../runtime/storage.ts';
import type { Frame } from './frame.ts';
import { arithmetic, asDouble, convertNumber, literal, type Value, wrap } from './numbers.ts';

const BITWISE = { AND: '&', OR: '|', XOR: '^' };

/** Real operands, in the precision in which they are combined. */
function realOperands(frame: Frame, operands: readonly Expr[], type: RealType): { codes: string[]; held: RealType } {
  const values = operands.map((operand) => frame.value(operand));
  const isDouble = frame.dialect.wideLiterals && values.some(({ held }) => held === LREAL || held === ANY_REAL);
  const held = isDouble ? LREAL : type;
  const codeOf = (operand: Expr, index: number) =>
    operand.kind === 'constant' ? literal(operand.value, held) : convertNumber(values[index]!, held);
  return { codes: operands.map(codeOf), held };
}

/** An integer as a JavaScript number, unless it needs a bigint. */
function plainInteger(frame: Frame, expression: Expr): Value {
  const known = integerValue(expression);
  return known !== undefined && fits(known, DINT)
    ? { code: literal(known, DINT), held: DINT }
    : frame.value(expression);
}

function nonZero(frame: Frame, { right, range }: ExprOf<'arithmetic'>, divisor: string): string {
  const isSafe = right.kind === 'constant' && Number(right.value) !== 0;
  return isSafe ? divisor : `(${divisor} || ${frame.output.fault(range, () => 'division by zero')})`;
}

/** Cuts a computed time down to what its type can hold. */
export function wholeTime(frame: Frame, code: string, type: Type): string {
  if (type === LTIME) return `(truncate((${code}) * 1000) / 1000)`;
  if (frame.dialect.name !== 'codesys') return `roundHalfAway(${code})`;
  return `(truncate((${code}) / ${MILLISECOND}) * ${MILLISECOND})`;
}

function hasLiteralBeyond(type: IntegerType, expression: Expr): boolean {
  if (expression.kind !== 'arithmetic') return !fits(literalValue(expression) ?? 0n, type);
  return hasLiteralBeyond(type, expression.left) || hasLiteralBeyond(type, expression.right);
}

/** What gcc makes of a decimal literal from 2^63 up. */
const INT_128: IntegerType = { ...LINT, bits: 128 };

function widthOf({ dialect }: Frame, expression: Expr): IntegerType {
  const type = promoted(expression.type as IntegerType);
  if (dialect.defects && hasLiteralBeyond(LINT, expression)) return INT_128;
  return type.bits === 32 && dialect.wideLiterals && hasLiteralBeyond(DINT, expression) ? LINT : type;
}

export function generateArithmetic(frame: Frame, expression: ExprOf<'arithmetic'>): Value {
  const { operator, left, right, type } = expression;
  const divides = operator === '/' || operator === 'MOD';
  if (type.kind === 'real') {
    const { codes, held } = realOperands(frame, [left, right], type);
    return { code: arithmetic(operator, codes[0]!, codes[1]!, held), held };
  }
  const held = type.kind === 'integer' ? widthOf(frame, expression) : LREAL;
  const [a, b] = [frame.number(left, held), frame.number(right, held)];
  if (frame.dialect.defects && type === TIME && operator === '*') {
    return { code: wholeTime(frame, `multiplyTime(${left.type === TIME ? [a, b] : [b, a]})`, type), held: type };
  }
  const code = arithmetic(operator, a, divides ? nonZero(frame, expression, b) : b, held);
  if (type.kind === 'integer') return { code, held };
  return { code: divides || operator === '*' ? wholeTime(frame, code, type) : code, held: type };
}

export function generateNegation(frame: Frame, { operand, type }: ExprOf<'negate' | 'not'>): Value {
  if (type.kind === 'integer') {
    const held = promoted(type);
    return { code: wrap(`${literal(0n, held)} - ${frame.number(operand, held)}`, held), held };
  }
  const { code, held } = frame.value(operand);
  return { code: type.kind === 'real' ? `(-${code})` : `(0 - ${code})`, held };
}

/** Whether working it out costs less than a branch around it, and can neither fault nor change anything. */
function isCheap(expression: Expr): boolean {
  switch (expression.kind) {
    case 'member':
      return isCheap(expression.object);
    case 'not':
      return isCheap(expression.operand);
    case 'logic':
      return isCheap(expression.left) && isCheap(expression.right);
    default:
      return ['constant', 'variable', 'memory', 'self'].includes(expression.kind);
  }
}

const isBitwise = ({ operator, eager, right }: ExprOf<'logic'>) => operator === 'XOR' || eager || isCheap(right);

export function generateLogic(frame: Frame, expression: ExprOf<'logic'>): Value {
  const { operator, left, right, type } = expression;
  if (type.kind === 'integer') {
    const held = promoted(type);
    const code = `${frame.number(left, held)} ${BITWISE[operator]} ${frame.number(right, held)}`;
    return { code: held.signed || isBig(held) ? `(${code})` : wrap(code, held), held };
  }
  if (!isBitwise(expression)) return asBit(frame.condition(expression));
  return { code: `(${frame.stored(left)} ${BITWISE[operator]} ${frame.stored(right)})`, held: BOOL };
}

export function generateNot(frame: Frame, { operand, type }: ExprOf<'negate' | 'not'>): Value {
  if (frame.dialect.defects && type.kind === 'integer' && type.bits < 32) {
    return { code: `(~${frame.number(operand, DINT)})`, held: DINT };
  }
  const code = frame.stored(operand);
  return { code: type === BOOL ? `(${code} ^ 1)` : wrap(`~${code}`, type as IntegerType), held: type };
}

export const asBit = (condition: string): Value => ({ code: `(${condition} ? 1 : 0)`, held: BOOL });

/** What stands on either side of a JavaScript comparison of two values. */
export const comparable = ({ dialect }: Frame, type: Type, left: string, right: string): [string, string] =>
  dialect.defects && type.kind === 'string' ? [`compareStarts(${left}, ${right})`, '0'] : [left, right];

function generateComparison(frame: Frame, { operator, left, right, operandType }: ExprOf<'compare'>): string {
  const compare = (a: string, b: string, strict = '=') =>
    `(${a} ${operator === '=' ? `==${strict}` : operator === '<>' ? `!=${strict}` : operator} ${b})`;
  if (operandType.kind === 'real') {
    const { codes } = realOperands(frame, [left, right], operandType);
    return compare(codes[0]!, codes[1]!);
  }
  if (operandType.kind === 'integer') {
    // JavaScript compares numbers and bigints by their exact values, whatever their signs.
    const [a, b] = [plainInteger(frame, left), plainInteger(frame, right)];
    return compare(a.code, b.code, isBig(a.held) === isBig(b.held) ? '=' : '');
  }
  const [a, b] = comparable(frame, operandType, frame.stored(left), frame.stored(right));
  if (operandType.kind !== 'pointer' || isAggregate(operandType.target)) return compare(a, b);
  return `(${operator === '=' ? '' : '!'}sameReference(${a}, ${b}))`;
}

export function generateCondition(frame: Frame, expression: Expr): string {
  if (expression.kind === 'compare') return generateComparison(frame, expression);
  if (expression.kind === 'not') return `(!${frame.condition(expression.operand)})`;
  if (expression.kind !== 'logic' || expression.eager || expression.operator === 'XOR') {
    return `(${frame.stored(expression)} !== 0)`;
  }
  const { operator, left, right } = expression;
  return `(${frame.condition(left)} ${operator === 'AND' ? '&&' : '||'} ${frame.condition(right)})`;
}

/** An integer argument that is a count or a position. */
export const count = (frame: Frame, expression: Expr): string => asDouble(plainInteger(frame, expression));
