import { describe, expect, test } from 'vitest';
import { MILLISECOND, MINUTE, SECOND } from '../../src/core/clock.ts';
import { type RequestFields, SMALL_NODE, TestNode } from '../support/modbus-node.ts';

const TICK = 10 * MILLISECOND;
const STATES = ['inactive', 'running', 'expired'] as const;
type State = (typeof STATES)[number];

const stateOf = (node: TestNode): State => STATES[node.status('watchdog')]!;
const nodeWith = (watchdog: string) => new TestNode(`${SMALL_NODE}\nwatchdog: { ${watchdog} }`);

/** A standard watchdog of 1 s, started by writing 1 to its trigger. With empty masks, no request feeds it unasked. */
function standard(state: State, masks = '[0, 0]'): TestNode {
  const node = nodeWith(`time: 1s, masks: ${masks}`);
  node.write(0, 1, 2, 3);
  if (state !== 'inactive') node.write(0x1003, 1);
  if (state === 'expired') node.pass(SECOND + TICK);
  expect(stateOf(node)).toBe(state);
  return node;
}

/** Whether a request, made 0.6 s after the last feed, carries a running watchdog past the first second. */
function feeds(node: TestNode, act: () => void): boolean {
  node.pass(0.6 * SECOND);
  act();
  node.pass(0.6 * SECOND);
  return stateOf(node) === 'running';
}

