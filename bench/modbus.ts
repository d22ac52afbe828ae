// Measures `wago-sim serve` beside three other Modbus TCP servers. It needs Linux, a C compiler, libmodbus and a build:
//   npm run bench -- modbus
import type { ChildProcess } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { median } from './command.ts';
import {
  beside,
  CONNECTIONS,
  type Command,
  canPin,
  compile,
  DEPTHS,
  measure,
  output,
  type Server,
  start,
} from './load.ts';

const TARGETS = [
  { depth: 16, peer: 'libmodbus', least: 5 },
  { depth: 1, peer: 'bare Node', least: 0.9 },
];

/** Returns whether every target is met. */
function report(servers: readonly Server[]): boolean {
  const ratesOf = (name: string, depth: number) => servers.find((server) => server.name === name)!.rates.get(depth)!;
  const row = (label: string, cells: string[]) => label.padEnd(12) + cells.map((cell) => cell.padStart(24)).join('');
  const thousands = (rate: number) => Math.round(rate / 1000);
  const cell = (rates: number[]) =>
    `${thousands(median(rates))} (${thousands(Math.min(...rates))}-${thousands(Math.max(...rates))})`;

  console.log('\nThousands of requests a second: median (least-most)');
  const headings = DEPTHS.map((depth) => `${depth} in flight`);
  console.log(row('server', headings));
  for (const { name, rates } of servers) console.log(row(name, [...rates.values()].map(cell)));
  console.log();
  const verdicts = TARGETS.map(({ depth, peer, least }) => {
    const ratio = median(ratesOf('wago-sim', depth)) / median(ratesOf(peer, depth));
    const met = ratio >= least;
    console.log(`${depth} in flight: ${ratio.toFixed(2)}x ${peer}; target ${least}x ${met ? 'met' : 'MISSED'}`);
    return met;
  });
  return verdicts.every(Boolean);
}

const { rounds, seconds } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, seconds: { type: 'string', default: '1' } },
}).values;
const children: ChildProcess[] = [];
try {
  const generator = compile('modbus-load');
  const libmodbusFlags = output(['pkg-config', '--cflags', '--libs', 'libmodbus']).trim().split(/\s+/);
  const node = process.execPath;
  const commands: Record<string, Command> = {
    'wago-sim': [node, beside('../dist/cli/bin.js'), 'serve', '--node', beside('modbus-node.yaml'), '--port', '0'],
    libmodbus: [compile('modbus-libmodbus', libmodbusFlags)],
    jsmodbus: [node, beside('modbus-peers.mjs'), 'jsmodbus'],
    'bare Node': [node, beside('modbus-peers.mjs'), 'bare'],
  };
  const servers = await Promise.all(Object.entries(commands).map(([name, command]) => start(name, command, children)));

  console.log(
    `Modbus TCP: reads of 10 registers on ${CONNECTIONS} loopback connections, ${rounds} x ${seconds} s each`,
  );
  console.log(
    `Node ${process.version}, ${cpus()[0]?.model}, ${canPin ? 'server and load on a core each' : 'unpinned'}`,
  );
  for (const server of servers) measure(generator, server, DEPTHS.at(-1)!, '1');
  // Servers take turns within each round, so that a busy moment on the machine does not fall on one alone.
  for (let round = 0; round < Number(rounds); round++) {
    for (const depth of DEPTHS) {
      for (const server of servers) server.rates.get(depth)!.push(measure(generator, server, depth, seconds));
    }
  }
  if (!report(servers)) process.exitCode = 1;
} finally {
  for (const child of children) child.kill();
}
