// `serve` for 20 minutes, or MINUTES, under everything at once. Every reply is compared with the only right one.
import { deepEqual } from 'node:assert/strict';
import { randomBytes, randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { atMost, median, scratch } from './command.ts';
import { ask, logIn, openOverview, openSockets, startServer, type Usage } from './served.ts';

const MINUTES = Number(process.env.MINUTES ?? 20);
const SAMPLES = 80;
const MASTERS = 8;
const MODULES = ['DI_16', 'DO_16', '750-455', ...Array<string>(MASTERS / 2).fill('AO_2')];
const READ_BACK = 0x200;
const CONSTANTS = { request: [3, 0x20, 2, 0, 2], reply: [3, 4, 0x12, 0x34, 0xaa, 0xaa] };

const FILES = {
  'node.yaml': `modules: [${MODULES.join(', ')}]\n`,
  'plant.yaml': `node: node.yaml
inputs: { level: { type: ai, channel: 0 } }
plant: { wave: { type: expression, input: 16000 + 15000 * sin(time), output: level } }`,
  'test.yaml': `node: node.yaml
sequence: [{ set: DI0.0 = ON }, { assert: { device.connections: ">= ${MASTERS}", for: 300ms } }]`,
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(scratch, name), text);
const { server, portOf, url } = await startServer(['--scenario', 'plant.yaml', '--udp-port', '0']);
const cookie = await logIn(url);

const done = new Map<string, number>();
const count = (what: string) => done.set(what, (done.get(what) ?? 0) + 1);
const loops: Promise<void>[] = [];
let running = true;

/** A wrong reply throws, and so ends the benchmark. */
function keepDoing(what: string, pauseMs: number, act: (round: number) => Promise<unknown>): void {
  const loop = async () => {
    for (let round = 0; running; round++) {
      await act(round);
      count(what);
      await setTimeout(pauseMs);
    }
  };
  loops.push(loop());
}

const word = (value: number) => [(value >> 8) & 0xff, value & 0xff];
const framed = (id: number, pdu: readonly number[]) => Buffer.from([...word(id), 0, 0, 0, pdu.length + 1, 1, ...pdu]);
const dial = () => connect({ host: '127.0.0.1', port: portOf('Modbus TCP'), noDelay: true });
const inTime = () => ({ signal: AbortSignal.timeout(10_000) });

async function exchange(socket: Socket, id: number, { request, reply }: typeof CONSTANTS): Promise<void> {
  socket.write(framed(id, request));
  deepEqual((await once(socket, 'data', inTime()))[0], framed(id, reply));
}

async function call(route: string, body?: unknown, session = cookie) {
  const [method, path] = route.split(' ') as [string, string];
  const response = await fetch(`${url}api${path}`, {
    method,
    headers: { cookie: session },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
  return text && JSON.parse(text);
}

const masters = Array.from({ length: MASTERS }, dial);
masters.forEach((socket, own) => {
  keepDoing('polls', 2, (round) => {
    const value = word(randomInt(0x10000));
    const request = [23, ...word(READ_BACK + own), 0, 1, ...word(own), 0, 1, 2, ...value];
    return exchange(socket, round, { request, reply: [23, 2, ...value] });
  });
});

const datagrams = createSocket('udp4');
keepDoing('polls over UDP', 10, async (round) => {
  datagrams.send(framed(round, CONSTANTS.request), portOf('UDP'), '127.0.0.1');
  deepEqual((await once(datagrams, 'message', inTime()))[0], framed(round, CONSTANTS.reply));
});

keepDoing('short connections', 20, async (round) => {
  const socket = dial();
  await exchange(socket, round, CONSTANTS);
  if (round % 2) socket.resetAndDestroy();
  else await once(socket.end(), 'close');
});

keepDoing('connections with bad frames', 20, async (round) => {
  const socket = dial();
  await exchange(socket, round, { request: [0x41, 0, 0], reply: [0xc1, 1] });
  await exchange(socket, round, { request: [3, 0x01, 0, 0, 1], reply: [0x83, 2] });
  const rubbish =
    round % 2 ? randomBytes(randomInt(1, 600)) : framed(round, CONSTANTS.request).subarray(0, randomInt(1, 11));
  await new Promise((closed) => socket.on('error', closed).on('close', closed).resume().end(rubbish));
});

keepDoing('visits of 5 WebSocket clients, one stalled', 500, async (round) => {
  const session = await logIn(url);
  const sockets = await openSockets(url, session, 5);
  sockets[0]!.pause();
  await setTimeout(2000);
  if (round % 2) await call('POST /auth/logout', {}, session);
  for (const socket of sockets) socket.terminate();
});

const page = await openOverview(url);
keepDoing('pages shown in Chromium', 3000, async (round) => {
  const links = page.locator('nav a');
  await links.nth(round % (await links.count())).click();
  if (round % 10 === 9) await page.reload();
});

// One after another, because the bench refuses a change while a scenario runs.
keepDoing('rounds of reconfiguration, with a save and a scenario in each fifth', 1000, async (round) => {
  const articles = round % 2 ? MODULES : [...MODULES, 'DI_8', '750-455'];
  await call('PUT /config/modules', { modules: articles.map((article) => ({ article })) });
  await call('PUT /config/channel-names', { 'DI0.1': `name_${round}` });
  await call('POST /channels/di/0/2', { action: 'toggle' });
  if (round % 5) return;
  await call('POST /config/save', {});
  await call('POST /scenario/start', { file: 'test.yaml' });
  while ((await call('GET /scenario')).state === 'running') await setTimeout(100);
  const { verdict, reason } = await call('GET /scenario');
  count(`scenarios with ${verdict}: ${reason}`);
});

const samples: (Usage & { descriptors: number })[] = [];
while (samples.length < SAMPLES) {
  await setTimeout((MINUTES * 60_000) / SAMPLES);
  samples.push({ ...(await ask<Usage>(server)), descriptors: readdirSync(`/proc/${server.pid}/fd`).length });
}
running = false;
await Promise.all(loops);
console.log(`In ${MINUTES} minutes, with no wrong reply:`);
for (const [what, times] of done) console.log(`  ${times} ${what}`);

const MEASURES = [
  ['held', 'Memory held, MB', 1e6],
  ['resident', 'Resident memory, MB', 1e6],
  ['handles', 'Handles', 1],
  ['descriptors', 'File descriptors', 1],
] as const;
for (const [key, title, unit] of MEASURES) {
  const quarters = [0, 1, 2, 3].map((quarter) =>
    median(samples.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4).map((sample) => sample[key] / unit)),
  );
  const medians = quarters.map((value) => value.toFixed(unit > 1 ? 1 : 0)).join(', ');
  atMost(
    `${title}, median of each quarter ${medians}; the last against the second`,
    quarters[3]! / quarters[1]!,
    1.1,
    'x',
  );
}

// The channel that asks for the usage would keep the process alive.
server.disconnect();
const stoppedAt = performance.now();
server.kill('SIGTERM');
for (const socket of masters) socket.on('error', () => {});
deepEqual(await once(server, 'exit', inTime()), [0, null]);
atMost('SIGTERM to exit, with the masters and Chromium connected', (performance.now() - stoppedAt) / 1000, 1, ' s');
await page.context().browser()!.close();
process.exit();
