import { literalValue } from './coerce.ts';
import { contains, type Expr } from './tree.ts';
import { ULINT } from './types.ts';

/** Whether bits that NOT set beyond a BYTE or a WORD survive in C, which computes in 32. */
export function hasNarrowNot(expression: Expr): boolean {
  if (expression.type.kind !== 'integer' || expression.type.bits >= 32) return false;
  if (expression.kind !== 'logic') return expression.kind === 'not';
  const sides = [expression.left, expression.right];
  return expression.operator === 'AND' ? sides.every(hasNarrowNot) : sides.some(hasNarrowNot);
}

const isLength = (part: Expr) => part.kind === 'builtin' && (part.name === 'LEN' || part.name === 'FIND');

function couldBeUnsigned(part: Expr): boolean {
  if (part.kind === 'arithmetic') return couldBeUnsigned(part.left) && couldBeUnsigned(part.right);
  return isLength(part) || (literalValue(part) ?? -1n) >= 0n;
}

/** OpenPLC takes LEN and FIND for ULINT where nothing else in a comparison has a type. Only a difference shows that. */
export const subtractsFromLength = (sides: readonly Expr[]): boolean =>
  sides.every(couldBeUnsigned) &&
  sides.some((side) => contains(side, (part) => part.kind === 'arithmetic' && part.operator === '-'));

export function asUnsigned(part: Expr): Expr {
  if (part.kind !== 'arithmetic') return part;
  return { ...part, left: asUnsigned(part.left), right: asUnsigned(part.right), type: ULINT };
}
