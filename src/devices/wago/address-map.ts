import type { AddressArea } from '../profile.ts';

/**
 * Words and bits each have two areas. An area has a direct address, where a read gives inputs and a write sets
 * outputs, and a mirror, where both reach the outputs.
 */
export interface AddressSpace {
  /** How many words or bits the first area holds; its direct address is 0. */
  readonly firstSize: number;
  /** How many both areas hold. */
  readonly size: number;
  readonly secondAddress: number;
}

export const WORDS: AddressSpace = { firstSize: 256, size: 1020, secondAddress: 0x6000 };
export const BITS: AddressSpace = { firstSize: 512, size: 2040, secondAddress: 0x8000 };

const FIRST_MIRROR_OFFSET = 0x0200;
const SECOND_MIRROR_OFFSET = 0x1000;

/** A place is an index into the image, plus `MIRROR` if it was reached through a mirror; or else `NOWHERE`. */
export const MIRROR = 0x1000;
export const INDEX_MASK = MIRROR - 1;
export const NOWHERE = -1;

/** Where `count` words or bits from `address` lie. A run that leaves its area lies nowhere. */
export function locate({ firstSize, size, secondAddress }: AddressSpace, address: number, count: number): number {
  if (address + count <= firstSize) return address;
  if (address < secondAddress) {
    const index = address - FIRST_MIRROR_OFFSET;
    return index >= 0 && index + count <= firstSize ? index + MIRROR : NOWHERE;
  }
  const mirrored = address >= secondAddress + SECOND_MIRROR_OFFSET;
  const index = firstSize + address - secondAddress - (mirrored ? SECOND_MIRROR_OFFSET : 0);
  if (index + count > size) return NOWHERE;
  return mirrored ? index + MIRROR : index;
}

export const directAddress = ({ firstSize, secondAddress }: AddressSpace, index: number): number =>
  index < firstSize ? index : secondAddress + index - firstSize;

export const mirrorAddress = (space: AddressSpace, index: number): number =>
  directAddress(space, index) + (index < space.firstSize ? FIRST_MIRROR_OFFSET : SECOND_MIRROR_OFFSET);

/** Whether a word address is among the coupler's own registers. */
export const isRegisterAddress = (address: number): boolean => address >= 0x1000 && address < 0x3000;

/** Undefined for an address outside the process image. */
export function describeProcessAddress(address: number, bits: boolean, write: boolean): string | undefined {
  const place = locate(bits ? BITS : WORDS, address, 1);
  if (place === NOWHERE) return undefined;
  const index = place & INDEX_MASK;
  const mirrored = place >= MIRROR;
  const [letter, direction] = write || mirrored ? ['Q', 'output'] : ['I', 'input'];
  const name = bits
    ? `%${letter}X${index >> 3}.${index & 7} ${direction} bit`
    : `%${letter}W${index} ${direction} word`;
  return mirrored ? `${name}, read-back mirror` : name;
}

function areasOf(data: AddressArea['data'], space: AddressSpace): AddressArea[] {
  return [[0, space.firstSize - 1] as const, [space.firstSize, space.size - 1] as const].flatMap(([from, to]) => {
    const direct = { data, first: directAddress(space, from), last: directAddress(space, to) };
    const mirror = { data, first: mirrorAddress(space, from), last: mirrorAddress(space, to) };
    return [
      { ...direct, access: 'read', content: `input ${data} ${from} to ${to}` },
      { ...direct, access: 'write', content: `output ${data} ${from} to ${to}` },
      { ...mirror, access: 'read, write', content: `output ${data} ${from} to ${to}` },
    ];
  });
}

export const AREAS: readonly AddressArea[] = [
  ...areasOf('words', WORDS),
  { data: 'words', first: 0x1000, last: 0x2fff, access: 'read, write', content: "the coupler's own registers" },
  ...areasOf('bits', BITS),
];
