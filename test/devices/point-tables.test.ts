import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportPoints, importPoints } from '../../src/devices/register-map/index.ts';
import { BYTE_ORDERS } from '../../src/io/encoding.ts';
import { nodeFrom } from '../support/modbus-node.ts';
import { Project, ROOT, refusalOf } from '../support/project.ts';

const sample = (name: string) => importPoints(readFileSync(join(ROOT, 'test/fixtures/register-maps', name)), name);
const csv = (text: string, defaults = {}) => importPoints(Buffer.from(text), 'map.csv', defaults);

/** Each point on one line, in the order of the schema's keys. */
const lines = (points: readonly object[]) => points.map((point) => Object.values(point).join(' '));
const places = (text: string, defaults = {}) =>
  csv(text, defaults).map(({ type, table, address }) => `${type} ${table} ${address}`);

test("a heat meter's TSV, with the manual's numbers and orders in the formats", () => {
  expect(sample('heat-meter.tsv')).toMatchObject([
    {
      name: 'flow_rate',
      unit_id: 7,
      type: 'ai',
      table: 'input',
      address: 0,
      format: 'float32',
      order: 'ABCD',
      unit: 'm³/h',
    },
    { name: 'heat_power', address: 2, format: 'float32', order: 'CDAB' },
    { name: 'return_temp', address: 10, format: 'int16', scale: 0.1 },
    { name: 'energy_total', address: 11, format: 'uint32', order: 'ABCD', scale: 10 },
    { name: 'case_temp', address: 19, format: 'uint16', scale: 0.5, offset: -40 },
  ]);
});

test("a valve island's CSV, with wire addresses and function codes", () => {
  expect(lines(sample('valve-island.csv'))).toEqual([
    'clamp_closed di coil 0',
    'air_present di discrete 4',
    'clamp_valve do coil 16',
    'pressure ai input 0 uint16',
    'strokes ai holding 100 uint32',
    'pressure_setpoint ao holding 110 int16',
  ]);
});

test("a meter's workbook, with a cover, a title and sections", () => {
  expect(lines(sample('meter.xlsx'))).toEqual([
    'Voltage_L1_N ai input float32 V 0',
    'Frequency ai input uint16 1.001 Hz 2',
    'CT_ratio ao holding uint16 100',
    'Reset_energy do coil 16',
  ]);
});

test.each([
  [
    'references beside their functions',
    'Name,Address,FC\na,40001,3/6/16\nb,30010,4',
    {},
    ['ao holding 0', 'ai input 9'],
  ],
  [
    'wire addresses that look like references',
    'Name,Address,FC\na,40001,3\nb,30010,3',
    {},
    ['ai holding 40001', 'ai holding 30010'],
  ],
  ['numbering: wire', 'Name,Address,FC\na,40001,3', { numbering: 'wire' }, ['ai holding 40001']],
  ['numbering: manual', 'Name,Address,FC\na,1,3\nb,40003,3', { numbering: 'manual' }, ['ai holding 0', 'ai holding 2']],
  ["the node file's own columns", 'name,type,table,address\na,ai,holding,40001', {}, ['ai holding 40001']],
  [
    'six digits, and a coil',
    'Tag;Register\na;400101\nb;000017\nc;4x0005',
    {},
    ['ai holding 100', 'di coil 16', 'ai holding 4'],
  ],
  [
    'hexadecimal',
    'Name,Address,Register Type\na,0x0100,Holding Register\nb,1Fh,Input Register',
    {},
    ['ai holding 256', 'ai input 31'],
  ],
  ['addresses in a number format', 'Name;Address\na;30.001\nb;30002.0', {}, ['ai input 0', 'ai input 1']],
  ['a table from the node file', 'Name,Offset,Access\na,5,RW', { table: 'holding' }, ['ao holding 5']],
  ['bits of a word, and a comment', 'Name,Address,Bit,Type\na,40001,3,BOOL\n# b,40001,4,BOOL', {}, ['di holding 0']],
])('%s', (_, text, defaults, expected) => {
  expect(places(text, defaults)).toEqual(expected);
});

test("decimal commas, divisors, filler rows, a unit column of numbers, and a vendor's range that scales nothing", () => {
  const table =
    'Name;Unit;Address;Factor;Divisor;Range\nReserved;3;40001;0,5;;0..9\nReserved;3;40002;;10;\n2nd stage;3;40003;;;';
  expect(lines(csv(table))).toEqual([
    'Reserved_40001 3 ai holding 0.5 0',
    'Reserved_40002 3 ai holding 0.1 1',
    '_2nd_stage 3 ai holding 2',
  ]);
});

test.each([
  [
    'Address (Register);Parameter;Length (bytes);Data Format\n30003;Volts;4;Float\n30005;Model;10;ASCII',
    [
      { address: 2, format: 'float32' },
      { address: 4, format: 'string', length: 5 },
    ],
  ],
  ['Name,Address,Scale [x],Access (R/W)\na,40001,0.1,R/WC', [{ type: 'ao', scale: 0.1 }]],
  ['Name,Address,Scale (divide by)\na,40001,10', [{ scale: 0.1 }]],
  ['Name,Register (1-based),FC\na,100,3', [{ address: 99 }]],
  ['Name,Register (hex),Type (IEC),FC\na,10,UDINT,3', [{ address: 16, format: 'uint32' }]],
  ['Name,Register,Offset (hex),Scale\na,40011,0A,2', [{ address: 10, scale: 2 }]],
])('a remark in brackets neither hides a column nor goes unheeded: %#', (text, points) => {
  expect(csv(text)).toMatchObject(points);
  expect(csv(text)[0]).not.toHaveProperty('offset');
});