describe('the standard watchdog', () => {
  test('expires once, however often a fault says so', () => {
    const node = standard('expired');
    node.door.device.expireWatchdog!();
    expect(node.events.filter((event) => event === 'outputs cleared by watchdog')).toHaveLength(1);
  });

  test.each([
    ['expired', true, 'running'],
    ['expired', false, 'inactive'],
    ['inactive', true, 'inactive'],
  ] as const)('a fault while it is %s is undone, with resume %s, to %s', (state, resume, after) => {
    const node = standard(state);
    node.door.device.expireWatchdog!();
    node.door.device.recoverWatchdog!({ resume });
    expect([stateOf(node), node.write(0, 1)]).toEqual([after, 'ok']);
  });

  // biome-ignore format: a table
  test.each<[State, string, [number, number][], string, State]>([
    ['inactive', 'a time', [[0x1000, 5]], 'ok', 'inactive'],
    ['inactive', 'a trigger with time 0', [[0x1000, 0], [0x1003, 1]], 'ok', 'inactive'],
    ['inactive', 'a mask with time 0', [[0x1000, 0], [0x1001, 1]], 'ok', 'inactive'],
    ['inactive', 'a first mask', [[0x1001, 0x8020]], 'ok', 'running'],
    ['inactive', 'an empty first mask', [[0x1001, 0]], 'ok', 'inactive'],
    ['inactive', 'a second mask', [[0x1002, 0x60]], 'ok', 'inactive'],
    ['inactive', 'a trigger', [[0x1003, 1]], 'ok', 'running'],
    ['inactive', 'a trigger of 0', [[0x1003, 0]], 'ok', 'inactive'],
    ['inactive', 'a restart', [[0x1007, 1]], 'ok', 'inactive'],
    ['inactive', 'the stop sequence', [[0x1005, 0xaaaa], [0x1005, 0x5555]], 'ok', 'inactive'],
    ['running', 'a time', [[0x1000, 5]], 'exception 3', 'running'],
    ['running', 'a first mask', [[0x1001, 1]], 'exception 3', 'running'],
    ['running', 'a second mask', [[0x1002, 1]], 'exception 3', 'running'],
    ['running', 'the same trigger', [[0x1003, 1]], 'exception 3', 'running'],
    ['running', 'the type that it has', [[0x100a, 0]], 'ok', 'running'],
    ['running', 'a stop', [[0x1008, 0xaa55]], 'ok', 'inactive'],
    ['running', 'a stop of 0', [[0x1008, 0]], 'ok', 'running'],
    ['running', 'a stop, then a time', [[0x1008, 0x55aa], [0x1000, 5]], 'ok', 'inactive'],
    ['running', 'a stop, then the same trigger', [[0x1008, 0x55aa], [0x1003, 1]], 'ok', 'running'],
    ['running', 'the stop sequence', [[0x1005, 0xaaaa], [0x1005, 0x5555]], 'ok', 'inactive'],
    ['running', 'half the stop sequence', [[0x1005, 0x5555]], 'ok', 'running'],
    ['running', 'a broken stop sequence', [[0x1005, 0xaaaa], [0x1005, 0], [0x1005, 0x5555]], 'ok', 'running'],
    ['expired', 'a changed trigger', [[0x1003, 2]], 'ok', 'running'],
    ['expired', 'a trigger changed to 0', [[0x1003, 0]], 'ok', 'running'],
    ['expired', 'the same trigger', [[0x1003, 1]], 'exception 3', 'expired'],
    ['expired', 'a time', [[0x1000, 5]], 'exception 3', 'expired'],
    ['expired', 'a first mask', [[0x1001, 1]], 'exception 3', 'expired'],
    ['expired', 'a restart', [[0x1007, 1]], 'ok', 'running'],
    ['expired', 'a restart of 0', [[0x1007, 0]], 'ok', 'expired'],
    ['expired', 'a stop, then a time', [[0x1008, 0xaa55], [0x1000, 5]], 'ok', 'inactive'],
    ['expired', 'the stop sequence', [[0x1005, 0xaaaa], [0x1005, 0x5555]], 'ok', 'inactive'],
  ])('%s, given %s', (before, _, writes, lastAnswer, after) => {
    const node = standard(before);
    const answers = writes.map(([address, value]) => node.write(address, value));
    expect([answers.at(-1), node.read(0x1006)]).toEqual([lastAnswer, [STATES.indexOf(after)]]);
    expect(node.read(0)).toEqual(after === 'expired' ? 'exception 4' : [0]);
  });

  test('ordinary traffic does not start it', () => {
    const node = new TestNode();
    node.write(0, 1, 2, 3);
    node.pass(MINUTE);
    expect([node.outputs, node.events]).toEqual([[1, 2, 3], []]);
  });

  test('writing the mask that it already has starts it, and leaves the trigger 0', () => {
    const node = new TestNode();
    node.write(0x1001, 0xffff);
    expect([stateOf(node), node.read(0x1003)]).toEqual(['running', [0]]);
  });

  test('it expires on the first tick past its time, once, and never earlier', () => {
    const node = standard('running');
    node.pass(SECOND);
    expect([stateOf(node), node.outputs]).toEqual(['running', [1, 2, 3]]);
    node.pass(TICK);
    expect([stateOf(node), node.outputs]).toEqual(['expired', [0, 0, 0]]);
    node.pass(MINUTE);
    expect(node.events).toEqual(['watchdog running', 'watchdog expired', 'outputs cleared by watchdog']);
  });

  test('once expired it refuses all process data, serves registers, and is not revived by them', () => {
    const node = standard('expired', '[0xffff, 0xffff]');
    const mixed = { functionCode: 23, readAddress: 0x1006, readCount: 1, writeCount: 1, written: [5] };
    const answers = [node.read(0), node.read(0x200), node.readBits(0), node.write(0, 5), node.writeBits(0, '1')];
    expect([...answers, node.request(mixed)]).toEqual(Array(6).fill('exception 4'));
    expect([node.read(0x1003), node.read(0x2002), node.read(0x1006)]).toEqual([[1], [0x1234], [2]]);
    expect([node.outputs, node.status('stats.SlaveDeviceFailure')]).toEqual([[0, 0, 0], 6]);
  });

  test('a master that always triggers with 1 survives one expiry and is locked out by the second', () => {
    const node = nodeWith('time: 1s');
    node.write(0x1001, 0xffff);
    node.pass(2 * SECOND);
    expect([node.write(0x1003, 1), node.write(0, 5)]).toEqual(['ok', 'ok']);
    node.pass(2 * SECOND);
    expect([node.write(0x1003, 1), node.write(0, 5)]).toEqual(['exception 3', 'exception 4']);
  });

  test.each([
    ['a changing trigger', 0x1003, [0, 1]],
    ['restarts', 0x1007, [1, 1]],
  ])('it recovers twice in a row by %s, with the outputs 0 until they are written', (_, address, values) => {
    const node = standard('expired');
    for (const value of values) {
      expect([node.write(address, value), node.read(0x200), node.write(0, 5)]).toEqual(['ok', [0], 'ok']);
      node.pass(SECOND);
      expect(stateOf(node)).toBe('running');
      node.pass(TICK);
      expect([stateOf(node), node.outputs]).toEqual(['expired', [0, 0, 0]]);
    }
  });

  const write = { functionCode: 6, writeCount: 1 };
  const read = { functionCode: 3, readCount: 1 };
  test.each<[string, string, RequestFields, boolean]>([
    ['a changed trigger', '[0, 0]', { ...write, writeAddress: 0x1003, written: [2] }, true],
    ['the same trigger', '[0xffff, 0xffff]', { ...write, writeAddress: 0x1003, written: [1] }, false],
    ['a restart', '[0, 0]', { ...write, writeAddress: 0x1007, written: [1] }, true],
    ['function 6', '[0x8020, 0]', write, true],
    ['function 16', '[0x8020, 0]', { ...write, functionCode: 16 }, true],
    ['function 3', '[0x8020, 0xffff]', read, false],
    ['function 1', '[1, 0]', { ...read, functionCode: 1 }, true],
    ['function 11', '[0x400, 0]', { functionCode: 11 }, true],
    ['function 22', '[0, 0x20]', { ...write, functionCode: 22 }, true],
    ['function 23', '[0, 0x40]', { ...read, ...write, functionCode: 23 }, true],
    ['function 23', '[0xffff, 0x20]', { ...read, ...write, functionCode: 23 }, false],
    ['a refused request', '[0xffff, 0xffff]', { ...read, readAddress: 0x100 }, false],
    ['the built-in PLC', '[0xffff, 0xffff]', { ...read, origin: 'builtin' }, true],
    ['the bench itself', '[0xffff, 0xffff]', { ...read, origin: 'bench' }, false],
  ])('%s, with masks %s', (_, masks, request, fed) => {
    const node = standard('running', masks);
    expect(feeds(node, () => node.request(request))).toBe(fed);
  });

  test('0x1004 keeps the least time left, is 0 only after an expiry, and does not move the timer', () => {
    const node = standard('running');
    const leastAfter = (wait: number) => {
      node.pass(wait);
      node.write(0x1007, 1);
      return node.read(0x1004);
    };
    expect([0.3, 0.1, 0.6, 1].map((seconds) => leastAfter(seconds * SECOND))).toEqual([[7], [7], [4], [1]]);
    expect(feeds(node, () => node.write(0x1004, 50))).toBe(false);
    expect(node.read(0x1004)).toEqual([0]);
  });

  test('0x1009 closes the connections on expiry', () => {
    const node = standard('running');
    node.write(0x1009, 1);
    node.pass(2 * SECOND);
    expect(node.events.at(-1)).toBe('connections closed');
  });

  test('time and masks outlast a restart only if they were saved', () => {
    const node = new TestNode();
    const afterRestart = (...more: [number, number][]) => {
      for (const [address, value] of [[0x1000, 5], [0x1002, 2], [0x1001, 1], ...more]) node.write(address!, value!);
      node.write(0x2040, 0xaa55);
      return [node.read(0x1000, 2), node.read(0x1002), stateOf(node)];
    };
    expect(afterRestart()).toEqual([[100, 0xffff], [0xffff], 'inactive']);
    expect(afterRestart([0x100b, 0x55aa])).toEqual([[5, 1], [2], 'inactive']);
  });

  test('a fault makes it expire, even if it was never started', () => {
    const node = standard('inactive');
    node.door.device.expireWatchdog!();
    expect([node.outputs, node.read(0)]).toEqual([[0, 0, 0], 'exception 4']);
    expect([node.write(0x1007, 1), stateOf(node)]).toEqual(['ok', 'running']);
  });
});

