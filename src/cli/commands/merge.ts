import type { Command } from 'commander';
import { option } from '../options.ts';
import type { Terminal } from '../terminal.ts';
import type { RunFlags } from './run.ts';

export function addMergeCommand(program: Command, terminal: Terminal): void {
  program
    .command('merge')
    .description('join the shards of a run, mutate or sweep into one verdict and one report; a missing shard is ERROR')
    .argument('<shard...>', 'the result folders of the shards, or a folder that holds them')
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.pdf())
    .addOption(option.requirements())
    .addOption(option.minScore())
    .action(async (paths: string[], flags: RunFlags) => {
      const { mergeGradings } = await import('../grading.ts');
      if (mergeGradings(paths, flags, terminal)) return;
      const { out, json, pdf, requirements } = flags;
      const { mergeShards } = await import('../../campaign/merge.ts');
      const { loadRequirements } = await import('../../report/traceability.ts');
      const { reportSuite } = await import('../run-and-report.ts');
      const listed = requirements === undefined ? undefined : loadRequirements(requirements);
      const suite = await mergeShards(paths, { out, pdf, requirements: listed });
      reportSuite(suite, json ? suite.results : undefined, terminal);
    });
}
