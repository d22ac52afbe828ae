import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Project, program, refusalOf } from '../support/project.ts';
import { FAILS, junitIn, PASSES, suiteProject, summaryIn, verdictsIn, withoutHost } from './support.ts';

const runShard = (project: Project, shard: string, folder: string, ...more: string[]) =>
  project.cli(['run', './tests', '--shard', shard, '--out', `./${folder}`, ...more]);

const edit = (project: Project, name: string, from: string, to: string) =>
  writeFileSync(project.path(name), project.read(name).replaceAll(from, to));

test('merged shards give what one run gives, and an empty shard is no error', async () => {
  const project = suiteProject({ a: FAILS, b: `matrix: { seed: [1, 2] }\nuntil: 1s\n${PASSES}` });
  const statuses = [];
  for (const index of [1, 2, 3, 4]) statuses.push((await runShard(project, `${index}/4`, `shards/${index}`)).status);
  expect(statuses).toEqual([0, 0, 1, 0]);
  expect(summaryIn(project, 'shards/4')).toMatchObject({
    shard: { index: 4, count: 4 },
    scenarios: ['a', 'b[seed=1]', 'b[seed=2]'],
    runs: [],
  });

  const merged = await project.cli(['merge', './shards', '--json', '--out', './merged']);
  const whole = await project.cli(['run', './tests', '--json', '--out', './whole']);
  expect([merged.status, whole.status]).toEqual([1, 1]);
  expect(JSON.parse(merged.stdout).map(withoutHost)).toEqual(JSON.parse(whole.stdout).map(withoutHost));
  for (const file of ['junit.xml', 'a/events.csv'])
    expect(project.read(`merged/${file}`)).toBe(project.read(`whole/${file}`));
  expect((await project.cli(['compare', './whole', './merged', '--out', './out'])).stdout).toContain(
    'PASS  nothing changed;',
  );
});

const FOREIGN =
  'two is not of the same suite as one: its scenarios, input files, options or version of wago-sim differ';
const MISSING = 'shard 2/2 is missing';

test.each<[string, (project: Project) => unknown, unknown[]]>([
  [
    'never arrived',
    (project) => rmSync(project.path('two'), { recursive: true }),
    [expect.stringMatching(/^cannot read two.suite.json: no such file or folder$/), MISSING],
  ],
  [
    'is the first again',
    (project) => runShard(project, '1/2', 'two'),
    ['shard 1/2 is given twice: one and two', MISSING],
  ],
  [
    'is of another split',
    (project) => runShard(project, '2/3', 'two'),
    ['two is shard 2/3, but the suite was split in 2', MISSING],
  ],
  ['had another seed', (project) => runShard(project, '2/2', 'two', '--seed', '5'), [FOREIGN, MISSING]],
  [
    'tested another program',
    (project) => {
      writeFileSync(project.path('control.st'), program(''));
      return runShard(project, '2/2', 'two');
    },
    [FOREIGN, MISSING],
  ],
  [
    'has a truncated summary',
    (project) => writeFileSync(project.path('two/suite.json'), '{'),
    [expect.stringMatching(/^two.suite.json:1: this is not valid JSON$/), MISSING],
  ],
  [
    'lost a result',
    (project) => rmSync(project.path('two/b/result.json')),
    [expect.stringMatching(/^cannot read two.b.result.json: no such file or folder$/)],
  ],
  [
    'has an edited result',
    (project) => edit(project, 'two/b/result.json', '"FAIL"', '"PASS"'),
    [expect.stringMatching(/^two.b: the results are not those that suite.json lists$/)],
  ],
  [
    'has an edited summary',
    (project) => edit(project, 'two/suite.json', '"FAIL"', '"PASS"'),
    [expect.stringMatching(/^two.b: the results are not those that suite.json lists$/)],
  ],
  [
    'lists no result',
    (project) =>
      writeFileSync(project.path('two/suite.json'), JSON.stringify({ ...summaryIn(project, 'two'), runs: [] })),
    ['b: no shard has its result'],
  ],
])('if the second shard %s, the merge is ERROR and its scenario does not vanish', async (_, spoil, errors) => {
  const project = suiteProject({ a: PASSES, b: FAILS });
  await runShard(project, '1/2', 'one');
  await runShard(project, '2/2', 'two');
  await spoil(project);
  const { status, stdout } = await project.cli(['merge', './one', './two', '--out', './out']);
  const summary = summaryIn(project, 'out');
  expect([status, summary.verdict, summary.errors]).toEqual([3, 'ERROR', errors]);
  expect(stdout).toContain('Suite: ERROR');
  expect(verdictsIn(project, 'out')).toEqual(['a PASS', 'b ERROR']);
  expect(junitIn(project, 'out').errors).toBe(String(errors.length + 1));
});

test('a missing shard is ERROR even if it had nothing to run, and so is no shard at all', async () => {
  const project = suiteProject({ a: PASSES });
  await runShard(project, '1/2', 'one');
  expect(await project.cli(['merge', './one', '--json', '--out', './out'])).toMatchObject({
    status: 3,
    stderr: `Suite: ERROR  ${MISSING}\nResults are in out\n`,
  });
  expect((await project.cli(['merge', './tests', '--out', './out'])).status).toBe(3);
  expect(await refusalOf(project, ['merge', './one', '--out', './one'])).toBe(
    'merging into one would write over the shard one; choose another --out',
  );
});
