import { type Address, AREA_LENGTH, formatAddress, parseAddress, SIZE_BITS, type Size } from '../memory.ts';
import type { Expression, ExpressionOf, Literal } from '../syntax/ast.ts';
import { Mistake, type Range, unsupported } from '../syntax/source.ts';
import { checkCall, readProperty } from './calls.ts';
import { coerce, quoted, wrongType } from './coerce.ts';
import { inlineConstant, integerValue } from './constants.ts';
import {
  findName,
  findQualifier,
  followReference,
  type Meaning,
  selectEnumerator,
  selectMember,
  unknown,
  useVariable,
  visibleNames,
} from './names.ts';
import {
  checkArithmetic,
  checkComparison,
  checkLogic,
  checkNegation,
  checkNot,
  checkPower,
  untypedNumber,
} from './operators.ts';
import type { Scope } from './scope.ts';
import { nameOf } from './symbols.ts';
import { constant, type Expr } from './tree.ts';
import { BIT_STRINGS, BOOL, ELEMENTARY, isNumber, isUntyped, stringType, type Type } from './types.ts';

const MOST_SUGGESTIONS = 200;

function checkLiteral(literal: Literal, range: Range): Expr {
  if (literal.kind === 'integer' || literal.kind === 'real') return untypedNumber(literal.value, range);
  if (literal.kind === 'string') return constant(literal.value, stringType(literal.value.length, literal.wide), range);
  return constant(literal.value, literal.kind === 'bool' ? BOOL : ELEMENTARY.get(literal.typeName)!, range);
}

function checkTypedLiteral(scope: Scope, { type: name, value, range }: ExpressionOf<'typed'>): Expr {
  const type = scope.project.requireType(name);
  if (type.kind === 'integer' && type.enumeration && value.kind === 'name') {
    return selectEnumerator(type, value.name, range);
  }
  return { ...coerce(scope.value(value, type), type), range };
}

export function checkAddress({ text, range }: ExpressionOf<'address'>): Address {
  const address = parseAddress(text);
  if (address) return address;
  const size = (/^%[IQM]([BWDL])/i.exec(text)?.[1]?.toUpperCase() ?? 'X') as Size;
  const [first, last] = [0, AREA_LENGTH[size] - 1].map((index) => formatAddress({ area: 'I', size, index }));
  throw new Mistake(`${text} is not an address; they run from ${first} to ${last}, and likewise for %Q and %M`, range);
}

function checkMemory(scope: Scope, syntax: ExpressionOf<'address'>): Expr {
  const address = checkAddress(syntax);
  const type = BIT_STRINGS.find(({ bits }) => bits === SIZE_BITS[address.size]) ?? BOOL;
  scope.project.reach.noteAddress(formatAddress(address), address, type, syntax.range);
  return { kind: 'memory', address, type, range: syntax.range };
}

function checkBit(operand: Expr, bit: bigint, range: Range): Expr {
  const { type } = operand;
  if (type.kind !== 'integer') throw wrongType(operand, 'an integer or a bit string before a bit number');
  if (bit < 0n || bit >= type.bits) throw new Mistake(`${type.name} has bits 0 to ${type.bits - 1}, not ${bit}`, range);
  return { kind: 'bit', operand, bit: Number(bit), type: BOOL, range };
}

function checkMember(scope: Scope, { object, name, range }: ExpressionOf<'member'>): Meaning {
  const { project } = scope;
  const qualifier = object.kind === 'name' && !findName(scope, object.name, false) && findQualifier(scope, object.name);
  const parent = qualifier || resolve(scope, object);
  if (parent.kind === 'enumeration') return selectEnumerator(parent.type, name, range);
  if (parent.kind === 'list') {
    const global = project.findGlobal(name, parent.name.key);
    if (!global) throw unknown('global variable', name, project.globals.map(nameOf));
    return useVariable(scope, global, range);
  }
  const value = toExpression(scope, parent);
  const member = selectMember(scope, value, name, range);
  if (member) return member;
  // `status.READY` picks the bit that a constant numbers.
  const number = value.type.kind === 'integer' && findName(scope, name, false);
  const bit = number ? integerValue(inlineConstant(toExpression(scope, number))) : undefined;
  if (bit === undefined) throw wrongType(value, `a structure or a block before ".${name.text}"`);
  return checkBit(value, bit, range);
}

