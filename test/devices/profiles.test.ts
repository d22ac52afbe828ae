import { describe, expect, test } from 'vitest';
import { MILLISECOND } from '../../src/core/clock.ts';
import { modbusMapping, PROFILES } from '../../src/devices/index.ts';
import { readValue, writeValue } from '../../src/io/value.ts';
import { nodeFrom, TestNode } from '../support/modbus-node.ts';
import { Project, program, refusalOf, verdicts } from '../support/project.ts';
import { Master, mapOf, mistakeIn } from './support.ts';

/** The same channels on every device. Only the counts at the top of the analog ranges differ. */
const NODES = {
  'wago-750-362': 'modules: [750-430, 750-455, 750-530, 750-555]',
  'wago-750-352': 'device: wago-750-352\nmodules: [750-430, 750-455, 750-530, 750-555]',
  'beckhoff-bk9000': 'device: beckhoff-bk9000\nmodules: [KL1408, KL3054, KL2408, KL4424]',
  'adam-4000': 'device: adam-4000\nmodules: [ADAM-4051, ADAM-4117, ADAM-4069, ADAM-4024]',
  'register-map': mapOf(
    'name: a, unit_id: 3, type: di, table: holding, address: 9, bit: 4',
    'name: b, unit_id: 3, type: di, table: coil, address: 70',
    'name: c, unit_id: 4, type: ai, address: 7',
    'name: d, unit_id: 4, type: ai, address: 100, format: float32, order: CDAB',
    'name: e, unit_id: 3, type: do, address: 16',
    'name: f, unit_id: 3, type: do, address: 20, bit: 9',
    'name: g, unit_id: 4, type: ao, address: 0, format: uint32, range: [0, 50], raw_range: [0, 1000000]',
  ),
};

const SCENARIO = `
  node: node.yaml
  plc: { program: control.st, bind: { Main.flow: flow, Main.demand: demand } }
  inputs:
    start: { type: di, module: 0, channel: 0 }
    stop: { type: di, channel: 1 }
    flow: { type: ai, module: 0, channel: 1, range: [0, 300] }
  outputs:
    pump: { type: do, module: 0, channel: 0 }
    valve: { type: do, channel: 1 }
    demand: { type: ao, channel: 0, range: [0, 50] }
  sequence:
    - set: { start: ON, flow: 120 }
    - assert: { pump: ON, from: OFF, not_before: 1s, within: 1.1s }
    - assert: { valve: ON, demand: 20 +- 0.05 }
    - set: stop = ON
    - assert: { valve: OFF, pump: ON, within: 50ms }
    - assert: { device.stats.BadAddress: 0 }`;

const CONTROL = `PROGRAM Main
VAR start AT %IX0.0 : BOOL; stop AT %IX0.1 : BOOL; pump AT %QX0.0 : BOOL; valve AT %QX0.1 : BOOL; END_VAR
VAR flow, demand : REAL; delay : TON; END_VAR
delay(IN := start, PT := T#1s); pump := delay.Q; valve := start AND NOT stop; demand := flow / 6.0;
END_PROGRAM`;

describe.each(Object.entries(NODES))('%s', (device, node) => {
  const project = (control = CONTROL) =>
    new Project({ 'test.yaml': SCENARIO, 'control.st': control, 'node.yaml': node });

  test('passes the same scenario, and its report names it', async () => {
    const files = project();
    expect(await files.cli(['run', './test.yaml', '--out', './out'])).toMatchObject({ status: 0, stderr: '' });
    expect(files.read('out/report.html')).toContain(device);
  });

  test('fails it with a wrong program', async () => {
    const result = await project(CONTROL.replace('/ 6.0', '/ 5.0')).run();
    expect(verdicts(result)).toEqual(['PASS', 'FAIL', 'PASS', 'PASS']);
  });

  test('any channel can be written and read through the image', () => {
    const { channels, image } = new TestNode(node).door.device;
    const sample = (index: number) => (channels[index]!.type.startsWith('d') ? index % 2 : 8 * index);
    for (const [index, channel] of channels.entries()) writeValue(image, channel, sample(index));
    expect(channels.map((channel) => readValue(image, channel))).toEqual(channels.map((_, index) => sample(index)));
  });
});

test.each(['wago-750-362', 'beckhoff-bk9000', 'adam-4000'] as const)(
  '%IW1 is the second value on a %s',
  async (device) => {
    const project = new Project({
      'node.yaml': NODES[device],
      'control.st': program('speed := second;', 'second AT %IW1 : INT;'),
      'test.yaml':
        'node: node.yaml\nplc: { program: control.st }\nsequence: [{ set: AI0.1 = 800 }, { assert: { AO0.0: 800, within: 50ms } }]',
    });
    expect(await project.run()).toMatchObject({ verdict: 'PASS' });
  },
);

