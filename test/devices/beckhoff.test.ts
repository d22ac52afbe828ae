import { describe, expect, test } from 'vitest';
import { MILLISECOND, SECOND } from '../../src/core/clock.ts';
import { FOLLOWER, Project, verdicts } from '../support/project.ts';
import { Master } from './support.ts';

const NODE = 'device: beckhoff-bk9000\nmodules: [KL1104, KL3054, KL2408, ks 4004, KL9010]';
const bk9000 = (more = '') => new Master(`${NODE}\n${more}`).as({ master: 'plc' });
const reset = (node: Master) => [node.write(0x1121, 0xbecf), node.write(0x1121, 0xaffe)];

describe('the process image', () => {
  test('an analog channel has a status or control word before its value, in both images', () => {
    const node = bk9000();
    node.set('AI0.0', 1234);
    node.set('DI0.2', 1);
    expect(node.write(0x0809, 777)).toBe('ok');
    expect([node.readInputs(0, 2), node.read(16), node.get('AO0.0'), node.read(0x0808, 2)]).toEqual([
      [0, 1234],
      [4],
      777,
      [0, 777],
    ]);
    expect(node.read(0x1010, 4)).toEqual([256, 256, 8, 4]);
  });

  test('function 1 reads outputs, and function 2 inputs', () => {
    const node = bk9000();
    node.set('DI0.1', 1);
    node.writeBits(0, '101');
    expect([node.readBits(0, 4, 1), node.readBits(0, 4, 2), node.read(0x0810)]).toEqual(['1010', '0100', [5]]);
  });

  test('what lies outside the map is refused', () => {
    const node = bk9000();
    const refused = [
      node.write(0, 1),
      node.read(0xff, 2),
      node.readInputs(0x0800),
      node.read(0x0200),
      node.write(0x1010, 1),
      node.read(0x1012, 3),
      node.readBits(4096),
      node.writeBits(4095, '11'),
    ];
    expect(new Set(refused)).toEqual(new Set(['exception 2']));
    expect([11, 22].map((functionCode) => node.request({ functionCode }))).toEqual(['exception 1', 'exception 1']);
    expect(node.write(0x1122, 2)).toBe('exception 3');
  });

  test('function 23 writes first, and only if it can also read', () => {
    const node = bk9000();
    const both = (readAddress: number, value: number) =>
      node.request({
        functionCode: 23,
        readAddress,
        readCount: 1,
        writeAddress: 0x0809,
        writeCount: 1,
        written: [value],
      });
    expect([both(0x0809, 5), both(0x0700, 6), node.get('AO0.0')]).toEqual([[5], 'exception 2', 5]);
  });

  test('the status word shows a signal out of range and a broken wire', async () => {
    const project = new Project({
      'node.yaml': NODE,
      'test.yaml': `
        node: node.yaml
        plc: none
        inputs: { level: { type: ai, channel: 0 } }
        variables: { source: 40000 }
        plant: { copy: { type: expression, input: source, output: level } }
        sequence:
          - wait: 20ms
          - probe: { register: 0, expect: [0x42, 32767] }
          - set: source = -5
          - assert: { AI0.0.status: 0x41, within: 50ms }
          - set: source = 9
          - wait: 30ms
          - probe: { register: 0, expect: [0, 9] }
          - fault: { type: open_wire, signal: level }
          - wait: 20ms
          - probe: { register: 0, expect: [0x41, 0] }`,
    });
    expect(await project.run()).toMatchObject({ verdict: 'PASS' });
  });
});

test('it names itself, and traces name its addresses', () => {
  const node = bk9000();
  expect(Buffer.from(Uint16Array.from(node.read(0x1000, 7) as number[]).buffer).toString()).toMatch(/^BK9000\0+$/);
  const word = (address: number, write = false) => node.door.device.describeAddress(address, { bits: false, write });
  const bit = (address: number, functionCode: number) =>
    node.door.device.describeAddress(address, { bits: true, write: false, functionCode });
  expect([
    word(1),
    word(1, true),
    word(0x0809),
    word(0x1120),
    word(0x1500),
    bit(3, 1),
    bit(3, 2),
    bit(5000, 2),
  ]).toEqual([
    'input word 1',
    'illegal area',
    'output word 9',
    'watchdog time',
    'unassigned register',
    'output bit 3',
    'input bit 3',
    'illegal area',
  ]);
});

