// Each feature through the interface that users call, on a small input, a large one and ten times that.
// ONLY=text picks rows. The target is that ten times the input costs no more than GROWTH times as long.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { inRepository, scratch, timeExactly } from './command.ts';
import { logIn, startServer } from './served.ts';
import * as projects from './wide-projects.ts';

const GROWTH = 12;
const library: typeof import('../src/index.ts') = await import(inRepository('dist/index.js'));

interface Row {
  readonly what: string;
  readonly sizes: readonly [small: number, large: number];
  readonly files: (size: number) => projects.Files;
  /** Both the number of runs and the length of each grow with the size. */
  readonly isSquare?: boolean;
  /** Returns seconds. */
  readonly time: (size: number) => number | Promise<number>;
}

const words = (line: string) => line.split(' ');
/** Times the last of these command lines. */
const command =
  (...commands: string[]) =>
  () =>
    commands.map((line) => timeExactly(words(line)).seconds).at(-1)!;

async function timed(act: () => unknown): Promise<number> {
  const started = performance.now();
  await act();
  return (performance.now() - started) / 1000;
}

type Served = Awaited<ReturnType<typeof startServer>>;
const serving = (args: string, act: (served: Served, size: number) => Promise<number>) => async (size: number) => {
  const served = await startServer(words(args));
  return act(served, size).finally(() => served.server.kill('SIGKILL'));
};

const overHttp = (...requests: (readonly [method: string, path: string, body?: unknown])[]) =>
  serving('--node node.yaml', async ({ url }) => {
    const headers = { cookie: await logIn(url) };
    return timed(async () => {
      for (const [method, path, body] of requests) {
        const response = await fetch(`${url}api${path}`, { method, headers, body: JSON.stringify(body) });
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        await response.arrayBuffer();
      }
    });
  });

const RAIL = () => ({ 'node.yaml': 'modules: [DI_16, DO_16, 750-496, 750-555]' });
const polling = (option: string, protocol: string, hex: string, type: 'tcp' | 'udp' = 'tcp') =>
  serving(`--node node.yaml ${option} 0`, async ({ portOf }, count) => {
    const [request, port] = [Buffer.from(hex, 'hex'), portOf(protocol)];
    const datagrams = type === 'udp' ? createSocket('udp4').unref() : undefined;
    const stream = datagrams ? undefined : connect({ host: '127.0.0.1', port, noDelay: true }).on('error', () => {});
    return timed(async () => {
      for (let sent = 0; sent < count; sent++) {
        if (stream) stream.write(request);
        else datagrams!.send(request, port, '127.0.0.1');
        await (stream ? once(stream, 'data') : once(datagrams!, 'message'));
      }
    });
  });

const row = (what: string, sizes: Row['sizes'], files: Row['files'], time: Row['time']): Row => ({
  what,
  sizes,
  files,
  time,
});
const RUN = 'run test.yaml --out out';
const SUITE = 'run tests --out out';
const INIT = 'init made --from list.csv';

