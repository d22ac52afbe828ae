import type { Command } from 'commander';
import type { MutateFlags } from '../grading.ts';
import { collect, option } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export function addMutateCommand(program: Command, terminal: Terminal): void {
  program
    .command('mutate')
    .description('grade the scenarios: make one mistake at a time in the program, and list those that they let pass')
    .argument('<scenario...>', 'scenario files, or folders of them')
    .option('--only <name>', 'mutate only this file, folder, block or Block.Method; repeatable', collect(String))
    .addOption(option.minScore().conflicts('shard'))
    .addOption(option.program())
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.filter())
    .addOption(option.jobs())
    .addOption(option.shard())
    .addOption(option.seed())
    .action(async (paths: string[], flags: MutateFlags) => {
      const { mutateAndReport } = await import('../grading.ts');
      await mutateAndReport(paths, flags, terminal);
    });
}
