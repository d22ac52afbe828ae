import { SECOND } from '../../core/clock.ts';
import { LEFT, REPLACE as standardReplace } from './strings.ts';

// What OpenPLC v3 gets wrong. Generated code calls these by name, in place of the standard functions of that name.

/** The search never looks back into a partial match, and finds nothing only if it ends one character short. */
export function FIND(text: string, part: string): number {
  let start = 0;
  let end = 0;
  for (; end < text.length && end - start < part.length; end++) {
    if (text[end] !== part[end - start]) start = end + 1;
  }
  return end - start === part.length - 1 ? 0 : start + 1;
}

export const REPLACE = (text: string, part: string, length: number, position: number): string =>
  standardReplace(text, LEFT(part, length), length, position);

/** Looks no further than the end of the shorter string. */
export function compareStarts(left: string, right: string): number {
  if (left.startsWith(right) || right.startsWith(left)) return 0;
  return left < right ? -1 : 1;
}

/** The fraction is rounded before the whole seconds are added, which can change the last bit. */
export const addSeconds = (time: number): number => Math.trunc(time / SECOND) + (time % SECOND) / SECOND;

const NANOSECONDS_HELD = 2 ** 31;

/** The fraction of a second is multiplied in 32 bits of nanoseconds, and overflows as on an x86 processor. */
export function multiplyTime(time: number, factor: number): number {
  const fraction = time % SECOND;
  const nanoseconds = fraction * 1000 * factor;
  return (
    (time - fraction) * factor + (Math.abs(nanoseconds) < NANOSECONDS_HELD ? nanoseconds : -NANOSECONDS_HELD) / 1000
  );
}
