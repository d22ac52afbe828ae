import { type Command, Option } from 'commander';
import { type Microseconds, toMs } from '../../core/clock.ts';
import { option, parseTime, wholeNumber } from '../options.ts';
import { EXIT_STATUS, type Terminal } from '../terminal.ts';

interface CompareFlags {
  tolerance: number;
  margin?: Microseconds;
  out?: string;
  json?: boolean;
}

export function addCompareCommand(program: Command, terminal: Terminal): void {
  program
    .command('compare')
    .description('show which verdicts, reaction times and trends changed: exit status 1 on a regression')
    .argument('<before>', 'the result folder of a run or a suite, or a result.json')
    .argument('<after>', 'the same, of the later run')
    .addOption(
      new Option('--tolerance <percent>', 'how much slower a reaction may become')
        .argParser(wholeNumber('A tolerance', 10_000))
        .default(10),
    )
    .option('--margin <time>', 'a reaction may always become this much slower (default: one tick)', parseTime)
    .addOption(option.out())
    .addOption(option.json())
    .action(async (before: string, after: string, { tolerance: percent, margin, out, json }: CompareFlags) => {
      const { compareResults } = await import('../../campaign/compare.ts');
      const { comparisonJson, comparisonText, writeComparison } = await import('../../report/comparison-output.ts');
      const comparison = compareResults(before, after, { percent, marginMs: margin && toMs(margin) });
      const page = writeComparison(comparison, out);
      terminal.stdout.write(json ? comparisonJson(comparison) : comparisonText(comparison, page));
      terminal.exitStatus = EXIT_STATUS[comparison.verdict];
    });
}
