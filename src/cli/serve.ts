import { LiveBench } from '../bench/live/index.ts';
import { isTest } from '../bench/live/served-scenario.ts';
import { BenchConsole } from '../console/console.ts';
import { logEvents } from '../console/log.ts';
import { toMs } from '../core/clock.ts';
import { UserError } from '../core/errors.ts';
import type { ServeFlags } from './commands/serve.ts';
import { listenOptions, withAgent } from './listening.ts';
import { openLiveOpcUa } from './opcua.ts';
import type { Terminal } from './terminal.ts';

const PASSIVE =
  'The node is passive: only a master or the web UI changes its values. --monitor adds a console, and --scenario or --env a plant.';

function applySetting(live: LiveBench, setting: string): void {
  const [, name, value] = /^\s*([^\s=]+)\s*=\s*(\S.*)$/.exec(setting) ?? [];
  try {
    if (!name) throw new UserError('write it as NAME=VALUE, such as DI0.1=ON');
    live.panel.hand.act(name, { action: 'set', value: value! });
  } catch (error) {
    throw error instanceof UserError ? new UserError(`--set ${setting}: ${error.message}`) : error;
  }
}

/** Starts something that runs beside the bench, and is closed with it. */
export type Companion = (live: LiveBench, tell: (line: string) => void) => { close(): unknown };

export async function serve(flags: ServeFlags, terminal: Terminal, companion?: Companion): Promise<void> {
  const { node: nodes, connectTimeout, agentPort, monitor, verbose = false } = flags;
  const quitting = new AbortController();
  const signal = AbortSignal.any([terminal.signal, quitting.signal]);
  const output = { write: (text: string) => benchConsole.print(text) };
  const live = new LiveBench({
    ...flags,
    ...listenOptions(flags, output),
    nodes,
    connectTimeoutMs: connectTimeout && toMs(connectTimeout),
  });
  const benchConsole = new BenchConsole(live, { ...terminal, quit: () => quitting.abort() });
  /** What is closed with the bench. */
  const services: { close(): unknown }[] = [live];
  try {
    logEvents(live, verbose, output.write);
    if (companion) services.push(companion(live, output.write));
    // In place before the first request.
    if (flags.commands !== undefined) await benchConsole.interpreter.executeFile(flags.commands);
    for (const setting of flags.set ?? []) applySetting(live, setting);
    services.push(...(await openLiveOpcUa(live, flags, { env: terminal.env, output })));
    await live.listeners.open();
    if (flags.web !== false) services.push(await (await import('./web.ts')).startWeb(live, flags, terminal, output));

    if ([flags.scenario, flags.env, flags.program, agentPort, monitor].every((given) => given === undefined)) {
      output.write(PASSIVE);
    }
    if (monitor) benchConsole.showMonitor();
    if (isTest(live.scenario) && !live.scenarios.running) live.scenarios.start(live.scenario);
    // A terminal that is read from stops a job in the background, so it is left alone until it is needed.
    const takeInput = () => {
      const input = monitor || live.bench.script.prompts.needed ? terminal.stdin?.() : undefined;
      if (input && (monitor || input.isTTY)) void benchConsole.read(input);
    };
    takeInput();
    if (!monitor) live.host.on('bench', takeInput);
    await withAgent(agentPort, { output, signal }, (agent) => live.run(signal, agent));
  } finally {
    benchConsole.close();
    await Promise.all(services.map((service) => service.close()));
  }
  terminal.stdout.write('stopped\n');
}
