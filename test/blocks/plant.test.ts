import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { blockSchema } from '../../src/plant/blocks/index.ts';
import { plantFailure, plantRig } from './plant-rig.ts';

describe('order', () => {
  test('a change goes through a chain in one tick, however the chain is listed', () => {
    const plant = `
      first: { type: expression, input: b + 1, output: x }
      second: { type: lookup, input: a, table: [[0, 0], [10, 100]], output: b }
      third: { type: expression, input: time, output: a }`;
    expect(plantRig({ plant }).trace('x', 0, 2)).toEqual([1, 21]);
  });

  test('loops give the same values in every order of listing', async () => {
    const blocks = [
      'level: { type: integrator, input: b, output: x }',
      'error: { type: expression, input: 8 - x - y, output: b }',
      'high: { type: latch, set: x >= 6, reset: a, output: y }',
      'trip: { type: motor, run: y, running: a }',
    ];
    const orders = await fc.sample(fc.shuffledSubarray(blocks, { minLength: 4 }), { seed: 4, numRuns: 20 });
    for (const order of orders) {
      const rig = plantRig({ plant: order.join('\n'), tick: 0.5 });
      expect(rig.trace('x', 0, 0.5, 1, 1.5, 2)).toEqual([0, 4, 6, 6.5, 7.25]);
    }
  });

  test('a latch can read its own output', () => {
    const rig = plantRig({ plant: 'blink: { type: latch, set: not x, reset: x, output: x }' });
    expect(rig.trace('x', 0, 0.1, 0.2)).toEqual([1, 0, 1]);
  });

  test('a loop with no state is refused', () => {
    const plant = 'up: { type: expression, input: y, output: x }\ndown: { type: expression, input: x, output: y }';
    expect(plantFailure({ plant })).toBe(
      'UserError: plant.yaml:2: blocks form a loop with no state in it (down reads up reads down); put a lag or a delay in it',
    );
  });
});

describe('at load', () => {
  test.each([
    ['input: 1, output: x', '"type" is missing'],
    [
      'type: filter',
      'type must be one of expression, delay, lag, integrator, lookup, latch, motor, valve, pump, tank, heater, not "filter"',
    ],
    [
      'type: lag, input: 1, timeconstant: 1s, output: x',
      'unknown key "timeconstant" in block it; did you mean "time_constant"?',
    ],
    ['type: expression, input: [1], output: x', 'input must be a number or an expression, not a list of 1'],
    ['type: expression, input: 1, output: swich', 'unknown signal "swich"; did you mean "switch"?'],
    [
      'type: expression, input: 1, output: coil',
      'block it cannot drive "coil": it is an output, which only the PLC sets',
    ],
    [
      'type: delay, input: 1, time: 12d, output: x',
      'time of block it can be at most 11 d 13 h 46 min 40 s with this tick',
    ],
    ['type: integrator, input: 1, min: 5, max: 5, output: x', 'max of block it must be more than min, which is 5'],
    ['type: integrator, input: 1, min: 5, output: x', 'block it starts at 0, below its minimum of 5; set "initial"'],
    [
      'type: lookup, input: 1, table: [[2, 0], [1, 0]], output: x',
      'table of block it must rise in its first numbers, but 1 follows 2',
    ],
    ['type: pump, run: 1, curve: [[0, 5]], flow: x', 'curve of block it must end at a speed above 0'],
    ['type: valve, open: 1, travel_time: 1s', 'block it drives nothing; give it one of position, opened, closed'],
    ['type: valve, close: 1, travel_time: 1s', 'block it needs "open", or "open" and "close", or else "setpoint"'],
    [
      'type: valve, open: 1, travel_time: 1s, opened: x, closed: x',
      'closed of block it names "x", as opened does; each output needs its own signal',
    ],
  ])('{ %s } is refused', (keys, message) => {
    expect(plantFailure({ plant: `it: { ${keys} }` })).toBe(`UserError: plant.yaml:1: ${message}`);
  });

  test('two blocks cannot drive one signal', () => {
    const plant = 'one: { type: expression, input: 1, output: x }\ntwo: { type: expression, input: 2, output: x }';
    expect(plantFailure({ plant })).toBe(
      'UserError: plant.yaml:2: "x" has two drivers, block one and block two; a signal can have one',
    );
  });

  test('a list of blocks is refused, and no blocks at all are fine', () => {
    expect(plantFailure({ plant: '- { type: lag }' })).toBe(
      'UserError: plant.yaml:1: plant must be a map of keys and values, not a list of 1',
    );
    expect(plantFailure({ plant: '' })).toBe('no error');
  });

  test('the JSON Schema describes every key of every type', () => {
    const types = z.toJSONSchema(blockSchema, { io: 'input' }).anyOf ?? [];
    const keys = types.flatMap(({ properties = {} }) => Object.entries(properties));
    expect(types).toHaveLength(11);
    expect(keys.filter(([key, schema]) => key !== 'type' && !Object(schema).description)).toEqual([]);
  });
});

test('a state that grows without bound ends the run', () => {
  expect(plantFailure({ plant: 'it: { type: integrator, input: 1e308, per: 100ms, output: x }' })).toBe(
    'RunError: plant.yaml:1: output of block it is infinite at 200 ms',
  );
});

describe('a wet well with three pumps', () => {
  const units = [1, 2, 3];
  const pump = (unit: number) => `
pump${unit}: { type: pump, run: a >= ${unit}, speed: b, start_delay: 3s, curve: [[38, 65], [50, 120]], factor: derating,
  flow: flow${unit}, running: runs${unit} }`;
  const plant = `${units.map(pump).join('')}
parallel: { type: lookup, input: runs1 + runs2 + runs3, table: [[1, 1], [2, 0.94], [3, 0.88]], output: derating }
pressure: { type: expression, input: "flow1 > 0 ? 220 + 1.4 * flow1 : 80", output: y }
well: { type: tank, inflow: 165, outflow: flow1 + flow2 + flow3, flow_unit: L/s, area: 120, height: 6, initial: 4,
  level: x, overflow: switch }`;
  const names = ['derating', ...units.flatMap((unit) => [`flow${unit}`, `runs${unit}`])];
  const station = () =>
    plantRig({ plant, variables: { b: 50, ...Object.fromEntries(names.map((name) => [name, 0])) } });

  test('each pump that starts lowers the flow of all in the same tick', () => {
    const rig = station();
    rig.set(0, { a: 1 });
    expect(rig.trace('y', 2.9, 3)).toEqual([80, 388]);
    rig.set(10, { a: 3 });
    expect(rig.trace('flow1', 12.9, 13)).toEqual([120, 105.6]);
    expect(rig.trace('flow3', 13)).toEqual([105.6]);
  });

  test('one pump cannot keep up, and the well spills when 240 m3 have gathered', () => {
    const rig = station();
    rig.set(0, { a: 1 });
    // 495 L gather before the pump delivers, and the other 239,505 L at 45 L/s take 5322.33 s.
    expect(rig.trace('switch', 5325.3, 5325.4)).toEqual([0, 1]);
    expect(rig.at(6000, 'x')).toBe(6);
  });
});
