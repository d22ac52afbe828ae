#!/usr/bin/env node
import { main } from './main.ts';
import { EXIT_STATUS } from './terminal.ts';

const interrupted = new AbortController();
// `once`: a second Ctrl-C ends the process outright.
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupted.abort());
// A reader that goes away, as `head` does, must not cost a run its result files.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// Plugin code can end the process or throw from a timer. Neither may look like a verdict.
let status: number | undefined;
process.on('exit', () => {
  if (status === undefined) process.stderr.write('wago-sim: error: the process ended before the run did\n');
  process.exitCode = status ?? EXIT_STATUS.ERROR;
});

const { stdout, stderr, env } = process;
status = await main(process.argv.slice(2), {
  stdout,
  stderr,
  stdin: () => process.stdin,
  env,
  signal: interrupted.signal,
});
