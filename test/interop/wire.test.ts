import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Listeners, type ListenOptions } from '../../src/bench/listeners.ts';
import { loadRack } from '../../src/bench/rack.ts';
import { MILLISECOND } from '../../src/core/clock.ts';
import { lay } from '../support/line-session.ts';
import { SMALL_NODE } from '../support/modbus-node.ts';
import { eventually } from '../support/modbus-wire.ts';
import { Project } from '../support/project.ts';
import { serialCable } from '../support/serial-cable.ts';

const run = async (program: string, ...parameters: string[]) =>
  (await promisify(execFile)(program, parameters, { timeout: 40_000 })).stdout;

async function served(project: Project, options: ListenOptions) {
  const listeners = await Listeners.open(loadRack([project.path('node.yaml')]), options);
  onTestFinished(() => listeners.close());
  const { door } = listeners.rack.nodes[0]!;
  door.device.image.inputs.set([0x4000, 0, 0x7ff8, 3, 0x8005]);
  return { door, listeners };
}

const nodeProject = () => new Project({ 'node.yaml': SMALL_NODE });

test.each(['udp', 'rtu-tcp', 'serial'] as const)('pymodbus reads and writes a node over %s', async (kind) => {
  const project = nodeProject();
  const cable = kind === 'serial' ? await serialCable(project) : undefined;
  const options = { udp: { udpPort: 0 }, 'rtu-tcp': { rtuPort: 0 }, serial: { rtuSerial: cable?.slave } }[kind];
  const { door, listeners } = await served(project, options);
  const script = fileURLToPath(new URL('wire-master.py', import.meta.url));
  const place = cable?.master ?? String(listeners.listening[0]!.port);
  expect(JSON.parse(await run(process.env.PYTHON ?? '/usr/bin/python3', script, kind, place))).toEqual({
    'analog inputs': [0x4000, 0, 0x7ff8, 3],
    'digital inputs': '1010000000000001',
    'coils written': 3,
    'registers written': 2,
    'longest read': 125,
    'illegal address': 2,
  });
  expect([...door.device.image.outputs]).toEqual([1, 0xfedc, 5]);
});

const mbpoll = (device: string, unit: number, seconds = 10) =>
  run('mbpoll', ...`-m rtu -P none -a ${unit} -o ${seconds} -t 3 -r 3 -c 2 -1`.split(' '), device);
const VALUES = /\[3\]:\s+32760\n\[4\]:\s+3\n/;

test('mbpoll on a serial line gets the values, silence from another unit, and each fault', async () => {
  const project = nodeProject();
  const { slave, master } = await serialCable(project);
  const { door } = await served(project, { rtuSerial: slave, rtuUnit: 7 });
  expect(await mbpoll(master, 7)).toMatch(VALUES);
  await expect(mbpoll(master, 1, 0.2)).rejects.toThrow('timed out');
  lay(door, { type: 'split', gap: 20 * MILLISECOND });
  expect(await mbpoll(master, 7)).toMatch(VALUES);
  lay(door, { type: 'exception', code: 6 });
  await expect(mbpoll(master, 7)).rejects.toThrow('busy');
  lay(door, { type: 'corrupt', how: 'garbled' });
  await expect(mbpoll(master, 7)).rejects.toThrow('Invalid CRC');
});

test('a serial device that goes away is served again when it is back, and cannot be opened twice', async () => {
  const project = nodeProject();
  const { slave, master, socat } = await serialCable(project);
  const notices: string[] = [];
  await served(project, { rtuSerial: slave, onNotice: (notice) => notices.push(project.local(notice)) });
  await expect(served(project, { comliSerial: slave })).rejects.toThrow('another program has it open');
  await socat.kill('SIGTERM');
  await eventually(() => notices).toEqual(['node: line-slave has gone; waiting for it to come back']);
  await serialCable(project);
  await eventually(() => notices[1]).toBe('node: line-slave is back');
  expect(await mbpoll(master, 1)).toMatch(VALUES);
});