test.each([
  [
    'device: phoenix-axioline\nmodules: [DI_8]',
    '1: unknown device "phoenix-axioline"; expected one of wago-750-362, wago-750-352, beckhoff-bk9000, adam-4000, register-map',
  ],
  [
    'modules:\n- 750-430\n- KL2408',
    '3: KL2408 is a module from Beckhoff, not from WAGO; a node cannot mix brands, so put it in one with "device: beckhoff-bk9000"',
  ],
  [
    'device: beckhoff-bk9000\nmodules: [KL1408, 750-430]',
    '2: 750-430 is a module from WAGO, not from Beckhoff; a node cannot mix brands, so put it in one with "device: wago-750-362"',
  ],
  [
    'device: beckhoff-bk9000\nmodules: [ADAM-4051]',
    '2: ADAM-4051 is a module from Advantech, not from Beckhoff; a node cannot mix brands, so put it in one with "device: adam-4000"',
  ],
  ['device: adam-4000\nmodules: [ADAM-4052]', '2: unknown article "ADAM-4052"; did you mean "ADAM-4051"?'],
])('validate refuses in one line: %s', async (node, message) => {
  expect(await refusalOf(new Project({ 'node.yaml': node }), ['validate', './node.yaml'])).toBe(`node.yaml:${message}`);
});

test('a 750-352 says that it is one', () => {
  expect(new TestNode(NODES['wago-750-352']).read(0x2011, 2)).toEqual([750, 352]);
});

test('every article of every catalogue makes a module with the channels that the catalogue lists', () => {
  for (const { name, catalogue } of PROFILES) {
    for (const { article, channels } of catalogue().filter(({ type }) => type !== 'special')) {
      const node = nodeFrom(`device: ${name}\nmodules: [${article}]`);
      expect([article, node.channels.filter(({ auxiliary }) => !auxiliary).length]).toEqual([article, channels]);
    }
  }
});

test('the mapping gives each module its words and bits', () => {
  const mapping = (yaml: string) =>
    modbusMapping(nodeFrom(yaml), new TestNode(yaml).door.device).map(({ words, bits }) =>
      [words, bits].map((side) => Object.values(side).join('|')).join(' / '),
    );
  expect(mapping(NODES['wago-750-362'])).toEqual([
    '4.0-4.7|| / 0-7||',
    '0-3|| / ||',
    '|4.0-4.7|516.0-516.7 / |0-7|512-519',
    '|0-3|512-515 / ||',
  ]);
  expect(mapping('device: beckhoff-bk9000\nmodules: [KL3052, KL1002, KL2012]')).toEqual([
    '0-3|2048-2051|2048-2051 / ||',
    '4.0-4.1|| / 0-1||',
    '|2052.0-2052.1|2052.0-2052.1 / |0-1|0-1',
  ]);
  expect(mapping(NODES['register-map'])).toEqual(['9.4|20.9|20.9 / 70|16|16', '7, 100-101|0-1|0-1 / ||']);
});

test('display ranges come from the format unless the module gives them', () => {
  const { channels } = nodeFrom('modules: [{ article: AI_2, ranges: [~, [-100, 100]] }, 750-554]');
  expect(channels.map(({ displayRange }) => displayRange.join())).toEqual(['0,4095', '-100,100', '0,32767', '0,32767']);
  expect(mistakeIn('modules: [{ article: DI_8, ranges: [[0, 1]] }]')).toBe('1: too many ranges: DI_8 takes 0, not 1');
  expect(mistakeIn('modules: [{ article: AI_2, ranges: [[5, 5]] }]')).toBe(
    '1: ranges must be a rising pair, not a list of 2',
  );
});

test('a WAGO tells its host what a master has had it do, and takes its retained settings back', () => {
  const node = new Master();
  const notices: string[] = [];
  node.door.on('notice', (notice) => notices.push(notice));
  for (const [address, value] of [
    [0x1000, 7],
    [0x100b, 0x55aa],
    [0x102b, 1],
    [0x2040, 0x55aa],
  ] as const)
    node.write(address, value);
  const saved = node.door.device.retained!();
  node.write(0x2043, 0x55aa);
  expect(notices).toEqual(['settings retained', 'bus reset', 'restart', 'factory reset']);

  const next = new Master();
  next.door.device.restore!({ ...saved, responseDelayMs: 999, unheard: 1 });
  expect([next.read(0x1000), next.door.replyDelay / MILLISECOND]).toEqual([[7], 0]);
});
