import type { LiveBench } from '../bench/live/index.ts';
import type { BenchEvent } from '../core/events.ts';
import { printable } from '../report/terminal.ts';

/** They come too often for a log, unless it is verbose. */
const FREQUENT: readonly BenchEvent['type'][] = ['output', 'step', 'snapshot'];

function lineOf(event: BenchEvent): string {
  const reason = event.type === 'check' && event.check.verdict !== 'PASS' && event.check.reason;
  return event.type === 'start' ? `scenario ${event.message}` : `${event.message}${reason ? `: ${reason}` : ''}`;
}

/** One plain line for each thing that happens. */
export function logEvents(live: LiveBench, verbose: boolean, print: (line: string) => void): void {
  for (const notice of live.notices) print(printable(`warning: ${notice}`));
  for (const error of live.host.errors) print(printable(`error: ${error}`));
  live.host.on('event', (event) => {
    if (verbose || !FREQUENT.includes(event.type)) print(printable(lineOf(event)));
  });
  live.scenarios.on('finished', ({ host }) => print(printable(`Results are in ${host.out}`)));
}
