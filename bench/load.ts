// Starts Modbus TCP servers, and puts them under load. It needs Linux and a C compiler.
import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from './command.ts';

export const CONNECTIONS = 15;
export const DEPTHS = [1, 16];
const START_TIMEOUT_MS = 20_000;

export type Command = readonly [program: string, ...arguments: string[]];

export interface Server {
  readonly name: string;
  readonly port: string;
  /** Requests a second in each round, by depth. */
  readonly rates: Map<number, number[]>;
}

export const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
export const canPin = [0, 1].every((core) => spawnSync('taskset', ['-c', String(core), 'true']).status === 0);
const onCore = (core: number, command: Command): Command =>
  canPin ? ['taskset', '-c', String(core), ...command] : command;
export const output = ([program, ...rest]: Command): string => execFileSync(program, rest, { encoding: 'utf8' });

export function compile(name: string, flags: readonly string[] = []): string {
  const program = join(scratch, name);
  output(['cc', '-O2', '-o', program, beside(`${name}.c`), ...flags]);
  return program;
}

export function start(name: string, command: Command, children: ChildProcess[]): Promise<Server> {
  const [program, ...rest] = onCore(0, command);
  const child = spawn(program, rest, { stdio: ['pipe', 'pipe', 'inherit'] });
  children.push(child);
  return new Promise((resolve, reject) => {
    let printed = '';
    child.stdout.on('data', (text) => {
      printed += text;
      const port = /listening on \S+:(\d+)\D/.exec(printed)?.[1];
      if (port) resolve({ name, port, rates: new Map(DEPTHS.map((depth) => [depth, []])) });
    });
    child.on('error', reject).on('exit', () => reject(new Error(`${name} ended before it listened`)));
    setTimeout(() => reject(new Error(`${name} did not start listening`)), START_TIMEOUT_MS).unref();
  });
}

export function measure(
  generator: string,
  { port }: Server,
  depth: number,
  seconds: string,
  ...more: string[]
): number {
  const load: Command = [generator, '-p', port, '-c', String(CONNECTIONS), '-d', String(depth), '-s', seconds, ...more];
  return JSON.parse(output(onCore(1, load))).req_per_s;
}
