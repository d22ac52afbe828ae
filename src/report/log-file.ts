import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { RunError, systemReason } from '../core/errors.ts';

const BUFFER_LENGTH = 64 * 1024;

const cannotWrite = (path: string, error: unknown) => new RunError(`cannot write ${path}: ${systemReason(error)}`);

/** Removes what it can. It is for when a write has failed, which is then the error to tell. */
export function discardFile(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {}
}

/** Leaves the whole file or none: the start of a page or a scenario could be taken for all of it. */
export function writeWhole(path: string, content: string): void {
  try {
    writeFileSync(path, content);
  } catch (error) {
    discardFile(path);
    throw cannotWrite(path, error);
  }
}

/** A file that grows as a run goes on. A failed write throws, so that a run without its record cannot pass. */
export class LogFile {
  private pending = '';

  constructor(private readonly path: string) {
    this.guarded(() => writeFileSync(path, ''));
  }

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= BUFFER_LENGTH) this.flush();
  }

  flush(): void {
    const { pending } = this;
    this.pending = '';
    if (pending) this.guarded(() => appendFileSync(this.path, pending));
  }

  private guarded(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }
}
