import { expect, test } from 'vitest';
import { MILLISECOND } from '../../src/core/clock.ts';
import { zeroCounters } from '../../src/protocols/binding.ts';
import { ComliSession } from '../../src/protocols/comli/session.ts';
import { COMLI_COUNTERS, RTU_COUNTERS } from '../../src/protocols/counters.ts';
import { RtuSession } from '../../src/protocols/modbus/rtu-session.ts';
import { comli, LineSession, lay, rtu } from '../support/line-session.ts';
import { TestNode } from '../support/modbus-node.ts';
import { frame, TestSession } from '../support/modbus-wire.ts';
import { Project, refusalOf, verdicts } from '../support/project.ts';

const DRIVES = `
device: register-map
points:
  - { name: speed, unit_id: 2, type: ai, table: holding, address: 100, format: int32, order: CDAB }
  - { name: running, unit_id: 2, type: di, table: input, address: 7, bit: 3 }
  - { name: run, unit_id: 2, type: do, table: holding, address: 10, bit: 0 }
  - { name: reverse, unit_id: 2, type: do, table: holding, address: 10, bit: 9 }
  - { name: lamp, unit_id: 3, type: do, table: coil, address: 0 }
  - { name: horn, unit_id: 4, type: do, table: coil, address: 0 }
`;

const codeOf = (node: TestNode, name: string) => node.door.device.channels.find((each) => each.name === name)!.code;
const values = (node: TestNode, ...names: string[]) => names.map((name) => node.get(codeOf(node, name)));

const comliLine = () =>
  new LineSession(
    new TestNode(DRIVES),
    (door, output) => new ComliSession(door, output, { id: 1, mode: 'binary', counters: zeroCounters(COMLI_COUNTERS) }),
  );

test('COMLI reaches long values, bits of registers and several units of a register map', () => {
  const slave = comliLine();
  const { node } = slave;
  node.set(codeOf(node, 'speed'), 0x0001_1234);
  node.set(codeOf(node, 'running'), 1);
  expect(slave.send(comli('01 1 2 4000 04'))).toBe(comli('00 1 0 4000 04', '48 2c 00 80'));
  expect(slave.send(comli('01 1 2 0000 01'))).toBe(comli('00 1 0 0000 01', '01'));
  slave.send(comli('01 1 0 1000 01', '0a'));
  expect(values(node, 'run', 'reverse', 'lamp', 'horn')).toEqual([0, 1, 0, 1]);
  slave.send(comli('01 1 3 1000 01', '31'));
  expect(slave.send(comli('01 1 2 1000 01'))).toBe(comli('00 1 0 1000 01', '0b'));
});

test('a COMLI message that a fault on one unit loses cuts off every output that it carried', () => {
  const slave = comliLine();
  const { node } = slave;
  lay(node.door, { type: 'offline', unit: 3 });
  expect(slave.send(comli('01 1 0 1000 01', '0f'))).toBe('');
  node.pass(100 * MILLISECOND);
  expect(slave.send(comli('01 1 4 0000 00'))).not.toBe('');
  expect(node.door.silenceOf(node.channel(codeOf(node, 'horn')))).toBe(100 * MILLISECOND);
});

test('over RTU each unit answers for itself, an absent one is silent, and a broadcast reaches all', () => {
  const settings = { unit: 1, counters: zeroCounters(RTU_COUNTERS) };
  const slave = new LineSession(new TestNode(DRIVES), (door, output) => new RtuSession(door, output, settings));
  expect([slave.send(rtu('03 01 0000 0001')), slave.send(rtu('01 01 0000 0001'))]).toEqual([rtu('03 01 01 00'), '']);
  expect([slave.send(rtu('00 05 0000 ff00')), values(slave.node, 'lamp', 'horn')]).toEqual(['', [1, 1]]);
});

test('over TCP an absent unit gets exception 11, however its request is formed', () => {
  const session = new TestSession(new TestNode(DRIVES));
  expect([session.send(frame('01 0000 0001')), session.send(frame('41'))]).toEqual([frame('81 0b'), frame('c1 0b')]);
});

const projectOf = (fault: string) =>
  new Project({
    'node.yaml': DRIVES,
    'control.st': 'PROGRAM Main VAR on1 : BOOL := TRUE; on2 : BOOL := TRUE; END_VAR ; END_PROGRAM',
    'test.yaml': `
      node: node.yaml
      plc: { program: control.st, bind: { Main.on1: lamp, Main.on2: horn }, timeout: 50ms }
      sequence:
        - fault: ${fault}
        - wait: 3s
        - assert: { horn: ON }
        - assert: { lamp: ON }
        - clear_fault: all
        - assert: { lamp: ON, within: 1s }
    `,
  });

test.each(['offline', 'no_reply'])(
  "a unit's outputs prove nothing under %s, while its neighbour's do",
  async (type) => {
    expect(verdicts(await projectOf(`{ type: ${type}, unit: 3 }`).run())).toEqual(['PASS', 'ERROR', 'PASS']);
  },
);

test('a fault on a unit that the node lacks is refused', async () => {
  expect(await refusalOf(projectOf('{ type: offline, unit: 9 }'))).toBe(
    'test.yaml:4: node has no unit 9; it has 2, 3, 4',
  );
});

test('function 8 carries its sub-function and data both ways', () => {
  const session = new TestSession(new TestNode('device: beckhoff-bk9000\nmodules: [DI_8]'));
  expect(session.send(frame('08 0000 a537'))).toBe(frame('08 0000 a537'));
  expect(session.trace).toEqual([
    'REQ id=1 unit=1 FC8 Diagnostics: sub-function 0, 0xA537',
    'RSP id=1 unit=1 FC8 Diagnostics: 0xA537',
  ]);
});
