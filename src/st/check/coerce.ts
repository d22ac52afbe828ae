import { Mistake, textOf, unsupported } from '../syntax/source.ts';
import { isSubtype, nameOf } from './symbols.ts';
import { constant, type Expr } from './tree.ts';
import {
  ANY_INT,
  ANY_REAL,
  DINT,
  ELEMENTARY,
  fits,
  type IntegerType,
  isComposite,
  isNumber,
  isUntyped,
  LINT,
  LREAL,
  NULL_POINTER,
  type NumberType,
  type PointerType,
  SIGNED,
  sameType,
  type Type,
  ULINT,
  UNSIGNED,
} from './types.ts';

export const quoted = ({ range }: Pick<Expr, 'range'>): string => `"${textOf(range)}"`;

export function wrongType(expression: Expr, expected: string, advice = ''): Mistake {
  const { type, range } = expression;
  const actual = type.kind === 'void' && type !== NULL_POINTER ? 'gives no value' : `is ${type.name}`;
  return new Mistake(`expected ${expected}, but ${quoted(expression)} ${actual}${advice}`, range);
}

/** The value of a literal, or of arithmetic on literals. */
export const literalValue = (expression: Expr): bigint | undefined =>
  expression.kind === 'constant' && expression.type === ANY_INT ? (expression.value as bigint) : undefined;

const isNull = (expression: Expr): boolean => expression.type === NULL_POINTER || literalValue(expression) === 0n;

const mixesWithIntegers = ({ enumeration }: IntegerType) => enumeration?.numeric ?? true;

function isAssignable(from: Type, to: Type): boolean {
  if (from.kind === 'integer' && to.kind === 'integer') {
    if (from.enumeration && to.enumeration) return from.enumeration === to.enumeration;
    return mixesWithIntegers(to) && from.bits <= to.bits;
  }
  if (from.kind === 'string' && to.kind === 'string') return from.wide === to.wide;
  if (from.kind === 'time' && to.kind === 'time') return from.family === to.family;
  if (to.kind === 'interface') return isComposite(from) && isSubtype(from, to);
  return to.kind === 'real' && isNumber(from);
}

function canReferTo(actual: Type, { target }: PointerType): boolean {
  if (actual.kind === 'string' && target.kind === 'string') {
    return actual.wide === target.wide && actual.length >= target.length;
  }
  if (isComposite(actual) && actual.kind !== 'interface' && actual.kind === target.kind) {
    return isSubtype(actual, target);
  }
  return sameType(actual, target);
}

function coerceLiteral(expression: Expr, type: Type): Expr | undefined {
  if (expression.kind !== 'constant') return undefined;
  const { value, range } = expression;
  if ((type.kind === 'pointer' || type.kind === 'interface') && isNull(expression)) return constant(null, type, range);
  if (!isUntyped(expression.type)) return undefined;
  if (type.kind === 'real') {
    const real = type.bits === 32 ? Math.fround(Number(value)) : Number(value);
    if (!Number.isFinite(real)) throw new Mistake(`${textOf(range)} is too large for ${type.name}`, range);
    return constant(real, type, range);
  }
  if (type.kind === 'bool' && (value === 0n || value === 1n)) return constant(Number(value), type, range);
  if (type.kind !== 'integer' || typeof value !== 'bigint' || !mixesWithIntegers(type)) return undefined;
  if (fits(value, type)) return constant(value, type, range);
  throw new Mistake(`${value} does not fit ${type.name}, which holds ${type.min} to ${type.max}`, range);
}

/** Makes a value fit where `type` is expected. What could lose an integer's high bits must be written out. */
export function coerce(expression: Expr, type: Type): Expr {
  const { type: from, range } = expression;
  const literal = coerceLiteral(expression, type);
  if (literal) return literal;
  if (sameType(from, type)) return expression;
  if (isAssignable(from, type)) return { kind: 'convert', operand: expression, explicit: false, type, range };
  if (from.kind === 'pointer' && type.kind === 'pointer' && canReferTo(from.target, type)) return expression;
  if ([from, type].some(({ kind }) => kind === 'pointer') && [from, type].every(isPointerOrInteger)) {
    throw unsupported(`reinterpreting memory, here ${from.name} as ${type.name},`, range);
  }
  const hasConversion = ELEMENTARY.has(type.name) && ELEMENTARY.has(from.name);
  throw wrongType(expression, type.name, hasConversion ? `; convert it with ${from.name}_TO_${type.name}` : '');
}

const isPointerOrInteger = ({ kind }: Type) => kind === 'pointer' || kind === 'integer';

