import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { systemReason, UserError } from '../core/errors.ts';
import type { Recording } from './document/recording.ts';
import { EventLog } from './event-log.ts';
import { junitXml } from './junit.ts';
import { discardFile, writeWhole } from './log-file.ts';
import type { RunResult } from './result.ts';

/** A scenario's name as part of a path. */
export const fileNameOf = (name: string): string =>
  name
    .replace(/[^\p{L}\p{N}_.-]+/gu, '_')
    .replace(/^\.+/, '_')
    .slice(0, 80) || 'run';

/** `path`, or else the first of `path-2`, `path-3` and so on that is free. */
export function unusedPath(path: string, isTaken: (path: string) => boolean = existsSync): string {
  let candidate = path;
  for (let copy = 2; isTaken(candidate); copy++) candidate = `${path}-${copy}`;
  return candidate;
}

/** A folder that no earlier run has used. */
export function freshFolder(name: string): string {
  const stamp = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return unusedPath(join('out', `${fileNameOf(name)}-${stamp}`));
}

const unwritable = (folder: string, error: unknown) =>
  new UserError(`cannot write results to ${folder}: ${systemReason(error)}`);

/** Should the work be killed, an earlier PASS must not be taken for its result. */
export function clearFolder(folder: string, files: readonly string[]): void {
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of files) rmSync(join(folder, name), { force: true });
  } catch (error) {
    throw unwritable(folder, error);
  }
}

export function discardFiles(folder: string, names: readonly string[]): void {
  for (const name of names) discardFile(join(folder, name));
}

export const FINAL_FILES = ['result.json', 'junit.xml', 'recording.json', 'report.html', 'report.pdf'];

/** The files of one run. */
export class ResultFiles {
  readonly log: EventLog;

  constructor(
    readonly folder: string,
    bounded: boolean,
  ) {
    clearFolder(folder, [...FINAL_FILES, 'snapshots.csv']);
    try {
      this.log = new EventLog(folder, bounded);
    } catch (error) {
      throw unwritable(folder, error);
    }
  }

  /** `result.json` comes last, so that a folder that has it has the rest. */
  write(result: RunResult, recording: Recording): void {
    const contents = {
      'recording.json': `${JSON.stringify(recording)}\n`,
      'junit.xml': junitXml(result),
      'result.json': `${JSON.stringify(result, null, 2)}\n`,
    };
    for (const [name, content] of Object.entries(contents)) writeWhole(join(this.folder, name), content);
  }

  /** Takes back every file that gives a verdict. */
  discard(): void {
    discardFiles(this.folder, FINAL_FILES);
  }
}
