import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { Master, mistakeIn } from './support.ts';

const NODE = `device: adam-4000
modules:
  - { article: ADAM-4051, unit_id: 1 }
  - { article: ADAM-4024, unit_id: 2, range: [4-20mA, 0-20 mA] }
  - { article: adam 4117, unit_id: 14, range: 0-10V }
  - { article: 4150, unit_id: 21 }
  - ADAM-4056SO`;

test('the same address is another channel on each unit', () => {
  const node = new Master(NODE);
  node.set('DI0.1', 1);
  node.set('DI1.0', 1);
  node.set('AI0.0', 65_535);
  node.as({ unit: 2 }).write(0, 4095);
  const bits = [1, 2].map((unit) => node.as({ unit }).readBits(0, 4));
  expect([bits, [2, 14].map((unit) => node.as({ unit }).read(0))]).toEqual([
    ['0100', '1000'],
    [[4095], [65_535]],
  ]);
  expect([node.as({ unit: 1 }).readBits(0, 2, 2), node.as({ unit: 14 }).readInputs(0)]).toEqual(['01', [65_535]]);
});

test('inputs lie in the coil and holding tables, and refuse a write', () => {
  const node = new Master(NODE);
  expect([node.writeBits(0, '1'), node.as({ unit: 14 }).write(0, 1)]).toEqual(['exception 2', 'exception 2']);
  expect([node.get('DI0.0'), node.get('AI0.0')]).toEqual([0, 0]);
});

test('outputs start at coil 16, and also show as a word', () => {
  const node = new Master(NODE).as({ unit: 21 });
  node.set('DI2.6', 1);
  expect([node.writeBits(16, '101'), node.read(300), node.read(302), node.readBits(7)]).toEqual([
    'ok',
    [0x40],
    [5],
    'exception 2',
  ]);
  expect([node.writeBits(23, '11'), node.get('DO0.7')]).toEqual(['exception 2', 0]);
  expect([node.write(302, 0xff80), node.readBits(16, 8), node.read(302)]).toEqual(['ok', '00000001', [0x80]]);
});

test('an absent unit gets exception 0x0B, and a module without a unit takes a free one', () => {
  const node = new Master(NODE);
  expect([0, 4, 255].map((unit) => node.as({ unit }).read(210))).toEqual(Array(3).fill('exception 11'));
  expect(node.as({ unit: 3 }).read(210, 2)).toEqual([0x4056, 0x534f]);
});

test('identity and type codes', () => {
  const node = new Master(NODE).as({ unit: 2 });
  expect([node.read(210, 6), node.read(200, 4), node.read(220)]).toEqual([
    [0x4024, 0, 0xa200, 0, 0, 0],
    [0x31, 0x30, 0x32, 0x32],
    [0xff],
  ]);
  expect([node.write(210, 1), node.write(200, 0x08), node.write(201, 0x32), node.status('unit2.type_code1')]).toEqual([
    'exception 2',
    'exception 3',
    'ok',
    0x32,
  ]);
});

test('reading its identity does not show a PLC to be alive', () => {
  const node = new Master(NODE);
  node.read(210);
  expect(node.door.lastExchange).toBe(Number.NEGATIVE_INFINITY);
  node.readBits(0);
  expect(node.door.lastExchange).toBe(0);
});

test('a broken wire raises its flag, and the built-in PLC reaches registers by unit', async () => {
  const project = new Project({
    'node.yaml': NODE,
    'control.st': 'PROGRAM Main VAR model AT %MW0 : UINT; END_VAR ; END_PROGRAM',
    'test.yaml': `
      node: node.yaml
      plc:
        program: control.st
        init: [{ unit_id: 14, register: 200, value: 7 }]
        poll: [{ unit_id: 21, register: 210, into: "%MW0" }]
      sequence:
        - fault: { type: open_wire, signal: AI0.2 }
        - wait: 20ms
        - probe: { unit_id: 14, bit: 200, expect: [0, 0, 1, 0] }
        - assert: { plc.Main.model: 0x4150, device.unit14.type_code0: 7, AI0.2.open_wire: ON }`,
  });
  expect(await project.run()).toMatchObject({ verdict: 'PASS' });
});

test.each([
  [
    '{ article: ADAM-4051, unit_id: 2 }, { article: ADAM-4069, unit_id: 2 }',
    'unit 2 is given twice, to ADAM-4051 and ADAM-4069',
  ],
  ['{ article: ADAM-4051, range: 4-20mA }', 'ADAM-4051 (16 digital inputs) has no "range" to set'],
  ['{ article: ADAM-4024, range: 0-10V }', 'range of ADAM-4024 must be one of 0-20mA, 4-20mA, +-10V, not "0-10V"'],
  ['{ article: ADAM-4024, range: [a, b, c, d, e] }', 'ADAM-4024 has 4 analog channels, not 5'],
])('mistake: %s', (modules, message) => {
  expect(mistakeIn(`device: adam-4000\nmodules: [${modules}]`)).toBe(`2: ${message}`);
});
