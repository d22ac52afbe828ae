import { formatMs } from '../report/describe.ts';
import { textTable } from '../report/table.ts';
import type { Call, ConsoleCommand } from './command.ts';

function printStatus({ live, print }: Call): void {
  const { panel } = live;
  for (const { name } of live.nodes.all) {
    const { connections, requests, exceptions, watchdog } = panel.diagnostics(name);
    const { listening, unsaved, restartRequired } = live.configuration(name).summary;
    const facts = [
      listening,
      `${connections} connected, ${requests} requests, ${exceptions} refused`,
      watchdog && `watchdog ${watchdog.state}`,
      unsaved && 'unsaved changes',
      restartRequired && 'restart required',
    ];
    print(`${name}: ${facts.filter(Boolean).join(', ')}`);
  }
  const { forces, faults } = panel.overlays();
  for (const { signal, value } of forces) print(`forced: ${signal} = ${value}`);
  for (const { text } of faults) print(`fault: ${text}`);
  for (const error of live.host.errors) print(`error: ${error}`);
  const { state, name, step, checks, checkCount, verdict, reason } = live.scenarios.view;
  if (state === 'finished') print(`last scenario: ${name}, ${verdict}: ${reason}`);
  if (state !== 'running') return;
  const at = `at ${formatMs(panel.bench.clock.now / 1000)}, ${checks.length} of ${checkCount} checks decided`;
  print(`scenario ${name}: ${at}${step ? `; ${step.text}` : ''}`);
}

export const BENCH_COMMANDS: readonly ConsoleCommand[] = [
  {
    usage: 'show [TEXT]',
    summary: 'Prints the table of channels, or those with this text in their code or name',
    run: ({ monitor, words, print }) => print(monitor.table(words[0])),
  },
  {
    usage: 'monitor [TEXT]',
    summary: 'Follows only the channels with this text, or all; "monitor off" follows none',
    run: ({ monitor, words: [text = ''] }) => monitor.follow(text === 'off' ? undefined : text),
  },
  { usage: 'status', summary: 'Connections, watchdogs, forces, faults and the scenario', run: printStatus },
  {
    usage: 'scenario list',
    summary: "Lists the project's scenarios",
    async run({ live, print }) {
      const rows = (await live.scenarios.list()).map(({ file, name, description = '' }) => [file, name, description]);
      print(rows.length > 0 ? textTable(rows) : 'the project has no scenarios');
    },
  },
  {
    usage: 'scenario start NAME',
    summary: 'Runs one of them, by its file or its name',
    run: ({ live, words }) => live.scenarios.start(words[0]!),
  },
  { usage: 'scenario abort', summary: 'Ends the scenario, as ERROR', run: ({ live }) => live.scenarios.abort() },
  { usage: 'quit', summary: 'Stops the bench', run: ({ quit }) => quit() },
];
