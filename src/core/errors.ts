import { relative } from 'node:path';
import { closest, distance } from 'fastest-levenshtein';

/** A place in a user's file. Lines and columns count from 1. */
export interface SourcePosition {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

export interface Problem {
  readonly message: string;
  readonly at?: SourcePosition | undefined;
}

export function formatPosition({ file, line, column }: SourcePosition): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

/** A position as results show it: the same wherever the project lies and whatever the system. */
export const positionFrom = (folder: string, at: SourcePosition): string =>
  formatPosition({ ...at, file: relative(folder, at.file).replaceAll('\\', '/') });

export function formatProblem({ message, at }: Problem): string {
  const oneLine = message.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
  return at ? `${formatPosition(at)}: ${oneLine}` : oneLine;
}

/** A mistake in a file or on the command line, found before anything runs: one line per problem, and exit status 2. */
export class UserError extends Error {
  override readonly name = 'UserError';
  readonly problems: readonly Problem[];

  constructor(message: string, at?: SourcePosition, further: readonly Problem[] = []) {
    const problems = [{ message, at }, ...further];
    super(problems.map(formatProblem).join('\n'));
    this.problems = problems;
  }
}

/** Something that ends a run under way with the verdict ERROR: a PLC fault, a throwing plugin, bad data. */
export class RunError extends Error {
  override readonly name = 'RunError';

  constructor(message: string, at?: SourcePosition) {
    super(formatProblem({ message, at }));
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
  EEXIST: 'a file of that name is in the way',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file has reached the size that the system allows',
  ELOOP: 'links lead round in a circle',
  ENAMETOOLONG: 'the name is too long',
  EROFS: 'the file system is read-only',
};

/** Why a file operation failed, in plain words. */
export function systemReason(error: unknown): string {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  // Making a folder with its parents gives this code in place of the cause.
  if (syscall === 'mkdir' && code === 'ENOENT') return 'no folder can be made there; is the disk read-only or full?';
  return SYSTEM_ERRORS[code] ?? messageOf(error);
}

const MOST_NAMES_LISTED = 12;

/** The tail of a message about an unknown name: the likely one, or else those that exist. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return 'there are none';
  const folded = names.map((each) => each.toLowerCase());
  const nearest = closest(name.toLowerCase(), folded);
  if (distance(name.toLowerCase(), nearest) <= Math.min(3, Math.ceil(name.length / 3))) {
    return `did you mean "${names[folded.indexOf(nearest)]}"?`;
  }
  const more = names.length > MOST_NAMES_LISTED ? ` and ${names.length - MOST_NAMES_LISTED} more` : '';
  return `expected one of ${names.slice(0, MOST_NAMES_LISTED).join(', ')}${more}`;
}
