// Results that cannot be written or trusted, in a run, a suite and a merge.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ShardSet } from '../../src/campaign/shard-set.ts';
import { runSuite } from '../../src/index.ts';
import { benchProject, type Project, refusalOf } from '../support/project.ts';
import { PASSES, suiteProject, summaryIn } from './support.ts';

const twoScenarios = () => suiteProject({ a: PASSES, b: PASSES });
const save = (project: Project, folder: string) => project.cli(['run', './tests', '--out', `./${folder}`]);
const merge = (project: Project) => project.cli(['merge', './shard', '--out', './merged']);

function putFolderAt(project: Project, name: string): void {
  rmSync(project.path(name), { force: true, recursive: true });
  mkdirSync(project.path(`${name}/full`), { recursive: true });
}

test('a run stops as soon as its log cannot be written', async () => {
  const project = benchProject(
    `until: 100d\nstates: { a: { entry: [{ log: ${'long '.repeat(200)} }, { assert: { pump: OFF } }], goto: a } }`,
  );
  const result = await project.run({
    out: project.path('out'),
    onEvent: ({ type }) => type === 'start' && putFolderAt(project, 'out/events.jsonl'),
  });
  expect(result).toMatchObject({ verdict: 'ERROR', reason: expect.stringMatching(/^cannot write out.events.jsonl/) });
  expect(result.simTimeMs).toBeLessThan(3_600_000);
});

test('a bug in reading a shard is thrown, and not taken for a damaged shard', () => {
  const project = benchProject('', { 'shard/suite.json': '{}' });
  const bug = () => {
    throw new TypeError('a bug');
  };
  expect(() => new ShardSet([project.path('shard')], project.path('merged'), 'suite.json', bug)).toThrow(TypeError);
});

test('a suite refuses a folder that it cannot make', async () => {
  expect(await refusalOf(twoScenarios(), ['run', './tests', '--out', './control.st'])).toBe(
    'cannot write results to control.st: a file of that name is in the way',
  );
});

test("a suite is ERROR if a scenario's result has gone by its end, and so is a merge of it", async () => {
  const project = twoScenarios();
  const suite = await runSuite([project.path('tests')], {
    out: project.path('shard'),
    onResult: ({ name }) => name === 'b' && rmSync(project.path('shard/a/result.json')),
  });
  expect([suite.verdict, ...suite.results.map(({ verdict }) => verdict)]).toEqual(['ERROR', 'PASS', 'PASS']);
  expect((await merge(project)).status).toBe(3);
  expect(summaryIn(project, 'merged').reason).toMatch(/^shard 1\/1: cannot read shard.a.result.json/);
});

test('a suite whose summary cannot be written leaves no report that says PASS', async () => {
  const project = twoScenarios();
  const suite = runSuite([project.path('tests')], {
    out: project.path('out'),
    onResult: () => putFolderAt(project, 'out/suite.json'),
  });
  await expect(suite).rejects.toThrow(/cannot write .*suite.json: it is a folder/);
  expect(['report.html', 'junit.xml'].filter((name) => existsSync(project.path(`out/${name}`)))).toEqual([]);
});

test('a merge is ERROR if a scenario was struck from the list', async () => {
  const project = twoScenarios();
  await save(project, 'shard');
  writeFileSync(project.path('shard/suite.json'), JSON.stringify({ ...summaryIn(project, 'shard'), scenarios: ['a'] }));
  expect((await merge(project)).status).toBe(3);
  expect(summaryIn(project, 'merged').errors).toEqual(['shard has a result for "b", which is not in the suite']);
});

test('a merge that cannot copy a result gives no summary', async () => {
  const project = twoScenarios();
  await save(project, 'shard');
  putFolderAt(project, 'merged/a/snapshots.csv');
  expect(await merge(project)).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/cannot write results to merged.a/),
  });
  expect(existsSync(project.path('merged/suite.json'))).toBe(false);
});

test.each([
  [['./run', './sweep'], 'these results are of different commands; merge those of run, mutate and sweep apart'],
  [['./run', '--min-score', '50'], '--min-score is for the shards of mutate'],
  [['./sweep', '--pdf'], '--pdf and --requirements are for the shards of run'],
])('merge %j is refused', async (args, message) => {
  const project = benchProject('', { 'run/suite.json': '{}', 'sweep/sweep.json': '{}' });
  expect(await refusalOf(project, ['merge', ...args, '--out', './out'])).toBe(message);
});

test('scenarios that include each other are refused, and not passed over as parts', async () => {
  const files = { 'tests/b.yaml': `include: c.yaml\n${PASSES}`, 'tests/c.yaml': `include: b.yaml\n${PASSES}` };
  expect(await refusalOf(suiteProject({ a: PASSES }, files), ['run', './tests', '--out', './out'])).toMatch(
    /includes itself/,
  );
});

test('compare takes a reaction that became "already true" as a change, not a regression', async () => {
  const project = suiteProject({ a: 'sequence: [{ set: start = ON }, { assert: { valve: ON, within: 1s } }]' });
  await save(project, 'before');
  writeFileSync(project.path('control.st'), project.read('control.st').replace('valve := start', 'valve := TRUE'));
  await save(project, 'after');
  const { status, stdout } = await project.cli(['compare', './before', './after', '--out', './out']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('reaction 10 ms -> already true')]);
});

test('without a requirements file, the report lists requirements in the order of their numbers', async () => {
  const checks = ['SR-10', 'SR-9'].map((id) => `{ assert: { pump: OFF, requirement: ${id} } }`);
  const project = benchProject(`sequence: [${checks}]`);
  await project.run({ out: project.path('out') });
  expect(/Traceability<\/h2>.*?(SR-\d+)/s.exec(project.read('out/report.html'))?.[1]).toBe('SR-9');
});
