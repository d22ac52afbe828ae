import { describe, expect, test } from 'vitest';
import { MILLISECOND } from '../../src/core/clock.ts';
import { BYTE_ORDERS } from '../../src/io/encoding.ts';
import { readValue, writeValue } from '../../src/io/value.ts';
import { Project, refusalOf } from '../support/project.ts';
import { Master, mapOf, mistakeIn } from './support.ts';

const hexOf = (words: number[] | string) =>
  typeof words === 'string' ? words : words.map((word) => word.toString(16).padStart(4, '0')).join(' ');

test.each([
  ['int16', -2, ['fffe', 'fffe', 'feff', 'feff']],
  ['uint16', 0xfedc, ['fedc', 'fedc', 'dcfe', 'dcfe']],
  ['int32', -0x01020305, ['fefd fcfb', 'fcfb fefd', 'fdfe fbfc', 'fbfc fdfe']],
  ['uint32', 0xa1b2c3d4, ['a1b2 c3d4', 'c3d4 a1b2', 'b2a1 d4c3', 'd4c3 b2a1']],
  ['float32', 123_456, ['47f1 2000', '2000 47f1', 'f147 0020', '0020 f147']],
  [
    'int64',
    -0x01020304050607,
    ['fffe fdfc fbfa f9f9', 'f9f9 fbfa fdfc fffe', 'feff fcfd fafb f9f9', 'f9f9 fafb fcfd feff'],
  ],
  [
    'uint64',
    0x01020304050607,
    ['0001 0203 0405 0607', '0607 0405 0203 0001', '0100 0302 0504 0706', '0706 0504 0302 0100'],
  ],
  [
    'float64',
    123_456_789,
    ['419d 6f34 5400 0000', '0000 5400 6f34 419d', '9d41 346f 0054 0000', '0000 0054 346f 9d41'],
  ],
  ['string, length: 2', 'abc', ['6162 6300', '6162 6300', '6261 0063', '6261 0063']],
])('%s in each order', (format, value, expected) => {
  for (const [index, order] of BYTE_ORDERS.entries()) {
    const keys = `table: holding, format: ${format}, order: ${order}`;
    const node = new Master(
      mapOf(`name: a, type: ai, address: 10, initial: ${value}, ${keys}`, `name: b, type: ao, address: 20, ${keys}`),
    );
    const words = node.read(10, expected[index]!.split(' ').length) as number[];
    expect(hexOf(words)).toBe(expected[index]);
    node.write(20, ...words);
    const { channels, texts, image } = node.door.device;
    const [input, output] = [...channels, ...texts!];
    expect(readValue(image, output!)).toBe(value);
    writeValue(image, input!, 0);
    writeValue(image, input!, value);
    expect(node.read(10, words.length)).toEqual(words);
  }
});

test('initial values are engineering values, and a long integer keeps every digit', () => {
  const node = new Master(
    mapOf(
      'name: a, type: ai, reference: 30001, scale: 0.1, initial: -12.3',
      'name: b, type: ai, reference: 30002, format: uint16, range: [0, 30], raw_range: [4000, 20000], initial: 15',
      'name: c, type: ai, reference: 30003, scale: 0.5, offset: -40',
      'name: d, type: ai, reference: 30004, format: uint64, initial: "0xFEDCBA9876543211"',
      'name: e, type: di, reference: 30008, bit: 0, initial: ON',
      'name: f, type: di, reference: 30008, bit: 15, initial: true',
      'name: g, type: do, reference: 00017, initial: ON',
    ),
  );
  expect([hexOf(node.readInputs(0, 8)), node.readBits(16)]).toEqual(['ff85 2ee0 0050 fedc ba98 7654 3211 8001', '1']);
});

