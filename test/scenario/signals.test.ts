import { describe, expect, test } from 'vitest';
import { benchProject, Project, program, refusalOf, runOnBench, verdicts } from '../support/project.ts';

/** A bench with no PLC, on which probes show what a master would read. */
const onNode = (modules: string, yaml: string) =>
  new Project({ 'test.yaml': `plc: none\nnode: { name: rack, modules: [${modules}] }\n${yaml}` });

async function wordAfter(modules: string, alias: string, steps: string): Promise<number> {
  const yaml = `inputs: { x: { type: ai, channel: 0, ${alias} } }\nsequence: [${steps}, { wait: 10ms }, { probe: { register: 0, expect: 1 } }]`;
  return Number((await onNode(modules, yaml).run()).checks[0]!.actual);
}

describe('addressing', () => {
  test('modules count within their type, channels across the node, and diagnostic bits in neither', async () => {
    const yaml = `
inputs:
  by_module: { type: di, module: 1, channel: 1, initial: ON }
  by_pool: { type: di, channel: 11, initial: ON }
  fault: { type: di, code: DO0.1.fault, initial: ON }
sequence:
  - probe: { bit: 8, expect: [0, 1, 0, 1, 0, 1] }
  - assert: { DI1.1: ON, di1.3: ON, door: ON }`;
    const result = await onNode('750-430, 750-455, 750-508, { article: 750-402, names: [~, door] }', yaml).run();
    expect(verdicts(result)).toEqual(['PASS', 'PASS']);
  });

  test('a scenario without a node gets generic modules', async () => {
    const yaml =
      'plc: none\ninputs: { a: { type: ai, channel: 2, initial: 7 } }\nsequence: [{ probe: { register: 2, expect: 7 } }]';
    expect((await new Project({ 'test.yaml': yaml }).run()).verdict).toBe('PASS');
  });

  test.each([
    ['inputs: { x: { type: do, channel: 0 } }', '"x" is of type do, so it belongs under "outputs", not "inputs"'],
    ['outputs: { x: { type: do, module: 0, channel: 0 } }', 'there is no DO module 0: rack has no DO module'],
    [
      'inputs: { x: { type: di, module: 0, channel: 8 } }',
      'there is no channel DI0.8: DI0 (750-430) has 8 channels, numbered 0 to 7',
    ],
    ['inputs: { x: { type: ai, channel: 4 } }', 'there is no AI channel 4: rack has 4 AI channels, numbered 0 to 3'],
    ['inputs: { x: { type: ai, code: DI0.0 } }', 'DI0.0 is of type di, not ai'],
    ['inputs: { x: { type: dii, channel: 0 } }', 'type must be one of di, do, ai, ao, plc, not "dii"'],
    [
      'inputs: { x: { type: di, channel: 0 }, y: { type: di, module: 0, channel: 0 } }',
      '"y" and "x" are both the input DI0.0',
    ],
    ['inputs: { x: { type: di, channel: 0, scale: 2 } }', '"scale" does not apply here: "x" is digital'],
    ['inputs: { x: { type: ai, channel: 0, scale: 0 } }', '"scale" must not be 0'],
    ['inputs: { x: { type: ai, channel: 0, initial: -1 } }', '"x" cannot be -1: its channel holds 0 to 32760'],
    [
      'inputs: { x: { type: ai, channel: 0, range: [0, 1], scale: 2 } }',
      '"range" sets the scale and the offset, so give either it or them',
    ],
  ])('%s is refused', async (yaml, message) => {
    expect(await refusalOf(onNode('750-430, 750-455', yaml))).toBe(`test.yaml:3: ${message}`);
  });
});

