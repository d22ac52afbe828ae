import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { LiveBench } from '../../src/bench/live/index.ts';
import { liveProject, masterAt, NODE } from '../live/support.ts';
import { eventually } from '../support/modbus-wire.ts';
import { freePort, Started } from '../support/process.ts';
import { type Project, ROOT } from '../support/project.ts';

const here = (name: string) => join(ROOT, 'test/interop', name);

function started(command: string, args: readonly string[], cwd?: string): ChildProcessWithoutNullStreams {
  const child = spawn(command, args, { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

function pymodbus(host: string, port: number) {
  const child = started(process.env.PYTHON ?? '/usr/bin/python3', [here('live-master.py'), host, String(port)]);
  child.stderr.pipe(process.stderr);
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return async (...request: unknown[]) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await replies.next()).value);
  };
}

/** The built command, with its real standard input and output. */
async function serve(project: Project, ...args: string[]) {
  const command = [join(ROOT, 'dist/cli/bin.js'), 'serve', '--node', 'node.yaml', '--monitor', ...args];
  const child = started(process.execPath, command, project.folder);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  await eventually(() => output).toMatch(/AO0.1|error/);
  return {
    port: Number(/Modbus TCP listening on [\d.]+:(\d+)/.exec(output)?.[1]),
    printed: (pattern: RegExp | string) => eventually(() => output).toMatch(pattern),
    async type(line: string, answer: string) {
      const before = output.length;
      child.stdin.write(`${line}\n`);
      await eventually(() => output.slice(before)).toContain(answer);
    },
    async stop() {
      child.kill('SIGTERM');
      return (await once(child, 'exit'))[0];
    },
  };
}

test('pymodbus sees --set, the console and a rebuilt image, and the changes outlast the process', async () => {
  const project = liveProject();
  const bench = await serve(project, '--port', '0', '--web-port', '0', '--set', 'DI0.0=ON', '--set', 'AI0.1=1234');
  const master = pymodbus('127.0.0.1', bench.port);
  expect(await master('read_discrete_inputs', 0, 2)).toEqual([1, 0]);
  expect(await master('read_input_registers', 0, 2)).toEqual([0, 1234]);
  expect(await master('write_coil', 3, true)).toBe('done');
  await bench.printed(/\* +DO0.3 .* ON/);
  await bench.type('set DI1.2 ON\npulse DO0.0 1h\nwatch 0x200 table=coil', 'watch 0x200: 1');
  expect([await master('read_discrete_inputs', 10, 1), await master('read_coils', 0x200, 4)]).toEqual([
    [1],
    [1, 0, 0, 1],
  ]);

  await bench.type('unplug 0\nunplug 3\nsave', 'saved to node.yaml');
  expect(await master('write_register', 0x102b, 1)).toBe('done');
  const sizes = [];
  for (const address of [0x1022, 0x1023, 0x1024, 0x1025])
    sizes.push(...(await master('read_holding_registers', address, 1)));
  expect(sizes).toEqual([0, 32, 8, 16]);
  expect(await master('read_holding_registers', 0x2030, 3)).toEqual([362, 0x9001, 0x8802]);
  expect(await master('read_discrete_inputs', 0, 3)).toEqual([0, 0, 1]);

  await master('write_register', 0x1000, 55);
  await master('write_register', 0x100b, 0xaa55);
  await bench.type('plug AO_2\ndip 33', 'restart required');
  expect(await bench.stop()).toBe(0);

  const again = await serve(project, '--port', '0', '--no-web');
  const next = pymodbus('127.0.0.1', again.port);
  const read = async () => [
    await next('read_holding_registers', 0x1000, 1),
    await next('read_holding_registers', 0x1022, 1),
  ];
  await again.type('dip', 'address 192.168.1.33 (shown only)');
  expect(await read()).toEqual([[55], [32]]);
  await next('write_register', 0x2043, 0x55aa);
  await again.printed('factory reset through register 0x2043');
  expect(await read()).toEqual([[100], [0]]);
});

test('with --dedicated-ip a node listens where its DIP switch says, from its next restart', async () => {
  const port = await freePort();
  const project = liveProject({ 'other.yaml': `modules: [DI_8]\nlisten: { host: 127.0.5.40, port: ${port} }` });
  const args = ['--node', 'other.yaml', '--port', String(port), '--no-web', '--dedicated-ip'];
  const bench = await serve(project, ...args);
  const [first, neighbour] = [await masterAt(port), await masterAt(port, '127.0.5.40')];
  await bench.type('port baseNetwork=127.0.5.0 node=rack\ndip 33 node=rack', 'restart required, for 127.0.5.33');
  await expect(masterAt(port, '127.0.5.33')).rejects.toThrow('ECONNREFUSED');

  await bench.type('restart node=rack', `rack: Modbus TCP listening on 127.0.5.33:${port}`);
  await eventually(() => first.closed).toBe(true);
  await expect(masterAt(port)).rejects.toThrow('ECONNREFUSED');
  expect(await pymodbus('127.0.5.33', port)('read_holding_registers', 0x1025, 1)).toEqual([24]);

  await bench.type('dip 34 node=rack', 'restart required');
  expect(await (await masterAt(port, '127.0.5.33')).write(0x2040, 0xaa55)).toBe('done');
  await bench.printed(`listening on 127.0.5.34:${port}`);
  await bench.type('dip 40 node=rack\nrestart node=rack', 'error: rack stays on 127.0.5.34');
  expect([await (await masterAt(port, '127.0.5.34')).words(0x1025), await neighbour.words(0x1025)]).toEqual([
    [24],
    [8],
  ]);
  await bench.type('dip 35 node=rack', 'restart required');
  await bench.stop();
  await (await serve(project, ...args)).printed(`rack: Modbus TCP listening on 127.0.5.35:${port}`);
});

test('a process that is killed during a save, 100 times over, leaves whole files and loses no stored edit', async () => {
  // As one file it starts in half the time.
  const outfile = liveProject().path('killed.cjs');
  await build({
    entryPoints: [here('live-killed.mjs')],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    logLevel: 'error',
  });
  const save = (project: Project, step: number) =>
    new Started(process.execPath, [outfile, project.path('node.yaml'), String(step)]);
  const steps = Number(await save(liveProject(), -1).printed(/^(\d+)\n/));
  expect(steps).toBeGreaterThanOrEqual(12);

  const outcomes = new Set<string>();
  const lane = async (first: number) => {
    const project = liveProject();
    let modules = 5;
    for (let round = first; round < first + 50; round++) {
      const child = save(project, round % (steps - 2));
      expect([await child.exited, child.output]).toEqual([null, '']);
      const live = new LiveBench({ nodes: [project.path('node.yaml')] });
      const pages = live.configuration();
      const added = pages.modules().modules.length - modules;
      expect([0, 1]).toContain(added);
      expect(live.notices).toEqual([]);
      expect(project.read('node.yaml').replace(/( {2}- DO_8\n)*$/, '')).toBe(NODE);
      outcomes.add(added === 0 ? 'before the edit was stored' : pages.summary.unsaved ? 'stored' : 'saved');
      modules += added;
      await live.close();
    }
    return readdirSync(project.folder).filter((name) => /\.\d+$/.test(name)).length;
  };
  const halfWritten = await Promise.all([lane(0), lane(50)]);
  expect(outcomes).toEqual(new Set(['before the edit was stored', 'stored', 'saved']));
  expect(halfWritten[0] + halfWritten[1]).toBeGreaterThan(50);
}, 300_000);