describe('what it refuses', () => {
  const POINTS = mapOf(
    'name: a, type: ao, address: 0',
    'name: b, type: ai, table: holding, address: 1',
    'name: c, type: ao, address: 3',
  );

  test('gaps, the other tables, and a write that touches an input, which then changes nothing', () => {
    const node = new Master(POINTS);
    expect(
      new Set([node.read(0, 4), node.readInputs(0), node.readBits(0), node.write(0, 5, 6), node.write(2, 1)]),
    ).toEqual(new Set(['exception 2']));
    expect(node.read(0, 2)).toEqual([0, 0]);
  });

  test('with unmapped: zero, gaps can be read but not written', () => {
    const node = new Master(`${POINTS}unmapped: zero`);
    node.write(3, 9);
    expect([node.read(0, 5), node.write(2, 1), node.read(0xffff, 2)]).toEqual([
      [0, 0, 0, 9, 0],
      'exception 2',
      'exception 2',
    ]);
  });

  test('an absent unit; without any unit_id it answers to 0, 1 and 255', () => {
    const answers = (yaml: string) => [0, 1, 7, 255].map((unit) => new Master(yaml).as({ unit }).read(0));
    expect(answers(POINTS)).toEqual([[0], [0], 'exception 11', [0]]);
    expect(answers(`${POINTS}unit_id: 7`)).toEqual(['exception 11', 'exception 11', [0], 'exception 11']);
  });

  test('functions that the device lacks', () => {
    const mask = { functionCode: 22, writeAddress: 3, writeCount: 1, written: [0x00f2, 0x0025] };
    const node = new Master(POINTS);
    node.write(3, 0x12);
    expect([node.request(mask), node.read(3)]).toEqual([[], [0x17]]);
    expect(new Master(`${POINTS}function_codes: [3, 6]`).request(mask)).toBe('exception 1');
  });

  test('traces give the reference and the point', () => {
    const { device } = new Master(POINTS).door;
    const at = (address: number, unit: number) =>
      device.describeAddress(address, { bits: false, write: false, unit, functionCode: 3 });
    expect([at(1, 1), at(2, 1), at(1, 9)]).toEqual(['40002 b', '40003 not mapped', '40002 no such unit']);
  });
});

describe('on_timeout', () => {
  const DRIVES = `${mapOf(
    'name: run, type: do, address: 0, bit: 0',
    'name: lamp, type: do, address: 0, bit: 1',
    'name: speed, type: ao, address: 1, format: float32',
    'name: tripped, type: di, address: 0',
    'name: other, unit_id: 2, type: ao, address: 0',
  )}on_timeout: { after: 500ms, set: { run: OFF, speed: 1.5, tripped: ON } }`;

  test("sets what it names once the unit's own master is silent, and the next request revives it", () => {
    const node = new Master(DRIVES);
    node.pass(900 * MILLISECOND);
    node.write(0, 3, 0x4248, 0);
    node.pass(500 * MILLISECOND);
    node.as({ unit: 2 }).write(0, 5);
    expect([node.status('watchdog'), node.get('AO0.0')]).toEqual([1, 50]);
    node.pass(10 * MILLISECOND);
    node.door.device.expireWatchdog!();
    expect(['DO0.0', 'DO0.1', 'AO0.0', 'DI0.0', 'AO1.0'].map((code) => node.get(code))).toEqual([0, 1, 1.5, 1, 5]);
    node.as({ unit: 1 }).read(0);
    expect(node.events).toEqual([
      'watchdog running',
      'watchdog expired',
      'outputs cleared by watchdog',
      'watchdog running',
    ]);
  });

  test('a master that has left one unit to its timeout is not in command of it, however well it polls another', () => {
    const node = new Master(DRIVES);
    const { door } = node;
    const silence = (name: string) => door.silenceOf(door.device.channels.find((each) => each.name === name)!);
    node.write(0, 1);
    node.pass(510 * MILLISECOND);
    node.pass(3000 * MILLISECOND);
    node.as({ unit: 2 }).write(0, 5);
    expect(['run', 'lamp', 'other'].map(silence)).toEqual([3000 * MILLISECOND, 3000 * MILLISECOND, 0]);
    node.as({ unit: 1 }).write(0, 1);
    expect(silence('run')).toBe(0);
  });

  test('a scenario sees who stopped the drive, and a force on another output outlasts it', async () => {
    const project = new Project({
      'node.yaml': DRIVES,
      'control.st':
        'PROGRAM Main VAR run AT %QX0.0 : BOOL; speed AT %QD0 : REAL; END_VAR run := TRUE; speed := 50.0; END_PROGRAM',
      'test.yaml': `
        node: node.yaml
        plc: { program: control.st }
        sequence:
          - assert: { run: ON, speed: 50, tripped: OFF, within: 50ms }
          - force: other = 7
          - fault: cable
          - assert: { run: OFF, speed: 1.5, tripped: ON, device.watchdog: 2, not_before: 490ms, within: 600ms }
          - release: other
          - assert: { other: 0, link: any }`,
    });
    const { verdict, events } = await project.run();
    expect(verdict).toBe('PASS');
    expect(events.map(({ message }) => message)).toEqual(
      expect.arrayContaining(['run = OFF, by watchdog', 'speed = 1.5, by watchdog']),
    );
  });
});

