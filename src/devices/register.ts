/** One of the coupler's own registers. A block lies wholly at its one address, and does not cover the next ones. */
export interface Register {
  readonly name: string;
  /** The most words in a read that starts here; 1 if left out. */
  readonly words?: number;
  /** Words that it does not give read as 0. Left out if the register is write-only. */
  readonly read?: () => readonly number[];
  /** Takes the one word written, and returns whether it is acceptable. Left out if the register is read-only. */
  readonly write?: (value: number) => boolean;
}

export type RegisterEntry = readonly [address: number, register: Register];

/** Neighbouring one-word registers, where a longer read goes on into the next ones. */
export function run(first: number, registers: readonly Register[], longest = registers.length): RegisterEntry[] {
  return registers.map((register, index) => {
    const reached = registers.slice(index, index + longest);
    const read = () => reached.flatMap((each) => each.read!());
    return [first + index, { ...register, words: reached.length, read }];
  });
}

export const constant = (name: string, value: number): Register => ({ name, read: () => [value] });

/** The `write` of a register that acts on the values it accepts, and refuses all others. */
export const accepting =
  (accepts: (value: number) => boolean, act: (value: number) => void) =>
  (value: number): boolean => {
    if (!accepts(value)) return false;
    act(value);
    return true;
  };

export const anyValue = (): boolean => true;

/** The first character of each pair is in the low byte. */
export function textWords(content: string, words: number): number[] {
  const byte = (index: number) => content.codePointAt(index) ?? 0;
  return Array.from({ length: words }, (_, index) => byte(2 * index) | (byte(2 * index + 1) << 8));
}

export const canRead = (register: Register | undefined, count: number): boolean =>
  register?.read !== undefined && count <= (register.words ?? 1);

export function readRegister(register: Register, count: number, into: Uint16Array): void {
  const words = register.read!();
  for (let index = 0; index < count; index++) into[index] = words[index] ?? 0;
}

/** The result of a mask write. */
export const applyMasks = (word: number, masks: Uint16Array): number => (word & masks[0]!) | (masks[1]! & ~masks[0]!);
