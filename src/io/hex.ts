export const hexDigits = (value: number, width: number): string =>
  value.toString(16).toUpperCase().padStart(width, '0');

/** A word or an address as device manuals print it: `0x1A00`. */
export const hex = (word: number): string => `0x${hexDigits(word, 4)}`;
