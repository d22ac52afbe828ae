// Times the built command as a user runs it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'wago-sim-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("usage",JSON.stringify(process.resourceUsage())))';

/** Wall time with start-up, or CPU time if CPU=1 says that the machine is busy; and peak resident memory. */
export function timeExactly(args: readonly string[], expectedStatus = 0): { seconds: number; megabytes: number } {
  const command = ['--import', REPORT_USAGE, inRepository('dist/cli/bin.js'), ...args];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const elapsed = (performance.now() - started) / 1000;
  if (status !== expectedStatus)
    throw new Error(`wago-sim ${args.join(' ')} exited with ${status}:\n${stdout.slice(-2000)}${stderr}`);
  // Worker threads report too, and the main thread last.
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.slice(stderr.lastIndexOf('usage ') + 6));
  return { seconds: process.env.CPU ? (userCPUTime + systemCPUTime) / 1e6 : elapsed, megabytes: maxRSS / 1024 };
}

/** The same, with the results in the scratch folder. */
export const timeCommand = (args: readonly string[], expectedStatus = 0) =>
  timeExactly([...args, '--out', join(scratch, 'out')], expectedStatus);

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

/** Prints a figure against its target. A miss makes the benchmark fail. */
export function atMost(what: string, figure: number, limit: number, unit: string): void {
  console.log(`${what}: ${figure.toFixed(2)}${unit}; target ${limit}${unit} ${figure <= limit ? 'met' : 'MISSED'}`);
  if (figure > limit) process.exitCode = 1;
}
