// One measurement of bench/dataset.ts, in a process of its own: MODE FILE SETTINGS. Prints JSON.
import { createReadStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { Clock, SECOND } from '../build/core/clock.js';
import { Signal, SignalTable } from '../build/core/signals.js';
import { Entry } from '../build/files/entry.js';
import { loadDataset } from '../build/plant/datasets/index.js';

const [mode, file, json] = process.argv.slice(2);
const { delimiter, settings } = JSON.parse(json);

async function parseOnly() {
  let rows = -1;
  await finished(
    createReadStream(file)
      .pipe(parse({ delimiter }))
      .on('data', () => rows++),
  );
  return rows;
}

/** The files have a row a second, so this counts rows too. */
function play() {
  const signals = new SignalTable();
  const aliases = ['inflow', 'gate_open'];
  for (const name of aliases) signals.declare(new Signal({ name, role: 'input', digital: name === 'gate_open' }));
  const clock = new Clock(SECOND);
  const entry = Entry.of({ file, aliases, interpolation: 'linear', ...settings }, { file });
  const dataset = loadDataset('bench', entry, { signals, clock, until: undefined });
  for (; !dataset.finished; clock.advance()) dataset.step();
  return clock.now / SECOND;
}

const before = process.cpuUsage();
const rows = mode === 'play' ? play() : await parseOnly();
const { user, system } = process.cpuUsage(before);
console.log(
  JSON.stringify({ rows, seconds: (user + system) / SECOND, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
