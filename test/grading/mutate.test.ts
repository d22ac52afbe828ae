import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { type MutateOptions, type MutationResult, mutate, runSuite } from '../../src/index.ts';
import { suiteProject } from '../campaign/support.ts';
import { benchProject, type Project, program, refusalOf } from '../support/project.ts';
import { vendorProject, withMutant } from './support.ts';

const CONTROL = program('delay(IN := start AND NOT stop, PT := T#1s);\npump := delay.Q AND level > 100;');
const WEAK = 'sequence: [{ set: { start: ON, level: 500 } }, { assert: { pump: ON, within: 5s, label: starts } }]';
const STRONG = `sequence:
  - set: level = 101
  - assert: { pump: OFF, for: 2s }
  - set: start = ON
  - assert: { pump: ON, not_before: 900ms, within: 1100ms }
  - set: level = 100
  - assert: { pump: OFF, within: 50ms }
  - set: { level: 101, stop: ON }
  - wait: 50ms
  - assert: { pump: OFF, for: 2s }`;

const station = () => suiteProject({ weak: WEAK, strong: STRONG }, { 'control.st': CONTROL });
const mutateIn = (project: Project, path = 'test.yaml', options: MutateOptions = {}) =>
  mutate([project.path(path)], options);
const withStatus = ({ mutants }: MutationResult, wanted: string) =>
  mutants
    .filter(({ status, mutator }) => status === wanted && mutator !== 'address')
    .map(({ added }) => added.join(' '));

describe('on a program with a known answer', () => {
  test('a weak scenario leaves the expected survivors', async () => {
    expect(withStatus(await mutateIn(station(), 'tests/weak.yaml'), 'survived')).toEqual([
      'delay(IN := NOT stop, PT := T#1s);',
      'delay(IN := start, PT := T#1s);',
      'delay(IN := start OR NOT stop, PT := T#1s);',
      'delay(IN := start AND NOT stop, PT := T#2s);',
      'delay(IN := start AND NOT stop, PT := T#500ms);',
      'pump := level > 100;',
      'pump := delay.Q;',
      'pump := delay.Q OR level > 100;',
      'pump := delay.Q AND level >= 100;',
      'pump := delay.Q AND level > 101;',
    ]);
  });

  test('a strong one kills them, and leaves only the addresses of the two outputs that nothing sets', async () => {
    const { mutants, killed, total } = await mutateIn(station(), 'tests/strong.yaml');
    const left = mutants.filter(({ status }) => status !== 'killed').map(({ replacement }) => replacement);
    expect([left, killed, total]).toEqual([['%QX0.2', '%QW1'], 18, 20]);
  });

  test('the command shows survivors as diffs, and --min-score sets the exit status', async () => {
    const project = station();
    const args = ['mutate', './tests/weak.yaml', '--out', './out'];
    const { status, stdout } = await project.cli([...args, '--min-score', '35']);
    expect(stdout).toContain(
      'control.st:8:27  boundary in Main\n  - pump := delay.Q AND level > 100;\n  + pump := delay.Q AND level >= 100;\n',
    );
    expect(stdout).toContain('weak: 35.0 % (7 of 20 mutants killed, 13 survived, 0 uncovered)\n');
    expect(project.read('out/report.html')).toContain('pump := delay.Q AND level &#62;= 100;');
    expect(status).toBe(0);

    const json = await project.cli([...args, '--min-score', '35.1', '--json']);
    expect(JSON.parse(json.stdout)).toMatchObject({ killed: 7, survived: 13, uncovered: 0, score: 35 });
    expect(json.status).toBe(1);
  });

  test('merged shards are the whole round, and without one there is no score', async () => {
    const project = station();
    await project.cli(['mutate', './tests', '--out', './whole']);
    for (const index of [1, 2])
      await project.cli(['mutate', './tests', '--shard', `${index}/2`, '--out', `./s/${index}`]);
    expect((await project.cli(['merge', './s', '--out', './merged', '--min-score', '91'])).status).toBe(1);
    expect(project.read('merged/mutation.json')).toBe(project.read('whole/mutation.json'));

    const { status, stderr } = await project.cli(['merge', './s/1', '--out', './merged']);
    expect([status, stderr]).toEqual([3, 'wago-sim: error: shard 2/2 is missing\n']);
    expect(existsSync(project.path('merged/mutation.json'))).toBe(false);
  });
});

