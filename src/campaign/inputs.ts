import { dirname, isAbsolute, join } from 'node:path';
import type { Bench } from '../bench/bench.ts';
import { inputFiles } from '../bench/recorder/files.ts';
import { VERSION } from '../core/package.ts';
import { FileStamps } from './stamps.ts';
import { digestOf } from './summary.ts';

/** The files that a campaign's benches are made from. */
export class Inputs {
  private readonly stamps = new FileStamps();
  private readonly hashes: string[][] = [];

  /** Returns the bench's files. */
  add(bench: Bench): string[] {
    const inputs = inputFiles(bench);
    const files = inputs.map(({ path }) => (isAbsolute(path) ? path : join(dirname(bench.scenario.file), path)));
    this.hashes.push(inputs.map(({ sha256 }) => sha256));
    this.stamps.add(files);
    return files;
  }

  /** Equal for the same files, settings and version of wago-sim. */
  fingerprint(...settings: unknown[]): string {
    return digestOf([VERSION, ...settings, this.hashes]);
  }

  /** Workers read the files later than the main thread did, so one result could be about two programs. */
  get changes(): string[] {
    return this.stamps.changed.map((file) => `${file} changed while the suite ran`);
  }
}
