// A node of 64 modules whose every channel keeps changing, 20 browsers and a polling master. One browser is Chromium
// on the overview page; the other 19 are WebSocket clients that take the same stream and draw nothing.
import { fail } from 'node:assert';
import { execFileSync, fork } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { WebSocket } from 'ws';
import { atMost, inRepository, median, percentile, scratch } from './command.ts';
import { ask, logIn, openOverview, openSockets, startServer, type Usage } from './served.ts';

const BROWSERS = 20;
const CHANGES = 100;
const LONGEST_WAIT_MS = 10_000;
const STALL_SECONDS = 18;
const MODULES = Object.entries({ DI_16: 24, DO_16: 24, '750-455': 8, '750-555': 8 }).flatMap(([article, count]) =>
  Array<string>(count).fill(article),
);
/** The last output module is left to the change that is timed. */
const OUTPUT_WORDS = 8 * 4 + 23;
const TIMED = { key: 'DO23.0', coil: 23 * 16 };

const PLANT = `export default (plant) => {
  const each = (type, modules, channels) =>
    Array.from({ length: modules * channels }, (_, n) => plant.drive(type + Math.floor(n / channels) + '.' + (n % channels)));
  const [bits, words] = [each('DI', 24, 16), each('AI', 8, 4)];
  return () => {
    for (const bit of bits) bit.value = Math.random() < 0.5 ? 1 : 0;
    for (const word of words) word.value = Math.floor(Math.random() * 32000);
  };
};`;

/** Resolves with the time at which a socket has been told of the value. */
function told(socket: WebSocket, value: number): Promise<number> {
  const wanted = Buffer.from(`"${TIMED.key}":[${value},`);
  return new Promise((resolve) => {
    socket.on('message', function look(data: Buffer) {
      if (!data.includes(wanted)) return;
      socket.off('message', look);
      resolve(Date.now());
    });
  });
}

/** Returns what waits for the time at which the timed LED next changed in the page's DOM. */
async function watchOverview(page: Page): Promise<() => Promise<number>> {
  let shown = (_: number) => {};
  await page.exposeFunction('shown', (time: number) => shown(time));
  const led = `.led[aria-label^="${TIMED.key}"]`;
  await page.evaluate(`new MutationObserver(() => shown(Date.now()))
    .observe(document.querySelector('${led}'), { attributeFilter: ['aria-pressed'] })`);
  return () =>
    new Promise((resolve) => {
      shown = resolve;
    });
}

writeFileSync(join(scratch, 'node.yaml'), JSON.stringify({ modules: MODULES }));
writeFileSync(join(scratch, 'plant.js'), PLANT);
const { server, portOf, url } = await startServer(['--node', 'node.yaml', '--env', 'plant.js']);
const modbusPort = String(portOf('Modbus TCP'));
const cookie = await logIn(url);
const master = fork(inRepository('bench/web-master.mjs'), [modbusPort, String(OUTPUT_WORDS)], { execArgv: [] });
const writer = connect({ host: '127.0.0.1', port: Number(modbusPort), noDelay: true }).resume();
const sockets = await openSockets(url, cookie, BROWSERS - 1);

/** From a master's write until the last socket has it, and until `inPage` resolves. */
async function timeChanges(all: readonly WebSocket[], inPage?: () => Promise<number>) {
  await setTimeout(2000);
  await ask(master);
  const times = { sockets: [] as number[], page: [] as number[] };
  for (let change = 1; change <= CHANGES; change++) {
    const value = change % 2;
    const arrivals = Promise.all([inPage?.(), ...all.map((socket) => told(socket, value))]);
    const sentAt = Date.now();
    writer.write(Buffer.from([0, 1, 0, 0, 0, 6, 1, 5, TIMED.coil >> 8, TIMED.coil, value * 255, 0]));
    const lost = setTimeout(LONGEST_WAIT_MS, undefined, { ref: false });
    const [page = sentAt, ...others] = (await Promise.race([arrivals, lost])) ?? fail(`change ${change} never showed`);
    times.page.push(page - sentAt);
    times.sockets.push(Math.max(...others) - sentAt);
    await setTimeout(Math.random() * 50);
  }
  return { ...times, modbus: await ask<number[]>(master) };
}

function report(what: string, times: readonly number[], limit: number): void {
  const spread = `${times.length} timed, median ${median(times).toFixed(2)} ms, most ${Math.max(...times).toFixed(1)} ms`;
  atMost(`${what} (${spread}), 99th percentile`, percentile(times, 0.99), limit, ' ms');
}

console.log(`${MODULES.length} modules, all changing; ${BROWSERS} WebSocket clients`);
const [twentieth] = await openSockets(url, cookie, 1);
const plain = await timeChanges([...sockets, twentieth!]);
twentieth!.terminate();
report('A change reaches the last client', plain.sockets, 150);
report('Modbus latency', plain.modbus, 3);

const pin = (core: number, pid: number) => execFileSync('taskset', ['-a', '-p', '-c', String(core), String(pid)]);

// Chromium draws in software here. On a core of its own, which it inherits, it stands for a browser on another machine.
for (const apart of [false, true]) {
  if (apart) for (const each of [process, server, master]) pin(each === process ? 1 : 0, each.pid!);
  const where = apart ? 'on one core, the server and the master on the other' : 'on the same cores as the server';
  console.log(`\nChromium at 1920 x 1080 and ${sockets.length} WebSocket clients ${where}`);
  const page = await openOverview(url);
  try {
    const drawn = await timeChanges(sockets, await watchOverview(page));
    report("A change is in Chromium's DOM", drawn.page, 150);
    report('Modbus latency', drawn.modbus, 3);
  } finally {
    await page.context().browser()!.close();
  }
}

let offered = 0;
const [lively, ...stalled] = sockets;
const before = (await ask<Usage>(server)).held;
lively!.on('message', (data: Buffer) => {
  offered += data.length;
});
for (const socket of stalled) socket.pause();
await setTimeout(STALL_SECONDS * 1000);
console.log(
  `\n${stalled.length} clients stop reading for ${STALL_SECONDS} s, and miss ${(offered / 1e6).toFixed(1)} MB each`,
);
atMost(
  "The server's memory grows for each by",
  ((await ask<Usage>(server)).held - before) / stalled.length / 1e6,
  0.5,
  ' MB',
);
master.kill();
process.exit();
