import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './project.ts';

/** A program in another process, which is ended with the test. */
export class Started {
  output = '';
  readonly exited: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(command: string, args: readonly string[], cwd?: string, env?: NodeJS.ProcessEnv) {
    this.child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.child.stdout!, this.child.stderr!]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text;
      });
    }
    this.exited = once(this.child, 'close').then(([status]) => status);
    onTestFinished(() => void this.child.kill('SIGKILL'));
  }

  /** The first group of `pattern`, once the program has printed it. */
  async printed(pattern: RegExp): Promise<string> {
    for (let over = false; !pattern.test(this.output);) {
      if (over) throw new Error(`the program ended without printing ${pattern}:\n${this.output}`);
      const more = new Promise<boolean>((resolve) => setTimeout(resolve, 10, false));
      over = await Promise.race([this.exited.then(() => true), more]);
    }
    return pattern.exec(this.output)![1] ?? '';
  }

  kill(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** The built command, as a user starts it. */
export const startWagoSim = (args: readonly string[], cwd?: string, env?: NodeJS.ProcessEnv): Started =>
  new Started(process.execPath, [join(ROOT, 'dist/cli/bin.js'), ...args], cwd, env);

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
