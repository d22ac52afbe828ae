import { fstatSync, writeFileSync } from 'node:fs';
import type { Output } from '../report/terminal.ts';

/** Standard output. Its failure goes to `onFailure` and stops nothing, so that a run still writes its result files. */
export function standardOutput(onFailure: (error: unknown) => void): Output {
  const { stdout } = process;
  if (!fstatSync(stdout.fd).isFile()) {
    // A reader that leaves, as `head` does, has all that it wants.
    return stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || onFailure(error));
  }
  // Node's stream for a file does not notice when the disk takes only part of a write.
  return {
    write(text) {
      try {
        writeFileSync(stdout.fd, text);
      } catch (error) {
        onFailure(error);
      }
    },
  };
}