test('each mutant has the fate that running its text gives', async () => {
  const body = `
    Total(amount := level * 2, on := start AND NOT(stop));
    FOR i := 1 TO 2 DO slots[i] := slots[i + 1]; END_FOR;
    slots[3] := Total.sum;
    IF (level >= 10 OR stop) AND start THEN pump := TRUE;
    ELSIF slots[level MOD 3 + 1] < (0) THEN pump := FALSE;
    END_IF;
    CASE level OF 10: valve := pump XOR stop; ELSE flags.1 := start; END_CASE;
    speed := REAL_TO_INT(INT_TO_REAL(slots[1]) / 2.0);`;
  const block = `FUNCTION_BLOCK FB_Total
    VAR_INPUT amount : INT; on : BOOL; END_VAR VAR_OUTPUT sum : INT := 4; END_VAR
    IF NOT on THEN RETURN; END_IF; sum := amount + 16#0F;
    END_FUNCTION_BLOCK`;
  const text = program(body, 'Total : FB_Total; i : INT; flags : WORD; slots : ARRAY[1..3] OF INT;') + block;
  const project = suiteProject(
    {
      idle: 'sequence: [{ wait: 50ms }, { assert: { speed: 2, pump: OFF } }]',
      busy: 'sequence: [{ set: { start: ON, level: 10 } }, { assert: { valve: ON, speed: "> 16", within: 50ms } }]',
    },
    { 'control.st': text },
  );
  const { mutants, killed, survived, uncovered } = await mutateIn(project, 'tests');
  expect(Math.min(killed, survived, uncovered)).toBeGreaterThan(0);
  for (const mutant of mutants) {
    writeFileSync(project.path('control.st'), withMutant(text, mutant));
    const { verdict } = await runSuite([project.path('tests')]);
    expect(verdict !== 'PASS', mutant.added.join()).toBe(mutant.status === 'killed');
  }
});

describe('the score does not flatter', () => {
  const IDLE = 'sequence: [{ assert: { pump: OFF, for: 50ms } }]';

  test('code that never runs counts, and a mutant that does not compile does not', async () => {
    const unused = 'FUNCTION Spare : TIME VAR_INPUT t : TIME; END_VAR Spare := t + t; Spare := t * 2; END_FUNCTION';
    const control = program('IF level = 0 THEN RETURN;\nELSIF stop OR start THEN\nspeed := 8 / (1 + 1);\nEND_IF;');
    const project = benchProject(IDLE, { 'control.st': control + unused });
    const { mutants, score, killed, total } = await mutateIn(project);
    const uncovered = mutants.filter(({ status }) => status === 'uncovered');
    expect(uncovered.map(({ location, replacement }) => `${location.start.line} ${replacement}`.trim())).toEqual([
      ...['8', '8', '8 AND'],
      ...['9 (* deleted *)', '9 9', '9 *', '9 2', '9 2'],
      ...['12 (* deleted *)', '12 -', '12 (* deleted *)', '12 /', '12 3'],
    ]);
    expect([killed, score, total]).toEqual([0, 0, 22]);
  });

  test('nor does one in code that nothing calls', async () => {
    const foreign = 'FUNCTION Wide : SINT VAR a : ARRAY[0..0] OF SINT; END_VAR Wide := a[0]; END_FUNCTION';
    const project = benchProject(IDLE, { 'control.st': `${program('pump := start;')}${foreign}` });
    const { mutants } = await mutateIn(project, 'test.yaml', { only: ['wide'] });
    expect(mutants.map(({ mutator, status }) => `${mutator} ${status}`)).toEqual(['deleted statement uncovered']);
  });

  test('a mutant that hangs or faults is killed, whatever is checked', async () => {
    const body = 'n := 1;\nWHILE n < 3 DO\nn := n + 1;\nEND_WHILE;\nspeed := 6 / (n - 2);';
    const { mutants } = await mutateIn(benchProject(IDLE, { 'control.st': program(body, 'n : INT;') }));
    const reasons = mutants.flatMap(({ added, reason }) => (reason ? `${added} ${reason}` : []));
    expect(reasons).toContain(
      '(* deleted *); PLC fault: the scan does not end: it is still here after 10000000 iterations',
    );
    expect(reasons).toContainEqual(expect.stringMatching(/^speed := 6 \/ \(n - 3\); PLC fault: .*zero/));
  });

  test('a plant that throws is an error, not a kill', async () => {
    const plugin = `module.exports = (plant) => {
      const valve = plant.read('valve');
      return () => { if (valve.value) throw new Error('not modelled'); };
    };`;
    const project = benchProject(`plugins: plant.cjs\n${IDLE}`, {
      'plant.cjs': plugin,
      'control.st': program('valve := FALSE;'),
    });
    const { status, stdout } = await project.cli(['mutate', './test.yaml', '--out', './out']);
    expect(stdout).toMatch(/ERROR .*constant in Main\n.*\n {2}\+ valve := TRUE;\n.*not modelled/);
    expect(stdout).toContain('0 of 8 mutants killed, 7 survived, 0 uncovered, 1 could not be tested');
    expect(status).toBe(3);
  });

  test.each([
    ['an abort', 'the run was aborted'],
    ['an edit', 'control.st changed while the suite ran'],
  ])('%s during the round leaves no score', async (cause, message) => {
    const [project, stop] = [station(), new AbortController()];
    const interrupt = () => (cause === 'an abort' ? stop.abort() : writeFileSync(project.path('control.st'), ''));
    const onProgress = ({ share = 0 }) => share > 0.5 && interrupt();
    const options = { signal: stop.signal, onProgress, out: project.path('out') };
    await expect(mutateIn(project, 'tests/weak.yaml', options)).rejects.toThrow(message);
    expect(existsSync(project.path('out/mutation.json'))).toBe(false);
  });
});

