import { type Command, Option } from 'commander';
import type { SweepFlags } from '../grading.ts';
import { collect, option, parseTime, wholeNumber } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export function addSweepCommand(program: Command, terminal: Terminal): void {
  program
    .command('sweep')
    .description('fail each input and the link in turn, and list the single faults under which the invariants hold')
    .argument('<scenario>', 'a scenario with invariants')
    .addOption(
      new Option('--moments <number>', 'at how many times, spread over the run, to try each fault (default: 3)')
        .argParser(wholeNumber('The number of moments', 100, 1))
        .conflicts('at'),
    )
    .option('--at <time>', 'try each fault at this time of the run; repeatable', collect(parseTime))
    .option('--only <input>', 'fail only this input, or link; repeatable', collect(String))
    .option('--write-failing <folder>', 'write each failure as a scenario that reproduces it')
    .addOption(option.program())
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.jobs())
    .addOption(option.shard())
    .addOption(option.seed())
    .action(async (file: string, flags: SweepFlags) => {
      const { sweepAndReport } = await import('../grading.ts');
      await sweepAndReport(file, flags, terminal);
    });
}