describe('with the built-in PLC', () => {
  const NODE = mapOf(
    'name: volts, type: ai, address: 0, format: float32, order: CDAB, unit: V, initial: 230.5',
    'name: energy, type: ai, address: 2, format: int64, order: DCBA',
    'name: count, type: ai, address: 6, format: uint32, scale: 10',
    'name: twice, type: ao, address: 0, format: float64, order: BADC',
    'name: setting, type: ao, address: 4, initial: 42',
    'name: next, type: ao, address: 5, format: int32, order: CDAB',
    'name: model, type: ai, address: 50, format: string, length: 4',
  );
  const project = (variables: string, body: string, steps: string, more = '') =>
    new Project({
      'node.yaml': NODE,
      'control.st': `PROGRAM Main VAR ${variables} END_VAR ${body} END_PROGRAM`,
      'test.yaml': `node: node.yaml\nplc: { program: control.st, ${more} }\nsequence: [${steps}]`,
    });
  const STEPS = '{ set: energy = -5000000001 }, { assert: { twice: 461, next: -500001, setting: 42, within: 50ms } }';
  const BODY = 'twice := 2.0 * volts; next := LINT_TO_DINT(energy / 10000) - 1;';

  test('%ID and %IL hold long values whole, and a setting between two outputs is left alone', async () => {
    const variables = 'volts AT %ID0 : REAL; energy AT %IL0 : LINT; twice AT %QL0 : LREAL; next AT %QD0 : DINT;';
    expect(await project(variables, BODY, STEPS).run()).toMatchObject({ verdict: 'PASS', signals: {} });
  });

  test('bound variables get them too', async () => {
    const bind = 'bind: { Main.volts: volts, Main.energy: energy, Main.twice: twice, Main.next: next }';
    const variables = 'volts : REAL; energy : LINT; twice : LREAL; next : DINT;';
    expect(await project(variables, BODY, STEPS, bind).run()).toMatchObject({ verdict: 'PASS' });
  });

  test("%IW holds the wire's words, so a program that mixes up their order fails", async () => {
    const variables = 'high AT %IW6 : WORD; low AT %IW7 : WORD; first AT %QW5 : WORD; second AT %QW6 : WORD;';
    const steps = '{ set: count = 700010 }, { assert: { next: 70001, within: 50ms } }';
    expect(await project(variables, 'first := low; second := high;', steps).run()).toMatchObject({ verdict: 'PASS' });
    expect(await project(variables, 'first := high; second := low;', steps).run()).toMatchObject({ verdict: 'FAIL' });
  });

  test('a float output can be forced, and comes back on release', async () => {
    const steps =
      '{ wait: 20ms }, { force: twice = 0.25 }, { wait: 20ms }, { probe: { register: 0, expect: [0xd03f, 0, 0, 0] } }, { release: twice }, { assert: { twice: 3 } }';
    expect(await project('twice AT %QL0 : LREAL;', 'twice := 3.0;', steps).run()).toMatchObject({ verdict: 'PASS' });
  });

  test('an output that is not a number is ERROR', async () => {
    const result = await project('a AT %QW0 : WORD;', 'a := 16#FFFF;', '{ assert: { twice: "!= 5", for: 1s } }').run();
    expect(result).toMatchObject({ verdict: 'ERROR', reason: expect.stringContaining('"twice" to NaN') });
  });

  test.each([
    ['{ assert: { model: 1 } }', '"model" holds text, and a signal is a number'],
    ['{ set: count = -10 }', '"count" cannot be -10: its channel holds 0 to 42949672950 (0 to 4294967295 counts)'],
  ])('%s is refused', async (step, message) => {
    expect(await refusalOf(project('a : INT;', ';', step))).toBe(`test.yaml:3: ${message}`);
  });

  test('a device without function 16 is written one register at a time', async () => {
    const files = new Project({
      'node.yaml': `${mapOf('name: a, type: ao, address: 0', 'name: b, type: ao, address: 1')}function_codes: [3, 6]`,
      'control.st': 'PROGRAM Main VAR a AT %QW0 : INT; b AT %QW1 : INT; END_VAR a := 1; b := 2; END_PROGRAM',
      'test.yaml':
        'node: node.yaml\nplc: { program: control.st }\nsequence: [{ assert: { a: 1, b: 2, within: 20ms } }]',
    });
    expect(await files.run()).toMatchObject({ verdict: 'PASS' });
  });
});