test('TwinCAT and PLCopen mutants point into the XML, in a report that the schema accepts', async () => {
  const project = vendorProject();
  const { mutants } = await mutateIn(project, '.', { out: project.path('out') });
  const changedLine = (unit: string, mutator: string) => {
    const mutant = mutants.find((each) => each.unit === unit && each.mutator === mutator)!;
    return withMutant(readFileSync(mutant.file, 'utf8'), mutant).split('\n')[mutant.location.start.line - 1];
  };
  expect(changedLine('Main', 'comparison')).toContain('>IF level > Twice(band.limits[2]) &amp; band');
  expect(changedLine('FB_Belt.A_Time', 'preset')).toContain('E_Belt.Running, PT := T#2h);]]></ST>');

  const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
  const validate = new Ajv({ validateFormats: false }).compile(schema);
  const report = JSON.parse(project.read('out/mutation-report.json'));
  expect(validate(report), JSON.stringify(validate.errors)).toBe(true);
  const listed = Object.values<{ mutants: { status: string }[] }>(report.files).flatMap((file) => file.mutants);
  expect(listed).toHaveLength(mutants.length);
  expect(new Set(listed.map(({ status }) => status))).toEqual(new Set(['Killed', 'Survived', 'NoCoverage']));
});

test('--only takes a file, a folder, a block or a member', async () => {
  const project = vendorProject();
  const unitsOf = async (name: string) => {
    const { mutants } = await mutateIn(project, 'twincat.yaml', { only: [name] });
    return [...new Set(mutants.map(({ unit }) => unit))].join(' ');
  };
  expect(await unitsOf('fb_belt.start')).toBe('FB_Belt.Start');
  expect(await unitsOf('FB_Belt')).toBe('FB_Belt FB_Belt.A_Time FB_Belt.Runtime FB_Belt.Start');
  expect(await unitsOf('MAIN.TcPOU')).toBe('MAIN');
  expect(await unitsOf(project.path('twincat/POUs'))).toBe(`${await unitsOf('FB_Belt')} MAIN`);
});

test.each([
  [
    'sequence: [{ assert: { pump: ON } }]',
    [],
    'test.yaml: the unchanged program must pass first, but test is FAIL: 1 of 1 check failed',
  ],
  [WEAK, ['--only', 'Mian'], '--only "Mian" names no file or block with code to mutate; did you mean "Main"?'],
  [WEAK, ['--min-score', '101'], expect.stringContaining('Give a percentage from 0 to 100')],
])('mutate refuses %s %s', async (yaml, flags, message) => {
  expect(await refusalOf(benchProject(yaml), ['mutate', './test.yaml', '--out', './out', ...flags])).toEqual(message);
});