describe('what the PLC sees of an analog input', () => {
  test.each([
    ['AI_2', 'scale: 0.5', '{ set: x = 4200 }', 8400],
    ['AI_2', 'scale: 0.1, offset: -40', '{ set: x = -50 }', 0xff9c],
    ['AI_2', 'signed: false', '{ set: x = 65535 }', 0xffff],
    ['AI_2', 'wrap: true', '{ set: x = 65541 }', 5],
    ['750-455', 'range: [0, 300]', '{ set: x = 300 }', 0x7ff8],
    ['750-455', 'range: [4, 20]', '{ set: x = 12 }', 0x3ff8],
    ['750-466', 'range: [4, 20]', '{ set: x = 12 }', 0x4000],
    ['750-456', 'range: [-10, 10]', '{ set: x = -10 }', 0x8000],
    ['750-466', 'range: [0, 100]', '{ sin: x, around: 200, amplitude: 1, period: 1s }', 0x7ff9],
    ['750-466', 'range: [0, 100]', '{ sin: x, around: -50, amplitude: 1, period: 1s }', 0x0003],
    ['AI_2', 'scale: 1', '{ sin: x, around: 40000, amplitude: 1, period: 1s }', 0x7fff],
    ['750-466', 'initial: 800', '{ fault: { type: open_wire, signal: x } }', 0x0003],
    ['750-464', 'scale: 0.1, initial: 20', '{ fault: { type: open_wire, signal: x } }', 0x2134],
    ['AI_2', 'initial: 80', '{ fault: { type: stuck, signal: x } }, { set: x = 5 }', 80],
    ['AI_2', 'initial: 80', '{ fault: { type: stuck, signal: x, value: 3 } }', 3],
    ['AI_2', 'initial: 80', '{ fault: { type: drift, signal: x, rate: 2, per: 1s } }, { wait: 10s }', 100],
    ['AI_2', 'initial: 80', '{ fault: { type: stuck, signal: x, value: 3 } }, { clear_fault: { signal: x } }', 80],
    ['AI_2', 'initial: 80', '{ fault: { type: open_wire, signal: x } }, { force: x = 9 }', 9],
    ['AI_2', 'initial: 80', '{ force: x = 9 }, { wait: 10ms }, { release: x }', 80],
  ])('%s with %s after %s', async (module, alias, steps, word) => {
    expect(await wordAfter(module, alias, steps)).toBe(word);
  });

  test('a forced or faulted input misleads the PLC, while checks see the true value', async () => {
    const result = await runOnBench(`
      sequence:
        - set: { level: 500, start: ON }
        - force: level = 0
        - fault: { type: open_wire, signal: start }
        - assert: { level: 500, start: ON, speed: 0, valve: OFF, for: 100ms }
        - release: level
        - fault: { type: noise, signal: level, band: 50 }
        - wait: 10ms
        - assert: { level: 500, speed: 450..550, for: 1s }
        - assert: { speed: "> 540", within: 1s }
        - clear_fault: all
        - assert: { speed: 500, valve: ON, within: 10ms, for: 100ms }`);
    expect(verdicts(result)).toEqual(['PASS', 'PASS', 'PASS', 'PASS']);
  });

  test('a computed value saturates with one event, and stays true in the result', async () => {
    const result = await runOnBench(
      'sequence: [{ sin: level, around: 40000, amplitude: 0, period: 1s }, { assert: { speed: 32767, within: 1s, for: 1s } }]',
    );
    expect(result).toMatchObject({ verdict: 'PASS', signals: { level: 40000 } });
    expect(result.events.filter(({ type }) => type === 'saturation')).toMatchObject([
      { signal: 'level', value: 40000 },
    ]);
  });

  test.each([
    ['{ set: x = 8500 }', '"x" cannot be 8500: its channel holds -3276.8 to 3276.7 (-32768 to 32767 counts)'],
    [
      '{ ramp: x, to: 8500, over: 1s }',
      '"x" cannot be 8500: its channel holds -3276.8 to 3276.7 (-32768 to 32767 counts)',
    ],
    ['{ set: x = ON }', '"x" is analog and takes a number, not "ON"'],
    ['{ set: "x = 1,5" }', '"x" is analog and takes a number, not "1,5"'],
    ['{ set: DI0.0 = 2 }', '"DI0.0" is digital and takes ON or OFF, not "2"'],
    ['{ ramp: DI0.0, to: 1, over: 1s }', 'this step needs an analog signal, and "DI0.0" is not'],
    ['{ assert: { x: 20..10 } }', 'no value is in "20..10"; write the lower end first'],
    [
      '{ fault: { type: drift, signal: DI0.0, rate: 1 } }',
      'a drift fault needs an analog input, and "DI0.0" is digital',
    ],
    ['{ fault: kbuss }', 'unknown fault "kbuss"; did you mean "kbus"?'],
    ['{ fault: delay }', '"time" is missing'],
  ])('%s is refused', async (step, message) => {
    const project = onNode('DI_8, AI_2', `inputs: { x: { type: ai, channel: 0, scale: 0.1 } }\nsequence: [${step}]`);
    expect(await refusalOf(project)).toBe(`test.yaml:4: ${message}`);
  });
});

test('scaled outputs compare without the noise of binary fractions, and a bit of a word is digital', async () => {
  const project = new Project({
    'control.st': program('speed := 3;'),
    'test.yaml': `
      node: { modules: [AO_2] }
      plc: { program: control.st }
      outputs:
        speed: { type: ao, channel: 0, scale: 0.1 }
        second: { type: ao, channel: 0, bit: 1 }
        third: { type: ao, channel: 0, bit: 2 }
      sequence:
        - assert: { speed: 0.3, second: ON, third: OFF }
        - assert: { speed: "> 0.3" }
        - force: third = ON
        - wait: 50ms
        - assert: { second: ON }
        - assert: { speed: 0.7 }`,
  });
  const result = await project.run();
  expect(verdicts(result)).toEqual(['PASS', 'FAIL', 'PASS', 'ERROR']);
  expect(result.signals).toEqual({ speed: 0.7, second: 1, third: 1 });
});