test('function 8 echoes, counts, clears and restarts', () => {
  const node = bk9000();
  const diagnose = (readAddress: number) => node.request({ functionCode: 8, readAddress, written: [0xa537] }, 1);
  node.read(0x0500);
  expect([0, 11, 13, 15, 2].map(diagnose)).toEqual([[0xa537], [2], [1], [0], 'exception 1']);
  diagnose(10);
  expect(diagnose(13)).toEqual([0]);
  node.writeBits(0, '1');
  diagnose(1);
  expect([node.get('DO0.0'), node.status('watchdog'), node.events.at(-1)]).toEqual([0, 0, 'connections closed']);
});

describe('the watchdog', () => {
  test('starts with the first write of outputs, and expires after a second', () => {
    const node = bk9000();
    node.read(0);
    node.write(0x1122, 1);
    node.pass(5 * SECOND);
    expect([node.status('watchdog'), node.read(0x1020)]).toEqual([0, [0]]);
    node.writeBits(0, '1');
    node.pass(SECOND);
    expect([node.as({ origin: 'bench' }).read(0x1020), node.get('DO0.0')]).toEqual([[1000], 1]);
    node.as({ origin: 'network' }).pass(10 * MILLISECOND);
    expect([node.get('DO0.0'), node.read(0x100c), node.writeBits(0, '1'), node.write(0x0809, 1), node.read(1)]).toEqual(
      [0, [0x8000], 'exception 4', 'exception 4', [0]],
    );
  });

  test('only the two keys in order reset it', () => {
    const node = bk9000();
    node.door.device.expireWatchdog!();
    node.door.device.expireWatchdog!();
    node.write(0x1121, 0xaffe);
    expect(node.writeBits(0, '1')).toBe('exception 4');
    reset(node);
    expect([node.writeBits(0, '1'), node.status('watchdog')]).toEqual(['ok', 1]);
    expect(node.events).toEqual([
      'watchdog expired',
      'outputs cleared by watchdog',
      'watchdog inactive',
      'watchdog running',
    ]);
  });

  test.each([
    ['its own reads feed it', '', 'plc', 1],
    ["another master's reads do not", '', 'panel', 2],
    ['reads do not, if only writes are to', 'watchdog: { fed_by: writes }', 'plc', 2],
    ['a time of 0 switches it off', 'watchdog: { time: 0 }', 'panel', 0],
  ])('%s', (_, more, master, state) => {
    const node = bk9000(more);
    node.writeBits(0, '1');
    for (let turn = 0; turn < 3; turn++) {
      node.pass(600 * MILLISECOND);
      node.as({ master }).read(0);
    }
    expect(node.status('watchdog')).toBe(state);
  });

  test('another master cannot write outputs while it runs', () => {
    const node = bk9000();
    node.writeBits(0, '1');
    expect([node.as({ master: 'panel' }).writeBits(0, '0'), node.get('DO0.0')]).toEqual(['exception 6', 1]);
    reset(node);
    expect(node.writeBits(0, '0')).toBe('ok');
  });

  test('once it has expired, an output proves nothing, although the PLC still reads', async () => {
    const project = new Project({
      'control.st': FOLLOWER,
      'test.yaml': `
        node: { name: bk, device: beckhoff-bk9000, modules: [DI_8, DO_8, AI_2, AO_2] }
        plc: { program: control.st }
        sequence:
          - set: DI0.0 = ON
          - assert: { DO0.1: ON, within: 100ms }
          - fault: watchdog
          - assert: { DO0.1: OFF, within: 100ms }
          - assert: { DO0.1: OFF, for: 3s }
          - assert: { DO0.1: OFF, link: any }
          - probe: { register: 0x1121, write: 0xBECF }
          - probe: { register: 0x1121, write: 0xAFFE }
          - assert: { DO0.1: ON, within: 100ms }`,
    });
    const result = await project.run();
    expect(verdicts(result)).toEqual(['PASS', 'PASS', 'ERROR', 'PASS', 'PASS', 'PASS', 'PASS']);
    expect(result.checks[2]!.reason).toContain('the watchdog of bk has expired');
  });

  test('its time is locked while it runs, and is retained', () => {
    const node = bk9000();
    node.writeBits(0, '1');
    expect(node.write(0x1120, 50)).toBe('exception 3');
    reset(node);
    expect(node.write(0x1120, 50)).toBe('ok');
    const next = bk9000();
    next.door.device.restore!(node.door.device.retained!());
    expect(next.read(0x1120, 4)).toEqual([50, 0, 1, 0]);
  });
});

test('a broken terminal bus shows in the status', () => {
  const node = bk9000();
  node.door.setBusFault(true);
  expect([node.read(0x100c), node.read(0)]).toEqual([[1], 'exception 4']);
});
