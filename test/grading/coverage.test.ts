import { existsSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { mergeShards, runSuite } from '../../src/index.ts';
import { suiteProject } from '../campaign/support.ts';
import { Project, program, refusalOf } from '../support/project.ts';
import { vendorProject } from './support.ts';

/** Its body starts on line 7. */
const CONTROL = `${program(`IF start THEN pump := TRUE;
ELSIF stop THEN
  pump := FALSE; (* <b> *)
END_IF;
CASE level OF
  1, 2: speed := 1;
  3: speed := 3;
ELSE valve S= start;
END_CASE;`)}FUNCTION Spare : INT
Spare := unknown_library_call();
END_FUNCTION
`;

const station = () =>
  suiteProject(
    {
      a: 'sequence: [{ set: start = ON }, { assert: { pump: ON, within: 1s } }]',
      b: 'sequence: [{ set: level = 2 }, { assert: { speed: 1, within: 1s } }]',
    },
    { 'control.st': CONTROL },
  );

test('lcov counts each statement and branch across the suite, and code that nothing calls', async () => {
  const project = station();
  const { status, stdout } = await project.cli(['run', './tests', '--coverage', '--out', './out']);
  expect(status).toBe(0);
  expect(stdout).toContain('Coverage: statements 62.5 % (5 of 8), branches 66.6 % (4 of 6)\n');
  // Each scenario has two scans, and its input is seen by the second.
  expect(project.read('out/lcov.info').trim().split('\n').join(' ')).toBe(
    `TN: SF:${relative('', project.path('control.st')).replaceAll('\\', '/')} ` +
      'FN:1,Main FN:17,Spare FNDA:4,Main FNDA:0,Spare FNF:2 FNH:1 ' +
      'BRDA:7,0,0,1 BRDA:7,0,1,0 BRDA:7,0,2,3 BRDA:11,3,0,1 BRDA:11,3,1,0 BRDA:11,3,2,3 BRF:6 BRH:4 ' +
      'DA:7,4 DA:9,0 DA:11,4 DA:12,1 DA:13,0 DA:14,3 DA:18,0 LF:7 LH:4 end_of_record',
  );
});

test.each(['./tests', './tests/a.yaml'])('the report of %s shows the source with its gaps, as text', async (path) => {
  const project = station();
  await project.cli(['run', path, '--coverage', '--out', './out']);
  const rows = project
    .read('out/report.html')
    .replace(/<\/td>/g, '|')
    .replace(/<[^>]+>|\u00a0/g, '');
  expect(rows).toContain('\n8||ELSIF stop THEN|ELSIF never taken|\n9|0|pump := FALSE; (* &#60;b&#62; *)|never run|\n');
  expect(existsSync(project.path('out/lcov.info'))).toBe(true);

  await project.cli(['run', path, '--out', './out']);
  expect(project.read('out/report.html')).not.toContain('Code coverage');
  expect(existsSync(project.path('out/lcov.info'))).toBe(false);
});

test('merged shards have the coverage of the whole suite, and one that was tampered with is ERROR', async () => {
  const project = station();
  const run = (out: string, index?: number) =>
    runSuite([project.path('tests')], {
      coverage: true,
      out: project.path(out),
      shard: index ? { index, count: 3 } : undefined,
    });
  const whole = await run('whole');
  for (const index of [1, 2, 3]) await run(`shards/${index}`, index);
  const merge = () => mergeShards([project.path('shards')], { out: project.path('merged') });
  expect((await merge()).coverage).toEqual(whole.coverage);
  expect(project.read('merged/lcov.info')).toBe(project.read('whole/lcov.info'));

  const file = 'shards/1/coverage.json';
  writeFileSync(project.path(file), project.read(file).replaceAll('"hits":0', '"hits":1'));
  expect(await merge()).toMatchObject({
    verdict: 'ERROR',
    reason: expect.stringContaining('the coverage is not that'),
  });
});

test('lines are those of the TwinCAT or PLCopen file', async () => {
  const project = vendorProject();
  const { coverage } = await runSuite([project.folder], { coverage: true });
  const units = coverage!.files.flatMap((file) => file.units);
  const lines = units.map(({ name, statements }) => [
    name,
    ...statements.map(({ line, hits }) => (hits ? line : -line)),
  ]);
  expect(lines).toEqual([
    ['Twice', 32],
    ['Main', 53, 54, 54],
    ['FB_Belt', 12],
    ['FB_Belt.A_Time', 17],
    ['FB_Belt.Runtime.get', 31],
    ['FB_Belt.Start', -41, -42],
    ['MAIN', 11, -12, 14, 15],
  ]);
});

test('coverage is refused where no program runs', async () => {
  const project = new Project({ 'test.yaml': 'plc: none\nvariables: { x: 0 }\nsequence: [{ assert: { x: 0 } }]' });
  expect(await refusalOf(project, ['run', './test.yaml', '--coverage'])).toBe(
    '--coverage needs a scenario that runs on the built-in PLC',
  );
});