function checkElement(scope: Scope, syntax: ExpressionOf<'index'>): Expr {
  const { range } = syntax;
  const array = scope.place(syntax.array);
  const { type } = array;
  if (type.kind === 'pointer') throw unsupported('pointer arithmetic', range);
  if (type.kind === 'string') throw unsupported('reinterpreting memory, here a string as an array,', range);
  if (type.kind !== 'array') throw wrongType(array, 'an array');
  if (syntax.indices.length !== type.dimensions.length) {
    const wanted = type.dimensions.length === 1 ? '1 index' : `${type.dimensions.length} indices`;
    throw new Mistake(`${quoted(array)} takes ${wanted}, not ${syntax.indices.length}`, range);
  }
  const indices = type.dimensions.map(({ low, high }, dimension) => {
    const index = scope.value(syntax.indices[dimension]!);
    if (index.type.kind !== 'integer') throw wrongType(index, 'an integer as the index');
    const value = integerValue(index);
    if (value !== undefined && (value < low || value > high)) {
      throw new Mistake(`the index ${value} is outside ${low}..${high}`, index.range);
    }
    return index;
  });
  return followReference({ kind: 'element', array, indices, type: type.element, range });
}

function checkDereference(scope: Scope, syntax: ExpressionOf<'dereference'>): Expr {
  const { range } = syntax;
  const pointer = scope.place(syntax.pointer);
  if (pointer.type.kind !== 'pointer') throw wrongType(pointer, 'a pointer before "^"');
  if (pointer.kind === 'addressOf') return { ...pointer.place, range };
  return { kind: 'dereference', pointer, type: pointer.type.target, range };
}

function checkUnary(scope: Scope, { operator, operand, range }: ExpressionOf<'unary'>, hint: Type | undefined): Expr {
  const value = scope.value(operand, hint);
  if (operator === 'NOT') return checkNot(value, range, hint);
  if (operator === '-') return checkNegation(value, range);
  if (!isNumber(value.type)) throw wrongType(value, 'a number');
  return value;
}

function checkBinary(scope: Scope, syntax: ExpressionOf<'binary'>, wanted: Type | undefined): Expr {
  const { operator, range } = syntax;
  const hint = /[<=>]/.test(operator) ? undefined : wanted;
  // An enumerator that several types have takes its type from the other side.
  const isEnumerator = syntax.left.kind === 'name' && scope.project.enumerationsWith(syntax.left.name.key).length > 1;
  const early = isEnumerator ? scope.value(syntax.right) : undefined;
  const left = scope.value(syntax.left, early?.type ?? hint);
  const right = early ?? scope.value(syntax.right, isUntyped(left.type) ? hint : left.type);
  const operands = { left, right, range, hint };
  switch (operator) {
    case '+':
    case '-':
    case '*':
    case '/':
    case 'MOD':
      return checkArithmetic(scope, operator, operands);
    case '**':
      return checkPower(operands);
    case 'AND':
    case 'OR':
    case 'XOR':
    case 'AND_THEN':
    case 'OR_ELSE':
      return checkLogic(scope, operator, operands);
    default:
      return checkComparison(scope, operator, operands);
  }
}

export function resolve(scope: Scope, syntax: Expression, hint?: Type): Meaning {
  switch (syntax.kind) {
    case 'literal':
      return checkLiteral(syntax.literal, syntax.range);
    case 'typed':
      return checkTypedLiteral(scope, syntax);
    case 'name': {
      const meaning = findName(scope, syntax.name, false, hint);
      // Few mistakes are shown, and a search of every name for each of thousands would take minutes.
      const known = () => (scope.project.mistakes.size < MOST_SUGGESTIONS ? visibleNames(scope) : undefined);
      if (!meaning) throw scope.once(syntax.name.key, () => unknown('name', syntax.name, known()));
      return meaning;
    }
    case 'address':
      return checkMemory(scope, syntax);
    case 'member':
      return checkMember(scope, syntax);
    case 'bit':
      return checkBit(scope.place(syntax.object), syntax.bit, syntax.range);
    case 'index':
      return checkElement(scope, syntax);
    case 'dereference':
      return checkDereference(scope, syntax);
    case 'call':
      return followReference(checkCall(scope, syntax, hint));
    case 'unary':
      return checkUnary(scope, syntax, hint);
    case 'binary':
      return checkBinary(scope, syntax, hint);
    case 'refused':
      throw unsupported(syntax.what, syntax.range);
  }
}

export function toExpression(scope: Scope, meaning: Meaning): Expr {
  if (meaning.kind === 'property') return followReference(readProperty(scope, meaning));
  if (meaning.kind !== 'routine' && meaning.kind !== 'enumeration' && meaning.kind !== 'list') return meaning;
  const advice = meaning.kind === 'routine' ? '; call it with brackets' : '';
  throw new Mistake(`${quoted(meaning)} is not a value${advice}`, meaning.range);
}
