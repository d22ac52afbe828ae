import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BYTE_ORDERS } from '../../src/io/encoding.ts';
import { readValue } from '../../src/io/value.ts';
import { eventually, serve } from '../support/modbus-wire.ts';
import { Started, startWagoSim } from '../support/process.ts';
import { example, Project } from '../support/project.ts';

async function pymodbus(...args: (string | number)[]): Promise<unknown> {
  const script = fileURLToPath(new URL('devices-master.py', import.meta.url));
  const python = process.env.PYTHON ?? '/usr/bin/python3';
  return JSON.parse((await promisify(execFile)(python, [script, ...args.map(String)], { timeout: 50_000 })).stdout);
}

const VALUES = {
  int16: -12_345,
  uint16: 54_321,
  int32: -123_456_789,
  uint32: 3_987_654_321,
  int64: -1_234_567_890_123_456,
  uint64: 8_765_432_109_876_543,
  float32: Math.fround(-230.12),
  float64: Math.PI * 1e12,
  string: 'Meter 7',
};

const INPUTS = Object.entries(VALUES)
  .flatMap(([format, initial]) => BYTE_ORDERS.map((order) => ({ format, order, initial })))
  .map((point, index) => ({ ...point, name: `${point.format}_${point.order}`, address: 10 * index }));
const NUMBERS = INPUTS.filter(({ format }) => format !== 'string');
const NODE = JSON.stringify({
  device: 'register-map',
  points: [
    ...INPUTS.map((point) => ({
      ...point,
      type: 'ai',
      table: 'holding',
      ...(point.format === 'string' && { length: 4 }),
    })),
    ...NUMBERS.map(({ name, address, format, order }) => ({
      name: `out_${name}`,
      type: 'ao',
      address: address + 1000,
      format,
      order,
    })),
  ],
});
const REQUESTS = JSON.stringify(INPUTS.map((point) => ({ ...point, words: Number(point.format.slice(-2)) / 16 || 4 })));
const EXPECTED = Object.fromEntries(INPUTS.map(({ name, initial }) => [name, initial]));

test('pymodbus reads every format in every order over TCP, UDP, RTU over TCP and a serial line', async () => {
  const project = new Project({ 'node.yaml': NODE });
  const [near, far] = [project.path('near'), project.path('far')];
  new Started('socat', [`pty,rawer,link=${near}`, `pty,rawer,link=${far}`]);
  await eventually(() => existsSync(near) && existsSync(far)).toBe(true);
  const ports = ['--port', '0', '--udp-port', '0', '--rtu-port', '0', '--rtu-serial', near, '--baud', '115200'];
  const served = startWagoSim(['serve', '--node', 'node.yaml', '--no-web', ...ports], project.folder);
  await served.printed(/Modbus RTU listening on/);
  const ways = {
    tcp: await served.printed(/Modbus TCP listening on \S+:(\d+)/),
    udp: await served.printed(/Modbus UDP listening on \S+:(\d+)/),
    rtu: await served.printed(/RTU over TCP listening on \S+:(\d+)/),
    serial: far,
  };
  const read = await Promise.all(Object.entries(ways).map((way) => pymodbus('formats', ...way, REQUESTS)));
  expect(read).toEqual(Array(4).fill(EXPECTED));
});

test('what pymodbus writes in every format and order arrives as that value', async () => {
  const { server, door } = await serve(NODE);
  await pymodbus('formats', 'tcp', server.address.port, REQUESTS);
  const outputs = door.device.channels.filter(({ type }) => type === 'ao');
  expect(outputs.map((channel) => readValue(door.device.image, channel))).toEqual(
    NUMBERS.map(({ initial }) => initial),
  );
});

test("pymodbus reaches the radar's ten units on one connection, and gets 0x0B from an absent one", async () => {
  const { server, events } = await serve(readFileSync(example('radar', 'node.yaml'), 'utf8'));
  const expected = {
    1: '4051',
    2: '4024',
    3: '4069',
    4: '4117',
    5: 11,
    11: '4051',
    12: '4024',
    13: '4069',
    14: '4117',
    21: '4150',
    31: '4055',
  };
  expect(await pymodbus('names', 'tcp', server.address.port, `[${Object.keys(expected)}]`)).toEqual(expected);
  expect(events.filter(({ state }) => state !== 'closed')).toHaveLength(1);
});

test("pymodbus finds a BK9000's image and identity where its manual has them", async () => {
  const { server, node } = await serve('device: beckhoff-bk9000\nmodules: [KL3054, KL4004, KL2408]');
  node.set('AI0.0', 16_384);
  expect(await pymodbus('beckhoff', 'tcp', server.address.port)).toEqual({
    name: 'BK9000',
    sizes: [256, 256, 8, 0],
    input: [0, 16_384],
    coils: [false, false, true],
  });
  expect(node.get('AO0.0')).toBe(1234);
});

test('at a 50 ms tick, pulses of 1 ms are all seen on a momentary command, and not on an ordinary output', async () => {
  const project = new Project({
    'test.yaml': `
      timing: { tick: 50ms }
      link_timeout: 30s
      node:
        device: adam-4000
        modules: [{ article: ADAM-4055, names: [cue, ~, ~, ~, ~, ~, ~, ~, command, plain], momentary: [command] }]
      sequence:
        - assert: { command: OFF, plain: OFF }
${['ON', 'OFF', 'ON', 'OFF'].map((cue) => `        - set: cue = ${cue}\n        - assert: { command: RISING, within: 30s }\n`).join('')}        - wait: 200ms
        - set: cue = ON
        - wait: 2s`,
  });
  const run = startWagoSim(['run', 'test.yaml', '--port', '0', '--out', 'out'], project.folder);
  await pymodbus('pulses', 'tcp', await run.printed(/listening on \S+:(\d+)/));
  expect(await run.exited).toBe(0);
  const seen = (name: string) => project.read('out/events.jsonl').split(`${name} = ON, by PLC`).length - 1;
  // A tick that happens to fall inside a pulse sees it on any output.
  expect([seen('command'), seen('plain') < 4]).toEqual([4, true]);
});
