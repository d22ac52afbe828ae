import type { Constant } from '../check/tree.ts';
import { DINT, type IntegerType, type NumberType, type Type, wrapTo } from '../check/types.ts';
import { isBig } from '../runtime/storage.ts';
import type { Arithmetic } from '../syntax/ast.ts';

/** JavaScript for a value. `held` is the type it has at run time, which may be wider than the one it has in ST. */
export interface Value {
  code: string;
  held: Type;
}

/** The only way by which a user's string reaches generated code. */
export function literal(value: Constant, type: Type): string {
  if (typeof value === 'string' || value === null) return JSON.stringify(value);
  let text = Object.is(value, -0) ? '-0' : String(value);
  if (type.kind === 'integer') text = `${wrapTo(BigInt(value), type)}${isBig(type) ? 'n' : ''}`;
  if (type.kind === 'real' && value !== 0) text = String(type.bits === 32 ? Math.fround(Number(value)) : Number(value));
  return text.startsWith('-') ? `(${text})` : text;
}

/** Wraps a whole number, or a bigint if the type has 64 bits. */
export function wrap(code: string, { bits, signed }: IntegerType): string {
  if (bits >= 64) return `BigInt.as${signed ? 'Int' : 'Uint'}N(${bits}, ${code})`;
  if (bits === 32) return signed ? `((${code}) | 0)` : `((${code}) >>> 0)`;
  return signed ? `((${code}) << ${32 - bits} >> ${32 - bits})` : `((${code}) & ${2 ** bits - 1})`;
}

export const wrapBig = (code: string, type: IntegerType): string =>
  isBig(type) ? wrap(code, type) : wrap(`Number(BigInt.asIntN(32, ${code}))`, type);

/** Wraps a whole number of any size. */
export const wrapWhole = (code: string, type: IntegerType): string =>
  wrap(isBig(type) ? `BigInt(${code})` : code, type);

export const asDouble = ({ code, held }: Value): string => (isBig(held) ? `Number(${code})` : code);
export const asBig = ({ code, held }: Value): string => (isBig(held) ? code : `BigInt(${code})`);

/** Converts between integers, and from any number to a real. */
export function convertNumber(value: Value, to: NumberType): string {
  const { code, held } = value;
  if (to.kind === 'real') {
    const isExact =
      to.bits === 64 || (held.kind === 'real' ? held.bits === 32 : held.kind !== 'integer' || held.bits < 32);
    return isExact ? asDouble(value) : `fround(${asDouble(value)})`;
  }
  if (held.kind !== 'integer') return isBig(to) ? asBig(value) : code;
  const holdsAll =
    held.bits === to.bits ? held.signed === to.signed : held.bits < to.bits && (to.signed || !held.signed);
  if (holdsAll) return isBig(to) ? asBig(value) : code;
  return isBig(held) ? wrapBig(code, to) : wrapWhole(code, to);
}

/** Both operands are of `type`, which has at least 32 bits. */
export function arithmetic(operator: Arithmetic, left: string, right: string, type: NumberType): string {
  const code = `${left} ${operator === 'MOD' ? '%' : operator} ${right}`;
  if (type.kind === 'real') return type.bits === 32 ? `fround(${code})` : `(${code})`;
  if (operator !== '*' || isBig(type)) return wrap(code, type);
  return convertNumber({ code: `imul(${left}, ${right})`, held: DINT }, type);
}
