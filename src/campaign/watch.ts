import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { filesUnder, isFolder } from '../files/folders.ts';
import { FileStamps } from './stamps.ts';

/** Polling works alike on every system, on network drives, and with editors that save by renaming. */
const POLL_MS = 200;
const SOURCE = /\.(ya?ml|st|Tc[A-Z]+|[cm]?[jt]s)$/i;

/** What a round of `--watch` read. It is made before the round, so that no change during it is missed. */
export class Watch {
  private readonly stamps = new FileStamps();
  private readonly folders: string[];

  /** In a folder, a source file that appears is a change too. */
  constructor(paths: readonly string[]) {
    this.folders = paths.filter(isFolder);
    this.stamps.add([...paths.filter((path) => !isFolder(path)), ...this.sources()]);
  }

  add(files: Iterable<string>): void {
    this.stamps.add(files);
  }

  /** For files with a mistake: the cure may be a new file beside them. */
  addWithFolders(files: readonly string[]): void {
    this.stamps.add(files.flatMap((file) => [file, dirname(file)]));
  }

  /** The first file that changes, or undefined after an abort. */
  async changed(signal: AbortSignal): Promise<string | undefined> {
    const known = new Set(this.stamps.files);
    let file: string | undefined;
    while (file === undefined && !signal.aborted) {
      file = this.stamps.changed[0] ?? this.sources().find((each) => !known.has(each));
      // After a change, the pause lets an editor finish writing.
      await setTimeout(POLL_MS);
    }
    return signal.aborted ? undefined : file;
  }

  private sources(): string[] {
    return this.folders.flatMap((folder) => {
      try {
        return filesUnder(folder, SOURCE);
      } catch {
        // A folder that is being removed; the stamps of its files tell of that.
        return [];
      }
    });
  }
}