describe('faults of a node', () => {
  test('kbus drops the outputs and refuses process data, but not the registers', async () => {
    const result = await runOnBench(`
      sequence:
        - set: start = ON
        - wait: 100ms
        - fault: kbus
        - assert: { valve: OFF }
        - assert: { device.stats.SlaveDeviceFailure: "> 0", within: 1s }
        - probe: { register: 0, exception: 4 }
        - probe: { register: 0x2002, expect: 0x1234 }
        - clear_fault: kbus
        - assert: { valve: ON, within: 10ms }`);
    expect(result.verdict).toBe('PASS');
    expect(result.checks[0]!.changedBy).toEqual({ valve: 'bus fault' });
  });

  test('diagnosis, LED, watchdog and illegal addresses show where a master looks', async () => {
    const result = await runOnBench(`
      sequence:
        - inject_diagnosis: { module: 4, channel: 1, value: 0x0001 }
        - fault: { type: led, code: 3, argument: 2 }
        - probe: { register: 0x1050, expect: [4, 1, 1] }
        - probe: { register: 0x1020, expect: [3, 2] }
        - clear_diagnosis: true
        - clear_fault: led
        - assert: { device.diagnosis.value: 0, device.led.code: 0, device.connections: 1 }
        - probe: { register: 0x0100, exception: 2 }
        - probe: { register: 0x1037, write: 20 }
        - probe: { register: 0x1037, expect: 20 }
        - fault: watchdog
        - assert: { device.watchdog: 2 }
        - probe: { register: 0, exception: 2 }`);
    expect(verdicts(result)).toEqual([...Array(7).fill('PASS'), 'FAIL']);
    expect(result.checks.at(-1)).toMatchObject({
      expected: 'register 0x0000 gives exception 2',
      actual: 'exception 4',
    });
  });
});

describe('several nodes', () => {
  const files = {
    'north.yaml': 'modules: [DI_8, DO_8]',
    'south.yaml': 'modules: [{ article: DI_8, names: [gate] }, DO_8]',
    'control.st':
      'PROGRAM Main VAR north, south : BOOL; END_VAR %QX0.0 := %IX1.0; %QX1.0 := %IX0.0; %QX0.1 := south; END_PROGRAM',
  };
  const head = `
nodes: { north: north.yaml, south: south.yaml }
plc: { program: control.st, link_ok: { north: Main.north, south: Main.south } }`;

  test('follow one another in the PLC, and fail one at a time', async () => {
    const yaml = `${head}
inputs: { call: { type: di, node: north, channel: 0 } }
outputs: { answer: { type: do, node: south, channel: 0 } }
sequence:
  - set: { call: ON, gate: ON }
  - assert: { answer: ON, north.DO0.0: ON, north.DO0.1: ON, within: 10ms }
  - fault: { type: cable, node: south }
  - assert: { north.DO0.1: OFF, not_before: 500ms, within: 520ms }
  - assert: { north.DO0.0: ON, north.device.watchdog: 0, plc.Main.north: ON, for: 3s }
  - assert: { answer: ON }`;
    expect(verdicts(await new Project({ ...files, 'test.yaml': yaml }).run())).toEqual([
      'PASS',
      'PASS',
      'PASS',
      'ERROR',
    ]);
  });

  test.each([
    ['inputs: { call: { type: di, channel: 0 } }', 'there are several nodes, so say which: north, south'],
    ['sequence: [{ fault: { type: kbus, node: nort } }]', 'unknown node "nort"; did you mean "north"?'],
  ])('%s is refused', async (yaml, message) => {
    expect(await refusalOf(new Project({ ...files, 'test.yaml': `${head}\n${yaml}` }))).toBe(`test.yaml:4: ${message}`);
  });
});

test('a signal has one driver', async () => {
  const plugin = { 'plant.ts': 'export default (plant) => { plant.drive("level"); };' };
  expect(await refusalOf(benchProject('plugins: [plant.ts]\nsequence: [{ set: level = 1 }]', plugin))).toBe(
    `test.yaml:13: "level" has two drivers, plugin plant.ts and the scenario's steps; a signal can have one`,
  );
});

test('blocks, datasets, wear, rate limits and OEE take a channel that has no alias', async () => {
  const project = new Project({
    'control.st': program('pump := start;'),
    'data.csv': 'time,start\n0,ON\n1,ON',
    'test.yaml': `
      node: { modules: [{ article: DI_8, names: [start, made] }, DO_8, { article: AI_2, names: [flow, flow-1] }, AI_2, AO_2] }
      plc: { program: control.st }
      until: 1s
      datasets: { operator: { file: data.csv, aliases: [start] } }
      plant:
        by_name: { type: expression, input: 7, output: flow-1 }
        by_code: { type: expression, input: flow-1, output: AI1.0 }
        piece: { type: expression, input: time > 0.5, output: made }
      degradation: { health: { observes: DO0.0, per: cycles, rate: 0.25 } }
      rate_limits: [{ alias: DO0.0, max_per_hour: 1 }]
      oee: { producing: { DO0.0: ON }, good: made, scrap: DI0.2, ideal_cycle_time: 100ms }
      sequence: [{ wait: 100ms }, { probe: { register: 1, count: 2, expect: [7, 7] } }]`,
  });
  expect(await project.run()).toMatchObject({ verdict: 'PASS', parameters: { health: 0.75 }, production: { good: 1 } });
});
