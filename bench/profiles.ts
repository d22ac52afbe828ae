// Each profile's request rate beside the 750-362's. It needs Linux, a C compiler and a build:
//   npm run bench -- profiles
import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inRepository, median, scratch } from './command.ts';
import { CONNECTIONS, compile, DEPTHS, measure, start } from './load.ts';

const LEAST = 0.8;
/** All that an ADAM module has in a row. */
const REGISTERS = 8;
const POINTS_PER_UNIT = 500;

const rail = { watchdog: { type: 'alternative' }, modules: ['750-1405', '750-496', '750-455', '750-1504', '750-555'] };
const units = Array.from({ length: 10 }, (_, index) => index + 1);
const pointsOf = (unit_id: number) =>
  Array.from({ length: POINTS_PER_UNIT }, (_, index) => {
    const type = index < POINTS_PER_UNIT / 2 ? 'ai' : 'ao';
    return { name: `p${unit_id}_${index}`, unit_id, type, table: 'holding', address: 2 * index, format: 'float32' };
  });

/** The first is what the others are held against. */
const NODES = [
  { device: 'wago-750-362', ...rail },
  { device: 'wago-750-352', ...rail },
  { device: 'beckhoff-bk9000', modules: ['KL1809', 'KL3458', 'KL3054', 'KL2809', 'KL4004'] },
  { device: 'adam-4000', modules: units.map((unit_id) => ({ article: 'ADAM-4117', unit_id })) },
  { device: 'register-map', points: units.flatMap(pointsOf), on_timeout: { after: '10s', set: { p1_499: 0 } } },
];

const { rounds, seconds } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, seconds: { type: 'string', default: '1' } },
}).values;
const children: ChildProcess[] = [];
try {
  const generator = compile('modbus-load');
  const servers = [];
  for (const node of NODES) {
    const file = join(scratch, `${node.device}.yaml`);
    writeFileSync(file, JSON.stringify(node));
    const serve = ['serve', '--node', file, '--port', '0', '--no-web'];
    servers.push(await start(node.device, [process.execPath, inRepository('dist/cli/bin.js'), ...serve], children));
  }
  console.log(`Reads of ${REGISTERS} registers on ${CONNECTIONS} loopback connections, ${rounds} x ${seconds} s each`);
  const load = ['-r', String(REGISTERS)];
  for (const server of servers) measure(generator, server, DEPTHS.at(-1)!, '1', ...load);
  // Profiles take turns within each round, so that a busy moment on the machine does not fall on one alone.
  for (let round = 0; round < Number(rounds); round++) {
    for (const depth of DEPTHS) {
      for (const server of servers) server.rates.get(depth)!.push(measure(generator, server, depth, seconds, ...load));
    }
  }
  for (const depth of DEPTHS) {
    const base = median(servers[0]!.rates.get(depth)!);
    for (const { name, rates } of servers) {
      const rate = median(rates.get(depth)!);
      const verdict = `${(rate / base).toFixed(2)}x; target ${LEAST}x ${rate >= LEAST * base ? 'met' : 'MISSED'}`;
      console.log(`${depth} in flight, ${name}: ${Math.round(rate / 1000)} thousand a second, ${verdict}`);
      if (rate < LEAST * base) process.exitCode = 1;
    }
  }
} finally {
  for (const child of children) child.kill();
}
