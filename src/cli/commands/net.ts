import { setImmediate } from 'node:timers/promises';
import type { Command } from 'commander';
import { RunError } from '../../core/errors.ts';
import { option } from '../options.ts';
import { EXIT_STATUS, type Terminal } from '../terminal.ts';

interface NetFlags {
  out?: string;
  json?: boolean;
  seed?: number;
}

async function timeNetwork(file: string, { out, json, seed }: NetFlags, terminal: Terminal): Promise<void> {
  const [{ loadYaml }, { readNetwork }, { NetworkRun }, { NetworkFiles }, { networkText }] = await Promise.all([
    import('../../files/yaml.ts'),
    import('../../network/plan.ts'),
    import('../../network/run.ts'),
    import('../../report/timing/files.ts'),
    import('../../report/timing/text.ts'),
  ]);
  const plan = readNetwork(loadYaml(file));
  const run = new NetworkRun(plan, seed);
  const files = new NetworkFiles(plan.name, out);
  let result = run.step();
  for (; !result; result = run.step()) {
    await setImmediate();
    if (terminal.signal.aborted) throw new RunError('the run was stopped before its end');
  }
  const written = files.write(result);
  terminal.stdout.write(json ? written.json : networkText(result, written.report));
  terminal.exitStatus = EXIT_STATUS[result.verdict ?? 'PASS'];
}

export function addNetCommand(program: Command, terminal: Terminal): void {
  program
    .command('net')
    .description('time a polling plan on a model of the network; limits on latency give a verdict')
    .argument('<network>', 'the network file')
    .addOption(option.out())
    .addOption(option.json())
    .addOption(option.seed())
    .action((file: string, flags: NetFlags) => timeNetwork(file, flags, terminal));
}