const AI = 'name: a, type: ai, address: 100';
test.each([
  [
    [`${AI}, format: float32`, 'name: b, type: ai, reference: 30102'],
    '4: "b" and "a" (line 3) overlap at input 101 (30102) of unit 1',
  ],
  [
    ['name: b, type: ai, address: 103', `${AI}, format: int64`],
    '4: "a" and "b" (line 3) overlap at input 103 (30104) of unit 1',
  ],
  [[AI, 'name: b, type: di, address: 100, bit: 3'], '4: "b" and "a" (line 3) overlap at input 100 (30101) of unit 1'],
  [
    ['name: a, type: do, address: 1, bit: 3', 'name: b, type: do, address: 1, bit: 3'],
    '4: "b" and "a" (line 3) overlap at holding 1 (40002) of unit 1',
  ],
  [
    ['name: a, type: do, address: 1, bit: 3', 'name: b, type: di, reference: 40002, bit: 4'],
    '4: "b" and "a" (line 3) share holding 1 (40002) of unit 1, so both must be inputs or both outputs',
  ],
  [[AI, `${AI}, unit_id: 2`], '4: the name "a" is given twice; the first is at line 3'],
  [['name: AI0.1, type: ai, address: 1', AI], '3: "AI0.1" is the I/O code of another point, so it cannot be a name'],
  [['name: a, type: ai'], '3: "a" needs an "address" (from 0) or a "reference" (such as 40101)'],
  [[`${AI}, reference: 30100`], '3: reference 30100 is input 99, but "a" also says input 100'],
  [
    ['name: a, type: ai, reference: 40000'],
    "3: reference must be a manual's number such as 00017, 10001, 30001 or 40101, not 40000",
  ],
  [['name: a, type: ao, table: input, address: 0'], '3: "a" is an output, but a master cannot write input 0 (30001)'],
  [[`${AI}, table: coil`], '3: "a" is analog, but coil 100 (00101) is a bit'],
  [
    ['name: a, type: di, table: holding, address: 0'],
    '3: "a" is digital, so it needs the "bit" that it has in holding 0 (40001)',
  ],
  [[`${AI}, momentary: true`], '3: "momentary" does not apply to "a": it is no digital output'],
  [[`${AI}, range: [0, 1], scale: 2`], '3: "scale" does not apply to "a": "range" sets the scale and the offset'],
  [
    [`${AI}, range: [0, 30], raw_range: [0, 65535]`],
    '3: the raw_range of "a" does not fit its format: int16 holds -32768 to 32767',
  ],
  [[`${AI}, format: string`], '3: the string "a" needs a "length", in registers'],
  [[`${AI}, format: string, length: 1, initial: abc`], '3: "a" holds 2 bytes, and "abc" has 3'],
  [[`${AI}, initial: 40000`], '3: "a" cannot be 40000: its channel holds -32768 to 32767'],
  [[`${AI}, initial: ON`], '3: "a" must start as a number, not "ON"'],
  [
    [`${AI}, format: uint64, initial: 18446744073709551615`],
    '3: the initial value of "a" has more digits than a number keeps; put it in quotes',
  ],
  [
    [`${AI}, format: int64, initial: "18446744073709551615"`],
    '3: "a" cannot be 18446744073709551615: it does not fit 64 bits',
  ],
  [['name: a, type: ai, address: 65535, format: int32'], '3: "a" takes 2 registers, and so runs past address 65535'],
])('mistake %#', (points, message) => {
  expect(mistakeIn(mapOf(...points))).toBe(message);
});

test.each([
  ['on_timeout: { after: 1s, set: { b: 0 } }', '4: there is no bit or number "b"; did you mean "a"?'],
  ['on_timeout: { after: 1s, set: { a: fast } }', '4: "a" cannot be fast: it takes a number'],
  ['function_codes: [3]', '3: "a" needs function 4, which "function_codes" leaves out'],
  ['numbering: manual', '4: "numbering" is for a file of points; in a list, each point gives its own place'],
])('mistake: %s', (keys, message) => {
  expect(mistakeIn(mapOf(AI) + keys)).toBe(message);
});
