// 50 nodes with 5,000 signals in real time, on one core, while a master on another polls each every 20 ms.
// It needs Linux, two cores and a build:  npm run bench -- nodes
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { atMost, inRepository, percentile, scratch } from './command.ts';

const NODES = 50;
const SECONDS = 15;
const CHANNELS = { di: 32, do: 32, ai: 20, ao: 16 };
const modules = Object.entries({ DI_16: 2, DO_16: 2, AI_2: 10, AO_2: 8 }).flatMap(([name, count]) =>
  Array(count).fill(name),
);
const names = Array.from({ length: NODES }, (_, index) => `n${index}`);

const aliases = (...types: (keyof typeof CHANNELS)[]) =>
  Object.fromEntries(
    names.flatMap((node) =>
      types.flatMap((type) =>
        Array.from({ length: CHANNELS[type] }, (_, channel) => [`${node}_${type}${channel}`, { node, type, channel }]),
      ),
    ),
  );
const inputs = aliases('di', 'ai');

/** Every input changes once a second. The plant also times the ticks, and the share of its core that the bench takes. */
const PLANT = `export default (plant) => {
  const inputs = ${JSON.stringify(Object.keys(inputs))}.map((name) => [plant.drive(name), name.includes('_di') ? 2 : 4000]);
  const late = [];
  let start, usage;
  return (dt, time) => {
    start ??= performance.now();
    usage ??= process.cpuUsage();
    late.push(performance.now() - start - 1000 * time);
    inputs.forEach(([input, values], index) => { input.value = Math.floor(time + (index % 100) / 100) % values; });
    if (late.length !== ${100 * SECONDS}) return;
    const { user, system } = process.cpuUsage(usage);
    console.log('figures', JSON.stringify({ late, load: (user + system) / ${SECONDS}e6 }));
  };
};`;

const MODES = {
  continuous: { mode: 'continuous', until: `${SECONDS}s` },
  'scripted, with every request logged': { sequence: [{ wait: `${SECONDS}s` }] },
};

async function measure(mode: string, keys: object): Promise<void> {
  const [file, out] = [join(scratch, 'nodes.yaml'), join(scratch, 'out')];
  const scenario = {
    nodes: Object.fromEntries(names.map((name) => [name, { modules }])),
    inputs,
    outputs: aliases('do', 'ao'),
    plugins: ['plant.js'],
    invariants: names.map((name) => ({ require: { [`${name}_ao0`]: `0..${SECONDS + 1}` } })),
    ...keys,
  };
  writeFileSync(file, JSON.stringify(scenario));
  const command = [process.execPath, inRepository('dist/cli/bin.js'), 'run', file, '--port', '0', '--out', out];
  const bench = spawn('taskset', ['-c', '0', ...command], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(bench, 'close');
  let printed = '';
  let polled: Promise<{ stdout: string }> | undefined;
  bench.stdout.on('data', (text) => {
    printed += text;
    const ports = [...printed.matchAll(/listening on \S+:(\d+)\D/g)].map(([, port]) => port!);
    const master = ['-c', '1', process.execPath, inRepository('bench/nodes-master.mjs'), ...ports];
    if (ports.length === NODES) polled ??= promisify(execFile)('taskset', master);
  });
  const [status] = await ended;
  if (status !== 0) throw new Error(`the run exited with ${status}:\n${printed.slice(-2000)}`);

  const { cycles, refused } = JSON.parse((await polled!).stdout);
  const { late, load } = JSON.parse(/figures (.*)/.exec(printed)![1]!);
  const { host, signals } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'));
  console.log(`\n${mode}: ${Object.keys(signals).length} signals, ${cycles} polls of 4 requests, ${refused} refused`);
  console.log(`${Math.round(100 * load)} % of one core`);
  const onTime = Math.min(...late);
  // V8 compiles the tick on the same core at first.
  atMost('worst tick lateness in the first second', Math.max(...late.slice(0, 100)) - onTime, 100, ' ms');
  atMost('tick lateness after it, 99th percentile', percentile(late.slice(100), 0.99) - onTime, 10, ' ms');
  console.log(`tick lateness over the whole run, 99th percentile: ${(percentile(late, 0.99) - onTime).toFixed(2)} ms`);
  atMost('time lost in slips', host.slippedMs, 0, ' ms');
  atMost('polls short of one every 20 ms', Math.max(0, 100 * (1 - cycles / (NODES * SECONDS * 50))), 1, ' %');
}

writeFileSync(join(scratch, 'plant.js'), PLANT);
for (const [mode, keys] of Object.entries(MODES)) await measure(mode, keys);