const ROWS: Row[] = [
  row('`validate`, lines of ST', [100, 10_000], projects.manyLines, command('validate control.st')),
  row('`run`, lines of ST', [100, 10_000], projects.manyLines, command(RUN)),
  row('`run --coverage`, lines of ST', [100, 10_000], projects.manyLines, command(`${RUN} --coverage`)),
  row('`run`, checks', [10, 2000], projects.manyChecks, command(RUN)),
  row('`run --pdf`, checks', [10, 2000], projects.manyChecks, command(`${RUN} --pdf`)),
  row('`run` for a minute, motors with an invariant each', [8, 1000], projects.manyMotors, command(RUN)),
  row('`run` for a minute, plant blocks', [5, 500], projects.manyBlocks, command(RUN)),
  row('`run`, rows of a dataset', [1000, 200_000], projects.manyRows, command(RUN)),
  row('`run`, scenarios', [3, 100], projects.manyScenarios, command(SUITE)),
  row(
    '`merge`, scenarios',
    [3, 100],
    projects.manyScenarios,
    command('run tests --shard 1/1 --out shard', 'merge shard --out out'),
  ),
  row('`compare`, scenarios', [3, 100], projects.manyScenarios, command(SUITE, 'compare out out --out diff')),
  {
    ...row('`mutate`, motors', [2, 10], projects.everyMotorTested, command('mutate test.yaml --out out')),
    isSquare: true,
  },
  {
    ...row(
      '`sweep`, motors',
      [2, 10],
      projects.everyMotorTested,
      () => timeExactly(words('sweep test.yaml --moments 1 --out out'), 1).seconds,
    ),
    isSquare: true,
  },
  row('`init`, points of an I/O list', [20, 500], projects.ioList, command(INIT)),
  row('`run`, their loop check', [20, 500], projects.ioList, command(INIT, 'run made --out out')),
  row('`map`, points of a register map', [20, 2000], projects.registerMap, command('map node.yaml')),
  row('`net`, slaves', [3, 300], projects.manySlaves, command('net net.yaml --out out')),
  row('`serve` until it listens, points', [20, 2000], projects.registerMap, () =>
    timed(() => serving('--node node.yaml', async () => 0)(0)),
  ),
  row('The same with OPC UA', [20, 2000], projects.registerMap, () =>
    timed(() => serving('--node node.yaml --opcua-port 0', async () => 0)(0)),
  ),
  row('Library: `runScenario`, checks', [10, 2000], projects.manyChecks, () =>
    timed(() => library.runScenario('test.yaml')),
  ),
  row(
    'Library: `openEnv`, steps with an `apply` and an `observe`',
    [100, 100_000],
    () => projects.manyMotors(8),
    (count) =>
      timed(() => {
        const env = library.openEnv({ scenario: 'common.yaml' });
        for (let step = 0; step < count; step++) {
          env.apply({ start0: !env.observe().aliases.run0 });
          env.step();
        }
      }),
  ),
  row(
    'HTTP: the node and its values, points',
    [20, 2000],
    projects.registerMap,
    overHttp(['GET', '/node'], ['GET', '/values']),
  ),
  row(
    'HTTP: save and export, points',
    [20, 2000],
    projects.registerMap,
    overHttp(['POST', '/config/save', {}], ['GET', '/config/points/export']),
  ),
  row(
    'Modbus TCP, requests one at a time',
    [10, 5000],
    RAIL,
    polling('--udp-port', 'Modbus TCP', '000100000006010400000008'),
  ),
  row('Modbus over UDP', [10, 5000], RAIL, polling('--udp-port', 'UDP', '000100000006010400000008', 'udp')),
  row('Modbus RTU over TCP', [10, 5000], RAIL, polling('--rtu-port', 'RTU over TCP', '010400000008f1cc')),
  row('COMLI over TCP', [10, 5000], RAIL, polling('--comli-port', 'COMLI over TCP', '02303131323430303031300304')),
];

function place(files: projects.Files): void {
  for (const name of readdirSync(scratch)) rmSync(join(scratch, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  }
}

process.chdir(scratch);
process.setMaxListeners(0);
console.log('| Feature, and what is counted | Small | Large | Ten times large |\n|---|--:|--:|--:|');
for (const { what, sizes, files, isSquare, time } of ROWS.filter(({ what }) => what.includes(process.env.ONLY ?? ''))) {
  const measured: { size: number; seconds: number }[] = [];
  for (const size of [...sizes, 10 * sizes[1]]) {
    place(files(size));
    measured.push({ size, seconds: await time(size) });
  }
  const missed = measured[2]!.seconds > GROWTH * (isSquare ? 10 : 1) * measured[1]!.seconds;
  const cells = measured.map(({ size, seconds }) => `${size.toLocaleString('en')}: ${seconds.toPrecision(2)} s`);
  console.log(`| ${what} | ${cells.join(' | ')} |${missed ? ' MISSED' : ''}`);
  if (missed) process.exitCode = 1;
}
process.exit();
