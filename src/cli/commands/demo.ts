import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, Option } from 'commander';
import { inPackage } from '../../core/package.ts';
import { option } from '../options.ts';
import type { Terminal } from '../terminal.ts';
import type { RunFlags } from './run.ts';

const EXAMPLE = inPackage('examples/first-fat/');

export function addDemoCommand(program: Command, terminal: Terminal): void {
  program
    .command('demo')
    .description('test a bundled pump controller on the built-in PLC')
    .addOption(
      new Option('--web', 'instead, run a tank and its controller live, for the web UI').conflicts(['json', 'pdf']),
    )
    .addOption(option.webPort().implies({ web: true }))
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.pdf())
    .addOption(option.verbose())
    .action(async (flags: Pick<RunFlags, 'out' | 'json' | 'pdf' | 'verbose'> & { web?: boolean }) => {
      if (flags.web) return (await import('../serve-demo.ts')).serveDemo(flags, terminal);
      const { runAndReport } = await import('../run-and-report.ts');
      await runAndReport([fileURLToPath(new URL('scenario.yaml', EXAMPLE))], flags, terminal);
      const folder = fileURLToPath(EXAMPLE);
      const shown = relative('.', folder).startsWith('..') ? folder : relative('.', folder) || '.';
      if (!flags.json) terminal.stdout.write(`The program and its test are in ${shown}\n`);
    });
}