test.each([
  ['Name,Address,Gain (x)\na,40001,10', '1: the column "Gain (x)" can mean several things'],
  ['Name,Address,Factory setting,Coefficient\na,40001,5,10', '1: the column "Coefficient" can mean several things'],
  ['Name,Value\na,1', '1: no column is named "address" or "reference"; the header has Name, Value'],
  [
    'Name,Address\na,100',
    '2: nothing says which table this address is in; add "table: holding" or "table: input" to the node file',
  ],
  [
    'Name,Address,Type\na,40001,BCD',
    '2: Type "BCD" is no direction (such as ai), table (holding, FC03) or format (uint32)',
  ],
  ['Name,Address,Type,Format\na,40001,U16,float', '2: Format says float32, but another column says uint16'],
  [
    'Name,Address,Gain\na,40001,10',
    '1: the column "Gain" can mean several things; name it "scale" if it multiplies the raw value, or "divisor" if it divides it',
  ],
  ['Name,Address,Size\na,40001,2', '2: Size must be 1 for a point without a format, not "2"'],
  [
    'Name;Address;Scale\na;40001;1.234',
    '2: "1.234" can be 1.234 or 1234; drop the thousands mark, or add a decimal place',
  ],
  ['Name,Address,Access\na,40001,maybe', '2: Access must be R, RW, yes or no, not "maybe"'],
  ['Name,Address,Order\na,40001,middle', '2: Order must be ABCD, CDAB, BADC or DCBA, not "middle"'],
  ['Name,Address,Type\na,40001,U16\nb,,U16', '3: the row has no address'],
  ['Name,Address\n#REF!,40001', '2: the row has the spreadsheet error #REF!'],
  ['Name,Address,Type\na,40001,float\nb,40002,U16', '3: "b" and "a" (line 2) overlap at holding 1 (40002) of unit 1'],
  ['Name,Address\n', ' the file has no points'],
])('mistake %#', (text, message) => {
  expect(() => csv(text)).toThrow(`map.csv:${message}`);
});

test('a damaged workbook is refused', () => {
  expect(() => importPoints(Buffer.from('PK?'), 'my map.xlsx')).toThrow(
    /^my map.xlsx: the file is not an xlsx workbook/,
  );
});

test('any list of points survives export and import whole', async () => {
  const text = fc.oneof(
    fc.string({ maxLength: 6 }),
    fc.constantFrom('=1+1', '-', 'n/a', ' x ', "'", '#REF!', 'a\nb', '°C', '"q"', '007', ''),
  );
  const figure = fc.oneof(
    fc.constantFrom(1, 1.234, -0.001, 1e-9, 1e21),
    fc.double({ min: 0.01, max: 9999, noNaN: true }),
  );
  const order = fc.constantFrom(...BYTE_ORDERS);
  const some = (keys: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
    fc.record(keys, { requiredKeys });
  const analog = { type: fc.constantFrom('ai', 'ao'), order };
  const kinds = fc.oneof(
    some({ type: fc.constant('do'), bit: fc.nat(15), initial: fc.boolean(), momentary: fc.boolean() }, 'type'),
    some(
      { ...analog, format: fc.constant('float64'), scale: figure, offset: figure, initial: figure },
      'type',
      'format',
    ),
    some({ ...analog, range: fc.constant([-1.5, 1e3]), raw_range: fc.constant([-4000, 20_000]) }, 'type'),
    some(
      { ...analog, format: fc.constant('int64'), initial: fc.constantFrom('-9223372036854775807', 2 ** 53 - 1) },
      'type',
      'format',
    ),
    some(
      { ...analog, format: fc.constant('string'), length: fc.constant(4), initial: text },
      'type',
      'format',
      'length',
    ),
  );
  const labels = some({ unit_id: fc.nat(255), unit: text, description: text });
  await fc.assert(
    fc.property(fc.array(fc.tuple(kinds, labels), { minLength: 1, maxLength: 8 }), (parts) => {
      const written = parts.map(([kind, label], index) => ({
        name: ['reserved', '#é'][index] ?? `p${index}`,
        address: 9000 * index,
        ...kind,
        ...label,
      }));
      const points = nodeFrom(JSON.stringify({ device: 'register-map', points: written })).points!;
      expect(csv(exportPoints(points))).toEqual(points);
    }),
    { seed: 6, numRuns: 150 },
  );
});

test('map --format csv can be a points file, which a run counts among its inputs', async () => {
  const project = new Project({
    'first.yaml':
      'device: register-map\nunit_id: 4\norder: CDAB\npoints: [{ name: kW, type: ai, reference: 40101, format: float32, description: "=A1" }]',
    'node.yaml': 'device: register-map\npoints: map.csv',
    'test.yaml':
      'node: node.yaml\nplc: none\nsequence: [{ set: kW = 1.5 }, { wait: 10ms }, { probe: { register: 100, expect: [0, 0x3fc0] } }]',
  });
  expect(await refusalOf(project, ['validate', './node.yaml'])).toBe(
    'node.yaml:2: cannot read map.csv: no such file or folder',
  );
  const { stdout } = await project.cli(['map', './first.yaml', '--format', 'csv']);
  expect(stdout).toContain(",'=A1,AI0.0,%ID0");
  writeFileSync(project.path('map.csv'), stdout);
  expect((await project.cli(['map', './node.yaml'])).stdout).toMatch(
    /^AI0.0 +kW +ai +4 +holding +100 +40101 +float32 CDAB +%ID0$/m,
  );
  expect((await project.cli(['map', './node.yaml', '--format', 'st'])).stdout).toContain('kW AT %ID0 : REAL;');
  expect(await project.cli(['run', './test.yaml', '--out', './out'])).toMatchObject({ status: 0 });
  expect(project.read('out/report.html')).toMatch(/map\.csv<.{0,60}>points</s);
});
