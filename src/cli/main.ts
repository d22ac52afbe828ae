import { Command, CommanderError } from 'commander';
import { RunError, systemReason, UserError } from '../core/errors.ts';
import { VERSION } from '../core/package.ts';
import { complaints, printable } from '../report/terminal.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addDemoCommand } from './commands/demo.ts';
import { addHealthCommand } from './commands/health.ts';
import { addInitCommand } from './commands/init.ts';
import { addMapCommand } from './commands/map.ts';
import { addMergeCommand } from './commands/merge.ts';
import { addMutateCommand } from './commands/mutate.ts';
import { addNetCommand } from './commands/net.ts';
import { addPlcCommand } from './commands/plc.ts';
import { addRunCommand } from './commands/run.ts';
import { addServeCommand } from './commands/serve.ts';
import { addSimCommand } from './commands/sim.ts';
import { addSweepCommand } from './commands/sweep.ts';
import { addValidateCommand } from './commands/validate.ts';
import { EXIT_STATUS, type Surroundings, type Terminal } from './terminal.ts';

const COMMANDS = [
  addDemoCommand,
  addInitCommand,
  addRunCommand,
  addMutateCommand,
  addSweepCommand,
  addMergeCommand,
  addCompareCommand,
  addServeCommand,
  addHealthCommand,
  addSimCommand,
  addPlcCommand,
  addValidateCommand,
  addMapCommand,
  addNetCommand,
];

/** Each command imports what it needs only when it runs, so that none pays for another's start-up. */
export function createProgram(terminal: Terminal): Command {
  const program = new Command('wago-sim')
    .description('Test a PLC program without hardware: simulated remote I/O, a plant, scenarios and a verdict.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text, write) => write(`wago-sim: ${printable(text.trim())}\n`),
    });
  for (const add of COMMANDS) add(program, terminal);
  return program;
}

/** Runs one command line, and returns its exit status. */
export async function main(args: readonly string[], surroundings: Surroundings): Promise<number> {
  const terminal: Terminal = { ...surroundings, exitStatus: EXIT_STATUS.PASS };
  try {
    await createProgram(terminal).parseAsync(args, { from: 'user' });
    return terminal.exitStatus;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT_STATUS.PASS : EXIT_STATUS.USAGE;
    if (error instanceof UserError) {
      terminal.stderr.write(complaints(error));
      return EXIT_STATUS.USAGE;
    }
    // The system's refusal of a path, such as a full temporary folder, is no bug of ours.
    const { syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
    const known = syscall && path ? new RunError(`cannot use ${path}: ${systemReason(error)}`) : error;
    if (known instanceof RunError) terminal.stderr.write(complaints(known));
    else terminal.stderr.write(`wago-sim: internal error; please report it\n${(error as Error).stack ?? error}\n`);
    return EXIT_STATUS.ERROR;
  }
}
