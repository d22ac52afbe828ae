import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import { main } from '../../src/cli/main.ts';
import { liveProject, masterAt } from '../live/support.ts';
import { eventually } from '../support/modbus-wire.ts';

/** `serve` in this process, with streams for its terminal. Arguments that start with `./` are the project's. */
export async function startServe(
  args: readonly string[],
  project = liveProject(),
  screen?: { columns: number; rows: number },
) {
  const stdin = Object.assign(new PassThrough(), { isTTY: Boolean(screen) });
  const stdout = Object.assign(
    new PassThrough({ encoding: 'utf8' }),
    screen && { isTTY: true, hasColors: () => true, ...screen },
  );
  const interrupt = new AbortController();
  let output = '';
  let read = 0;
  stdout.on('data', (text) => {
    output += project.local(text);
  });
  const placed = ['serve', '--port', '0', '--no-web', '--out', './out', ...args].map((arg) =>
    arg.startsWith('./') ? project.path(arg) : arg,
  );
  const status = main(placed, {
    stdin: () => stdin,
    stdout,
    stderr: stdout,
    env: { USER: 'pat' },
    signal: interrupt.signal,
  });
  onTestFinished(async () => {
    interrupt.abort();
    await status;
  });

  /** Waits for text that has come since the last that was waited for. */
  const printed = async (pattern: RegExp | string) => {
    await eventually(() => output.slice(read)).toMatch(pattern);
    const text = typeof pattern === 'string' ? pattern : pattern.exec(output.slice(read))![0];
    read = output.indexOf(text, read) + text.length;
    return text;
  };
  const port = Number(/\d+$/.exec(await printed(/listening on 127\.0\.0\.1:\d+/))![0]);
  return {
    ...{ project, status, stdin, printed },
    output: () => output,
    master: () => masterAt(port),
    type(line: string, answer: RegExp | string) {
      stdin.write(`${line}\n`);
      return printed(answer);
    },
  };
}