/** Checks that an expression names storage, and that the code at hand may change it if it is to be `written`. */
export function requirePlace(expression: Expr, written: boolean): void {
  const { range } = expression;
  switch (expression.kind) {
    case 'variable':
    case 'member': {
      const { variable } = expression;
      if (written && (variable.declaration.constant || ('readOnly' in expression && expression.readOnly))) {
        throw new Mistake(`"${nameOf(variable)}" is a constant and cannot be changed`, range);
      }
      if (expression.kind === 'variable') return;
      const { object } = expression;
      const isInside = object.kind === 'self' || object.kind === 'callee';
      if (written && !isInside && variable.owner?.unit?.kind === 'block' && variable.declaration.section !== 'input') {
        throw new Mistake(
          `"${nameOf(variable)}" is not an input of ${object.type.name}, so only that block can set it`,
          range,
        );
      }
      requirePlace(object, written && variable.owner?.kind === 'struct');
      return;
    }
    case 'element':
    case 'bit':
      requirePlace(expression.kind === 'bit' ? expression.operand : expression.array, written);
      return;
    case 'memory':
    case 'dereference':
    case 'self':
    case 'callee':
      return;
    default:
      throw new Mistake(`expected a variable, but ${quoted(expression)} is not one`, range);
  }
}

export function addressOf(place: Expr, type: PointerType): Expr {
  requirePlace(place, false);
  if (place.kind === 'bit') throw unsupported('a reference to one bit of a variable', place.range);
  if (place.kind === 'variable') place.variable.addressTaken = true;
  return { kind: 'addressOf', place, type, range: place.range };
}

/** Binds a VAR_IN_OUT or a REFERENCE TO. */
export function referTo(place: Expr, type: PointerType): Expr {
  if (isNull(place)) return constant(null, type, place.range);
  requirePlace(place, true);
  if (!canReferTo(place.type, type)) {
    const size = type.target.kind === 'string' ? ` with room for ${type.target.length} characters` : '';
    throw wrongType(place, `a variable of type ${type.target.name}${size}`);
  }
  // Passing on a reference does not follow it, so it may be null.
  const isReference = place.kind === 'dereference' && sameType(place.pointer.type, type);
  return isReference ? place.pointer : addressOf(place, type);
}

function widerInteger(a: IntegerType, b: IntegerType): IntegerType {
  const [left, right] = [a.base ?? a, b.base ?? b];
  if (left.bits !== right.bits) return left.bits > right.bits ? left : right;
  return right.signed ? right : left;
}

/** The type in which numbers are combined; undefined if one is no number. `hint` decides among literals alone. */
export function commonNumberType(operands: readonly Expr[], hint?: Type): NumberType | undefined {
  const types = operands.map(({ type }) => type);
  if (!types.every(isNumber)) return undefined;
  const typed = types.filter((type) => !isUntyped(type));
  const reals = typed.filter((type) => type.kind === 'real');
  if (reals.length > 0) return reals.includes(LREAL) ? LREAL : reals[0]!;
  if (types.includes(ANY_REAL)) return hint?.kind === 'real' ? hint : LREAL;
  const integers = typed as IntegerType[];
  let common = integers.reduce(widerInteger, integers[0] ?? (hint?.kind === 'integer' ? (hint.base ?? hint) : DINT));
  for (const value of operands.map(literalValue)) {
    if (value === undefined || fits(value, common)) continue;
    const { bits, signed } = common;
    const candidates = signed || value < 0n ? SIGNED : UNSIGNED;
    common = candidates.find((type) => type.bits > bits && fits(value, type)) ?? (value < 0n ? LINT : ULINT);
  }
  return common;
}

/** The type in which values of any kind are compared, or chosen among. */
export function commonType(operands: readonly Expr[], hint?: Type): Type {
  const typed = operands.filter(({ type }) => !isUntyped(type) && type !== NULL_POINTER).map(({ type }) => type);
  const first = typed[0] ?? (hint?.kind === 'bool' ? hint : undefined);
  const enumerations = typed.filter((type) => type.kind === 'integer' && type.enumeration) as IntegerType[];
  const [enumeration] = enumerations;
  if (enumeration && (enumerations.length === operands.length || !mixesWithIntegers(enumeration))) return enumeration;
  if (first?.kind === 'bool') return first;
  if (first?.kind === 'string') {
    return { ...first, length: Math.max(...typed.map((type) => (type.kind === 'string' ? type.length : 0))) };
  }
  return commonNumberType(operands, hint) ?? typed.find(({ kind }) => kind === 'interface') ?? first ?? DINT;
}
