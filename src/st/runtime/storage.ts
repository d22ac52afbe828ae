import type { Type } from '../check/types.ts';

const SIGNED_ARRAYS = [Int8Array, Int16Array, Int32Array, BigInt64Array];
const UNSIGNED_ARRAYS = [Uint8Array, Uint16Array, Uint32Array, BigUint64Array];

type TypedArrayClass = (new (buffer: ArrayBuffer) => object) & { name: string };

/** The typed array that holds values of a type, if one does. */
export function arrayClassOf(type: Type): TypedArrayClass | undefined {
  if (type.kind === 'bool') return Uint8Array;
  if (type.kind === 'integer') return (type.signed ? SIGNED_ARRAYS : UNSIGNED_ARRAYS)[Math.log2(type.bits / 8)];
  if (type.kind === 'real' && type.bits === 32) return Float32Array;
  return type.kind === 'real' || type.kind === 'time' ? Float64Array : undefined;
}

export const isBig = (type: Type): boolean => type.kind === 'integer' && type.bits >= 64;
