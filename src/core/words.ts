/** `1 check`, `2 checks`. */
export const counted = (count: number, noun: string, digits = String(count)): string =>
  `${digits} ${noun}${count === 1 ? '' : 's'}`;
