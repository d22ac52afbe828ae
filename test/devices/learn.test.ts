import { existsSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { loadRack } from '../../src/bench/rack.ts';
import { eventually, frame, LOOPBACK, RawMaster } from '../support/modbus-wire.ts';
import { Project, refusalOf } from '../support/project.ts';
import { Master, mapOf } from './support.ts';

const KNOWN = mapOf(
  'name: level, type: ai, table: holding, address: 1, initial: 7',
  'name: speed, type: ao, address: 3',
);

async function learn(project: Project, ...args: string[]) {
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  const printed: string[] = [];
  const onOutput = (text: string) => void printed.push(text);
  const served = project.cli(['serve', '--port', '0', '--no-web', '--learn', ...args], {
    signal: stopping.signal,
    onOutput,
  });
  const port = () => /listening on \S+:(\d+)/.exec(printed.join(''))?.[1];
  await eventually(port).toBeDefined();
  const master = new RawMaster(connect(Number(port()), LOOPBACK));
  const stop = () => {
    stopping.abort();
    return served;
  };
  return { ask: (pdu: string) => master.ask(frame(pdu)), stop };
}

const pointsIn = (file: string) =>
  loadRack([file]).nodes[0]!.definition.points!.map(({ name, type }) => `${name} ${type}`);

test('what a master asks for becomes a node file that serves it', async () => {
  const project = new Project();
  const { ask, stop } = await learn(project, './map.yaml');
  expect(await ask('06 0065 002a')).toBe(frame('06 0065 002a'));
  expect(await ask('03 0064 0002')).toBe(frame('03 04 0000 002a'));
  await ask('02 0004 0001');
  expect((await stop()).stdout).toContain('Learned 3 addresses; the map is in map.yaml.');
  expect(pointsIn(project.path('map.yaml'))).toEqual([
    'unit1_discrete_4 di',
    'unit1_holding_100 ai',
    'unit1_holding_101 ao',
  ]);
});

test('it adds to a map, and leaves alone a file that is edited meanwhile', async () => {
  const project = new Project({ 'known.yaml': KNOWN });
  const { ask, stop } = await learn(project, './more.csv', '--node', './known.yaml');
  await eventually(() => project.read('more.csv')).toContain('level');
  writeFileSync(project.path('more.csv'), 'mine');
  expect(await ask('03 0000 0002')).toBe(frame('03 04 0000 0007'));
  await stop();
  const names = project.read('more-2.csv').match(/^\w+/gm);
  expect([project.read('more.csv'), names]).toEqual(['mine', ['name', 'level', 'speed', 'unit1_holding_0']]);
});

test('nothing learned leaves no file', async () => {
  const project = new Project();
  await (await learn(project, './map.yaml')).stop();
  expect(existsSync(project.path('map.yaml'))).toBe(false);
});

test.each([
  [
    ['./known.yaml'],
    'known.yaml exists already; learn into a new file, and give the old one as --node to go on from it',
  ],
  [['./map.txt'], '--learn writes a .yaml or a .csv file, not map.txt'],
  [['./no/map.yaml'], 'cannot write no/map.yaml: no such file or folder'],
  [
    ['./map.yaml', '--node', './wago.yaml'],
    'wago.yaml:1: --learn adds to a register map, and this is a wago-750-362; leave --node out',
  ],
])('%s is refused', async (args, message) => {
  const project = new Project({ 'known.yaml': KNOWN, 'wago.yaml': 'modules: [DI_8]' });
  expect(await refusalOf(project, ['serve', '--port', '0', '--no-web', '--learn', ...args])).toBe(message);
  expect(project.read('known.yaml')).toBe(KNOWN);
});

test('with unmapped: accept, points keep their rules and all else is memory', () => {
  const node = new Master(`${KNOWN}unmapped: accept`);
  expect([node.write(2, 5, 6), node.write(0, 1, 1), node.read(0, 5), node.get('AO0.0')]).toEqual([
    'ok',
    'exception 2',
    [0, 7, 5, 6, 0],
    6,
  ]);
  node.as({ unit: 9 }).writeBits(15, '101');
  node.request({ functionCode: 22, writeAddress: 8, writeCount: 1, written: [0, 3] });
  expect([node.readBits(0, 18), node.read(8), node.read(0xffff, 2)]).toEqual([
    '000000000000000101',
    [3],
    'exception 2',
  ]);
});
