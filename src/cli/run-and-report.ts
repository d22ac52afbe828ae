import { availableParallelism } from 'node:os';
import { type RunOptions, Suite } from '../campaign/suite.ts';
import type { SuiteResult } from '../campaign/suite-files.ts';
import { Watch } from '../campaign/watch.ts';
import { toMs } from '../core/clock.ts';
import { UserError } from '../core/errors.ts';
import { isFolder } from '../files/folders.ts';
import { coverageLine } from '../report/coverage.ts';
import { Progress } from '../report/progress.ts';
import { complaints, printable, QUIET_EVENTS, TerminalReporter } from '../report/terminal.ts';
import { loadRequirements } from '../report/traceability.ts';
import type { RunFlags } from './commands/run.ts';
import { listenOptions, withAgent } from './listening.ts';
import { type OpcUaService, openOpcUa, stateFolderOfRun } from './opcua.ts';
import { peopleOf } from './people.ts';
import { EXIT_STATUS, type Terminal } from './terminal.ts';

/** Ends `run` and `merge`. `printed` is what `--json` shows. */
export function reportSuite(suite: SuiteResult, printed: object | undefined, terminal: Terminal): void {
  const { stdout, stderr } = terminal;
  if (printed) stdout.write(`${JSON.stringify(printed, null, 2)}\n`);
  // The results in the JSON cannot show what is wrong with the suite as a whole.
  const toBeTold = !printed || suite.errors.length + suite.gaps.length > 0;
  if (suite.out !== undefined && toBeTold) new TerminalReporter(printed ? stderr : stdout, false).summary(suite);
  if (suite.coverage) (printed ? stderr : stdout).write(`Coverage: ${coverageLine(suite.coverage)}\n`);
  terminal.exitStatus = EXIT_STATUS[suite.verdict];
}

export async function runAndReport(
  paths: readonly string[],
  flags: RunFlags,
  terminal: Terminal,
  onInputs?: RunOptions['onInputs'],
): Promise<void> {
  const { stdout, stderr, signal } = terminal;
  const { program, node, plc, seed, trace, plcServer, connectTimeout, pdf, shard, json, verbose = false } = flags;
  const requirements = flags.requirements === undefined ? undefined : loadRequirements(flags.requirements);
  const progress = new Progress(stderr);
  // With --json, standard output holds the result alone.
  const forPeople = json ? stderr : stdout;
  const output = {
    isTTY: forPeople.isTTY,
    hasColors: () => forPeople.hasColors?.() ?? false,
    write(text: string) {
      progress.clear();
      forPeople.write(text);
    },
  };
  const reporter = json && !verbose ? undefined : new TerminalReporter(output, verbose);

  const people = await peopleOf(flags, terminal, output);
  let opcua: OpcUaService | undefined;
  const ended = await withAgent(flags.agentPort, { output, signal }, async (agent) => {
    opcua = await openOpcUa(flags, { env: terminal.env, output, stateFolder: () => stateFolderOfRun(paths, node) });
    const suite: Suite = new Suite(paths, {
      ...{ program, node, plc, seed, trace, plcServer, agent, signal, pdf, requirements, shard, onInputs },
      ...listenOptions(flags, output),
      ...people.options,
      out: flags.out ?? true,
      jobs: flags.jobs ?? availableParallelism(),
      filters: flags.filter,
      coverage: flags.coverage,
      connectTimeoutMs: connectTimeout && toMs(connectTimeout),
      eventTypes: verbose ? undefined : QUIET_EVENTS,
      onProgress: (state) => (people.areAsked() ? progress.clear() : progress.update(state)),
      onEvent: reporter && ((event) => reporter.event(event)),
      ...(opcua && {
        onBench(bench) {
          people.options.onBench?.(bench);
          opcua!.show(bench);
        },
      }),
      onResult(result) {
        people.finished(result);
        reporter?.result(result);
        if (reporter && !suite.single) output.write('\n');
      },
    });
    progress.restart();
    return suite.run().finally(() => progress.clear());
  }).finally(() => Promise.all([people.close(), opcua?.close()]));

  const several = ended.out !== undefined || isFolder(paths[0]!);
  reportSuite(ended, json ? (several ? ended.results : ended.results[0]) : undefined, terminal);
}

/** Runs again after each change, until Ctrl-C. The exit status is that of the last round. */
export async function watchAndReport(paths: readonly string[], flags: RunFlags, terminal: Terminal): Promise<void> {
  const { stderr, signal } = terminal;
  const named = [...paths, ...(flags.program ?? []), flags.node, flags.requirements].filter(
    (path) => path !== undefined,
  );
  // Kept from round to round, because a round with a bad file does not get as far as naming them.
  const inputs = new Set<string>();
  for (;;) {
    const watch = new Watch(named);
    watch.add(inputs);
    try {
      await runAndReport(paths, flags, terminal, (files) => {
        for (const file of files) inputs.add(file);
        watch.add(files);
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      watch.addWithFolders(error.problems.flatMap(({ at }) => (at ? [at.file] : [])));
      stderr.write(complaints(error));
      terminal.exitStatus = EXIT_STATUS.USAGE;
    }
    if (signal.aborted) return;
    stderr.write('\nWatching for changes; Ctrl-C stops.\n');
    const file = await watch.changed(signal);
    if (file === undefined) return;
    stderr.write(`${printable(file)} changed\n\n`);
  }
}
