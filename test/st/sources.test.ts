import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { UserError } from '../../src/core/errors.ts';
import { loadSources } from '../../src/st/index.ts';
import { problems, program, start } from './plc.ts';

const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/st/${name}`, import.meta.url));

/** The fixture as Windows saves it, with one piece of text replaced. */
const load = (name: string, from = '', to = '') =>
  loadSources([{ path: fixture(name) }]).map(({ file, text }) => ({
    file: basename(file),
    text: `\uFEFF${text.replace(from, to).replace(/\r?\n/g, '\r\n')}`,
  }));

describe('a TwinCAT project', () => {
  test('runs with its task, in the CODESYS dialect', () => {
    const plc = start(load('twincat'));
    plc.set('xStart', 1);
    expect(plc.scan(4).read('fbBelt.eState fbBelt.nSetpoint nMillis')).toEqual([10, 40, 30]);
    expect(plc.compiled).toMatchObject({ dialect: 'codesys', tasks: [{ name: 'PlcTask', interval: 10_000 }] });
  });

  test.each([
    [':= nSpeed;', ':= nSped;', 'FB_Belt.TcPOU:42:14: unknown name "nSped"; did you mean "nSpeed"?'],
    ['[A_Time();', '[A_Tim();', 'FB_Belt.TcPOU:12:20: unknown function or block "A_Tim"; did you mean "A_Time"?'],
    ['[A_Time();', '[A_Ladder();', 'FB_Belt.TcPOU:22:9: a body in LD or FBD is not supported'],
    ['fbBelt();', 'fbBelt.Runtime := T#0s;', 'MAIN.TcPOU:14:8: the property "Runtime" cannot be set'],
  ])('with %s changed to %s points into the XML', (from, to, message) => {
    expect(problems(load('twincat', from, to))).toEqual([message]);
  });
});

describe('a PLCopen project', () => {
  test.each(['tc6_0201', 'tc6_0200', 'tc6.xsd'])('runs in the namespace %s', (namespace) => {
    const plc = start(load('tank.xml', 'tc6_0201', namespace)).scan(2);
    plc.restart('warm');
    expect([plc.scan().get('phase'), plc.variable('tank.band.limits[3]').get(), plc.variable('fills').get()]).toEqual([
      1, 900, 3,
    ]);
    expect(plc.compiled).toMatchObject({
      dialect: 'standard',
      tasks: [{ interval: 20_000 }],
      located: [{ name: 'level' }],
    });
  });

  test.each([
    ['band.label =', 'band.lable =', 'tank.xml:53:104: Band has no "lable"; did you mean "label"?'],
    ['name="Phase"/>', 'name="Phaze"/>', 'tank.xml:41:13: unknown type "Phaze"; did you mean "Phase"?'],
    ['phase := Filling;', 'drawn();', 'tank.xml:35:15: a body in FBD is not supported'],
    [
      '</pous>',
      '',
      "tank.xml:60: this is not valid XML: Expected closing tag 'pous' (opened in line 26, col 5) instead of closing tag 'types'.",
    ],
  ])('with %s changed to %s points into the XML', (from, to, message) => {
    expect(problems(load('tank.xml', from, to))).toEqual([message]);
  });
});

describe('loadSources', () => {
  const namedAt = { file: 'test.yaml', line: 4 };

  test('reads each source under a folder once', () => {
    const files = loadSources([{ path: fixture('tank.xml') }, { path: fixture('') }]).map(({ file }) => basename(file));
    expect(files).toEqual([
      'tank.xml',
      'E_Belt.TcDUT',
      'GVL_Plant.TcGVL',
      'FB_Belt.TcPOU',
      'MAIN.TcPOU',
      'PlcTask.TcTTO',
    ]);
  });

  test('refuses a missing file', () => {
    const error = new UserError('cannot read nowhere.st: no such file or folder', namedAt);
    expect(() => loadSources([{ path: 'nowhere.st', namedAt }])).toThrow(error);
  });

  test('refuses a folder without sources', () => {
    const path = mkdtempSync(join(tmpdir(), 'st-'));
    onTestFinished(() => rmSync(path, { recursive: true }));
    writeFileSync(join(path, 'junit.xml'), '<testsuites/>');
    const error = new UserError(`the folder ${path} holds no .st, TwinCAT or PLCopen XML files`, namedAt);
    expect(() => loadSources([{ path, namedAt }])).toThrow(error);
  });
});

test('a global that two lists have needs the name of its list', () => {
  const lists = ['North', 'South'].map((name, index) => ({
    file: `${name}.st`,
    text: `VAR_GLOBAL id : INT := ${index}; END_VAR`,
  }));
  const withMain = (body: string) => [...lists, { file: 'main.st', text: program('n : INT;', body) }];
  expect(start(withMain('n := South.id;')).scan().get('n')).toBe(1);
  expect(problems(withMain('n := id;'))).toEqual([
    'main.st:3:6: several globals are named "id"; write North.id or South.id',
  ]);
});
