import { truncateSync, writeFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseJson } from '../../src/files/json.ts';
import { parseYaml } from '../../src/files/yaml.ts';
import { benchProject, Project, refusalOf } from '../support/project.ts';

const CHECK = 'sequence: [assert: { start: OFF }]';
const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const nested = (depth: number, open = '[', close = ']'): string => `${open.repeat(depth)}1${close.repeat(depth)}`;
const validated = (project: Project, file: string) => refusalOf(project, ['validate', `./${file}`]);

describe('nesting', () => {
  test.each([
    ['YAML', (text: string) => parseYaml(text, 'file').value],
    ['JSON', (text: string) => parseJson(text, 'file')],
  ])('of %s may be 100 deep', (_, parse) => {
    expect(parse(nested(100))).toEqual(JSON.parse(nested(100)));
    expect(parse(`["\\"${'['.repeat(200)}"]`)).toHaveLength(1);
    for (const depth of [101, 100_000]) {
      expect(() => parse(`\n${nested(depth)}`)).toThrow('file:2: values are nested more than 100 deep');
    }
  });

  test('of XML may be 100 deep', async () => {
    const xml = (depth: number) => `<project>\n${nested(depth - 1, '<a>', '</a>')}</project>`;
    const project = new Project({ 'fits.xml': xml(100), 'deep.xml': xml(101) });
    expect((await project.cli(['validate', './fits.xml'])).status).toBe(0);
    expect(await validated(project, 'deep.xml')).toBe('deep.xml:2: elements are nested more than 100 deep');
  });

  test('of includes may be 50 deep', async () => {
    const part = (index: number) => [`${index}.yaml`, index < 50 ? `include: [${index + 1}.yaml]` : CHECK];
    const parts = Object.fromEntries(Array.from({ length: 51 }, (_, index) => part(index)));
    expect((await benchProject('include: [1.yaml]', parts).run()).verdict).toBe('PASS');
    expect(await refusalOf(benchProject('include: [0.yaml]', parts))).toBe(
      '49.yaml:1: files include one another more than 50 deep',
    );
  });

  test('of macros may be 50 deep', async () => {
    const calls = (depth: number) =>
      benchProject(`macros:\n${times(depth - 1, (n) => `  m${n}: [macro: m${n + 1}]`)}
  m${depth - 1}: [assert: { start: OFF }]\nsequence: [macro: m0]`);
    expect((await calls(50).run()).verdict).toBe('PASS');
    expect(await refusalOf(calls(51))).toBe('test.yaml:62: macros call one another more than 50 deep');
  });
});

describe('a small file that multiplies is refused', () => {
  test('by aliases', () => {
    const text = (levels: number) =>
      `a0: &a0 1\n${times(levels, (n) => `a${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]`)}`;
    expect(parseYaml(text(6), 'file').get('a6').extent.values).toBe(1_111_111);
    expect(() => parseYaml(text(30), 'file')).toThrow('file:8: the file expands to more than 2000000 values');
    expect(() => parseYaml('a: &a [*a]', 'file')).toThrow('file:1: *a is inside its own anchor');
  });

  test('by the arguments of macros', async () => {
    const levels = times(10, (n) => `  m${n}: [{ macro: m${n + 1}, with: { x: "${'$x '.repeat(50)}" } }]`);
    const project = benchProject(`macros:\n${levels}\n  m10: [log: $x]\nsequence: [{ macro: m0, with: { x: a } }]`);
    expect(await refusalOf(project)).toBe('test.yaml:17: the scenario expands to more than 32000000 characters');
  });

  test('by repeats', async () => {
    const project = benchProject('sequence:\n  - repeat: 1000\n    steps: [{ repeat: 100, steps: [wait: 1s] }]');
    expect(await refusalOf(project)).toBe('test.yaml:13: the scenario expands to more than 100000 steps');
  });
});

test('a file that is too large is refused unread', async () => {
  const project = new Project({ 'big.yaml': '' });
  truncateSync(project.path('big.yaml'), 16 * 1024 * 1024 + 1);
  expect(await validated(project, 'big.yaml')).toBe('cannot read big.yaml: it is larger than 16 MB');
});

test.each([
  ['<row r="200001"><c r="A200001"><v>1</v></c></row>', 'the table has more than 200000 rows'],
  ['<row r="200"><c r="XFD200"><v>1</v></c></row>', 'the table has more than 2000000 cells'],
])('a workbook with %s is refused before it is laid out', async (row, message) => {
  const project = new Project({ 'node.yaml': 'device: register-map\npoints: map.xlsx' });
  const sheet = strToU8(`<worksheet><sheetData>${row}</sheetData></worksheet>`);
  writeFileSync(project.path('map.xlsx'), zipSync({ 'xl/worksheets/sheet1.xml': sheet }));
  expect(await validated(project, 'node.yaml')).toBe(`map.xlsx: ${message}`);
});

test.each([
  ['name:\u00a0rack\nmodules: [DI_8]', 'node.yaml:1: not valid YAML: a no-break space stands for a plain one'],
  ['modules: [DI_8]\n---\nname: b', 'node.yaml:2: a second YAML document starts here; give it a file of its own'],
  ['m\0o\0d\0', 'node.yaml: this is not UTF-8 text; save it as UTF-8'],
])('the refusal of %j names the cause', async (text, message) => {
  expect(await validated(new Project({ 'node.yaml': text }), 'node.yaml')).toBe(message);
});

describe('a dataset', () => {
  const withData = (csv: string) =>
    benchProject(
      `datasets: { d: { file: d.csv, aliases: [level] } }
sequence: [wait: 1500ms, assert: { level: 7 }]`,
      { 'd.csv': csv },
    );

  test('has its header checked by validate', async () => {
    expect(await validated(withData('time,lvel\n0,1\n'), 'test.yaml')).toMatch(/^d.csv:1: no column is named "level"/);
  });

  test.each(['LEVEL', ' level ', 'Le vel', 'level.'])('keeps a row whose tag is written %j', async (tag) => {
    const project = withData(`Var Name;Time;Var Value\nlevel;0;1\n"${tag}";1;7\nlevel;1.6;7\nlevel;2;1\n`);
    expect((await project.run()).verdict).toBe('PASS');
  });
});
