import { expect, test } from 'vitest';
import { writeChannel } from '../../src/io/channel.ts';
import { Project, refusalOf } from '../support/project.ts';
import { Master } from './support.ts';

/** A node of one module, and a step that changes its field inputs and its output words, then reads its input words. */
function moduleOf(article: string, words: number) {
  const node = new Master(`modules: [${article}]`);
  const field = node.door.device.field!;
  return (inputs: Record<string, number>, ...outputs: number[]) => {
    for (const [role, value] of Object.entries(inputs)) {
      writeChannel(field.words, field.channels.find(({ code }) => code === `SM0.${role}`)!, value);
    }
    if (outputs.length > 0) node.write(0, ...outputs);
    node.pass(1);
    return node.read(0, words);
  };
}

test('a 750-404 counts, locks, loads and rolls over', () => {
  const step = moduleOf('750-404', 3);
  expect(step({ count: 0x1_0005 })).toEqual([0x02, 5, 1]);
  expect(step({ count: 0x2_0000 }, 0x1c)).toEqual([0x1e, 5, 1]);
  expect(step({ count: 0x2_0002 }, 0)).toEqual([0x02, 7, 1]);
  expect(step({ count: 0x2_0009 }, 0x20, 0xffff, 0xffff)).toEqual([0x22, 0xffff, 0xffff]);
  expect(step({ count: 0x2_000b }, 0)).toEqual([0x02, 1, 0]);
  expect(step({ clock: 1 })).toEqual([0x03, 2, 0]);
  expect(step({ count: 0x2_000e, down: 1 })).toEqual([0x01, 0xffff, 0xffff]);
});

test('a 750-630 shows its position', () => {
  expect(moduleOf('750-630', 2)({ count: 0x123456 })).toEqual([0x3456, 0x12]);
});

test('a 750-637 goes both ways, flags rolling over, and is set on an edge', () => {
  const step = moduleOf('750-637', 4);
  expect(step({ count: -2 })).toEqual([0x08, 0xfffe, 0, 0xffff]);
  expect(step({ count: 3 })).toEqual([0x10, 3, 0, 0]);
  expect(step({}, 0x10)).toEqual([0, 3, 0, 0]);
  expect(step({}, 0x04, 100, 0, 2)).toEqual([0x04, 100, 0, 2]);
  expect(step({ count: 10 })).toEqual([0x04, 107, 0, 2]);
});

test('a 750-637 latches the first edge after it is told to', () => {
  const step = moduleOf('750-637', 4);
  expect(step({ count: 5, latch: 1 })).toEqual([0, 5, 0, 0]);
  step({ latch: 0 }, 0x02);
  expect(step({ count: 8, latch: 1 })).toEqual([0x02, 8, 0, 0]);
  step({ latch: 0 });
  expect(step({ count: 20, latch: 1, index: 1 }, 0x02, 0, 1)).toEqual([0x02, 8, 1, 0]);
  expect(step({}, 0, 0, 0)).toEqual([0, 20, 0, 0]);
});

const filler = (steps: string, more = '') =>
  new Project({
    'control.st': `PROGRAM Main
      VAR status AT %IW0 : WORD; low AT %IW1 : UINT; control AT %QW0 : WORD; full AT %QX0.0 : BOOL; clear AT %IX0.0 : BOOL; END_VAR
      control := SEL(clear, WORD#0, WORD#16#20); full := low >= 100;
      END_PROGRAM`,
    'test.yaml': `node: { modules: [DI_8, DO_8, { article: 750-404, names: [pulses] }] }
plc: { program: control.st, ${more} }
inputs: { litres: { type: ai, code: pulses, scale: 0.5, initial: 10 } }
sequence: [${steps}]`,
  });

test('a program counts what the plant gives, and clears the counter', async () => {
  const steps = `{ assert: { plc.Main.low: 20 } }, { ramp: litres, to: 60, over: 5s },
    { assert: { DO0.0: ON, not_before: 3.9s, within: 4.1s } }, { wait: 2s }, { pulse: DI0.0 },
    { assert: { DO0.0: OFF, SM0.in1: 0, litres: 60, within: 100ms } }`;
  expect(await filler(steps).run()).toMatchObject({ verdict: 'PASS' });
});

test("the module's own words cannot be set, and the field's count cannot be bound", async () => {
  expect(await refusalOf(filler('{ set: SM0.in1 = 5 }'))).toMatch(/cannot drive "SM0.in1": it is read-only$/);
  expect(await refusalOf(filler('', 'bind: { Main.low: litres }'))).toMatch(/only through the module's own words$/);
});
