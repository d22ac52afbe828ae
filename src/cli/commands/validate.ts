import type { Command } from 'commander';
import type { Terminal } from '../terminal.ts';

export function addValidateCommand(program: Command, terminal: Terminal): void {
  program
    .command('validate')
    .description('check nodes, scenarios, networks, requirements and Structured Text without running them')
    .argument('<file...>', 'files or folders; the Structured Text files among them are checked together')
    .action(async (paths: string[]) => {
      const { validate } = await import('../../bench/validate.ts');
      validate(paths, (line) => terminal.stdout.write(`${line}\n`));
    });
}
