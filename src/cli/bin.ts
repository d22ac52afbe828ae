#!/usr/bin/env node
import { systemReason } from '../core/errors.ts';
import { main } from './main.ts';
import { standardOutput } from './standard-output.ts';
import { EXIT_STATUS } from './terminal.ts';

const interrupted = new AbortController();
// `once`: a second Ctrl-C ends the process outright.
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupted.abort());

const { stderr, env } = process;
let outputLost = false;
stderr.on('error', () => {});
const stdout = standardOutput((error) => {
  if (!outputLost) stderr.write(`wago-sim: error: cannot write to standard output: ${systemReason(error)}\n`);
  outputLost = true;
});

// Plugin code can end the process or throw from a timer. Neither may look like a verdict.
let status: number | undefined;
process.on('exit', () => {
  if (status === undefined) stderr.write('wago-sim: error: the process ended before the run did\n');
  process.exitCode = status === undefined || (outputLost && status === EXIT_STATUS.PASS) ? EXIT_STATUS.ERROR : status;
});

status = await main(process.argv.slice(2), {
  stdout,
  stderr,
  stdin: () => process.stdin,
  env,
  signal: interrupted.signal,
});