describe('the alternative watchdog', () => {
  const alternative = () => nodeWith('type: alternative, time: 1s, masks: [0, 0]');

  test("it waits for a master's first successful request, and any request feeds it", () => {
    const node = alternative();
    node.request({ functionCode: 3, readCount: 1, origin: 'bench' });
    node.read(0x100);
    node.pass(MINUTE);
    expect(stateOf(node)).toBe('inactive');
    node.read(0x2000);
    expect(feeds(node, () => node.request({ functionCode: 11 }))).toBe(true);
  });

  test('it clears the outputs and recovers by itself, twice in a row', () => {
    const node = alternative();
    for (let round = 0; round < 2; round++) {
      node.write(0, 1, 2, 3);
      node.pass(SECOND + TICK);
      expect([stateOf(node), node.read(0x200, 3), stateOf(node)]).toEqual(['expired', [0, 0, 0], 'running']);
    }
    const cycle = ['watchdog expired', 'outputs cleared by watchdog', 'watchdog running'];
    expect(node.events).toEqual(['watchdog running', ...cycle, ...cycle]);
  });

  test('a master can set it up afresh at every connect; it starts with the request after that', () => {
    const node = new TestNode();
    for (const time of [5, 7]) {
      const answers = [node.write(0x100a, 0), node.write(0x1009, 1), node.write(0x1000, time), node.write(0x100a, 1)];
      expect([answers, stateOf(node)]).toEqual([['ok', 'ok', 'ok', 'ok'], 'inactive']);
      node.read(0);
      expect([stateOf(node), node.write(0x1000, 9)]).toEqual(['running', 'exception 3']);
    }
  });

  test('a stop lasts until the next request', () => {
    const node = alternative();
    node.read(0);
    node.write(0x1008, 0xaa55);
    expect([stateOf(node), node.write(0x1000, 5), stateOf(node)]).toEqual(['inactive', 'ok', 'running']);
  });

  test('its type and time outlast a restart unasked', () => {
    const node = new TestNode();
    node.write(0x1000, 5);
    node.write(0x100a, 1);
    node.write(0x2040, 0xaa55);
    expect([stateOf(node), node.read(0x1000), stateOf(node)]).toEqual(['inactive', [5], 'running']);
  });

  test('with time 0 it never starts', () => {
    const node = nodeWith('type: alternative, time: 0');
    node.write(0, 1);
    node.pass(MINUTE);
    expect([node.outputs, node.events]).toEqual([[1, 0, 0], []]);
  });
});
