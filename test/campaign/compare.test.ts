import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Project, program, refusalOf } from '../support/project.ts';
import { FAILS, PASSES, suiteProject } from './support.ts';

const STARTS = 'sequence: [{ set: start = ON }, { assert: { pump: ON, within: 2s, label: <i>starts } }]';
const delayed = (time: string) => program(`delay(IN := start, PT := T#${time}); pump := delay.Q;`);

const save = (project: Project, folder: string) => project.cli(['run', './tests', '--out', `./${folder}`]);
const compare = (project: Project, ...more: string[]) =>
  project.cli(['compare', './before', './after', '--out', './out', ...more]);

/** The project after two runs: one as it is, and one with a file changed. */
async function runTwice(project: Project, file: string, text: string): Promise<Project> {
  await save(project, 'before');
  writeFileSync(project.path(file), text);
  await save(project, 'after');
  return project;
}

test.each([
  ['1100ms', [], 0, '1.11 s (+100 ms)'],
  ['1110ms', [], 1, '1.12 s (+110 ms)'],
  ['1110ms', ['--tolerance', '20'], 0, '1.12 s (+110 ms)'],
  ['1110ms', ['--margin', '110ms'], 0, '1.12 s (+110 ms)'],
  ['1010ms', ['--tolerance', '0'], 0, '1.02 s (+10 ms)'],
  ['500ms', [], 0, '510 ms (-500 ms)'],
])('a delay of 1s that becomes %s, with %j, gives status %i', async (time, options, status, shown) => {
  const outcome = await compare(await runTwice(suiteProject({ a: STARTS }), 'control.st', delayed(time)), ...options);
  expect(outcome.status).toBe(status);
  expect(outcome.stdout).toContain(
    `${status ? 'Regressions' : 'Other changes'}\n  a: <i>starts: reaction 1.01 s -> ${shown}\n`,
  );
});

const IDLE = '{ assert: { pump: OFF, label: idle } }';
const invariant = (time: string) =>
  `invariants: [{ name: calm, require: { stop: OFF } }]\nsequence: [{ pulse: stop, for: ${time} }, { wait: 1s }]`;

test.each([
  ['fails', PASSES, FAILS, ['regression a PASS FAIL', 'regression idle PASS FAIL', 'change idle pump OFF pump ON']],
  [
    'is mended',
    FAILS,
    PASSES,
    ['improvement a FAIL PASS', 'improvement idle FAIL PASS', 'change idle pump ON pump OFF'],
  ],
  ['of two with one label goes', `sequence: [${IDLE}, ${IDLE}]`, PASSES, ['regression idle PASS absent']],
  [
    'that failed is deleted',
    `sequence: [${IDLE}, { assert: { pump: ON, label: hard } }]`,
    PASSES,
    ['improvement a FAIL PASS', 'regression hard FAIL absent'],
  ],
  [
    'is skipped',
    `sequence: [${IDLE}, ${IDLE}]`,
    `sequence: [${IDLE}, { assert: { pump: OFF, label: idle }, only: external }]`,
    ['regression idle PASS SKIPPED'],
  ],
  ['is added', PASSES, `sequence: [${IDLE}, ${IDLE}]`, ['change idle absent PASS']],
  ['is broken for longer', invariant('100ms'), invariant('200ms'), ['regression calm 10 ticks 20 ticks']],
  [
    'in setup no longer fails',
    `setup: [{ assert: { pump: ON, label: ready } }]\n${PASSES}`,
    PASSES,
    ['improvement a ERROR PASS', 'improvement ready ERROR absent', 'improvement idle NOT RUN PASS'],
  ],
])('a check %s', async (_, before, after, expected) => {
  const project = await runTwice(suiteProject({ a: before }), 'tests/a.yaml', `include: ../bench.yaml\n${after}`);
  const { status, stdout } = await compare(project, '--json');
  const differences: Record<string, string>[] = JSON.parse(stdout).differences;
  expect(
    differences.map((each) => `${each.judgement} ${each.subject ?? each.scenario} ${each.before} ${each.after}`),
  ).toEqual(expected);
  expect(status).toBe(expected.some((line) => line.startsWith('regression')) ? 1 : 0);
});

test('a scenario that has left the suite is a regression', async () => {
  const project = suiteProject({ a: PASSES, b: PASSES });
  await save(project, 'before');
  await project.cli(['run', './tests', '--filter', 'a.yaml', '--out', './after']);
  expect(await compare(project)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^Regressions\n {2}b: verdict PASS -> absent\n\nFAIL {2}1 regression\nThe comparison is in out.comparison.html\n$/,
    ),
  });
});

test('a changed trend is listed and drawn; without recordings the last values are compared', async () => {
  const scenario =
    'sequence: [{ wait: 1s }, { set: level = 100 }, { assert: { speed: "> 50", within: 1s, label: <i>follows } }, { wait: 1s }]';
  const project = await runTwice(suiteProject({ a: scenario }), 'control.st', program('speed := 2 * level;'));
  expect((await compare(project)).stdout).toMatch(
    /^Changed trends\n {2}a: speed differs from [\d.]+ m?s on, 0..100 -> 0..200\n\nPASS {2}no regression, 1 changed trend\n/,
  );
  expect(project.read('out/comparison.html')).toContain('<figcaption>a: speed</figcaption><svg');

  writeFileSync(
    project.path('old.json'),
    project.read('before/result.json').replace('"reactionMs": 10', '"reactionMs": 30'),
  );
  const { stdout } = await project.cli(['compare', './old.json', './after/result.json', '--out', './out']);
  expect(stdout).toContain('  a: speed: last value 100 -> 200\n');
  expect(project.read('out/comparison.html')).toContain('<td>&#60;i&#62;follows</td>');
});

test.each([
  ['./tests', 'there is no result.json or suite.json in the folder tests'],
  ['./control.st', 'control.st: this is not valid JSON, at "PROGRAM Ma"...'],
  ['./empty.json', 'empty.json: there is no result in this file'],
  ['./other.json', 'other.json: "formatVersion" is missing'],
])('%s is refused', async (path, message) => {
  const project = suiteProject({ a: PASSES }, { 'empty.json': '[]', 'other.json': '{}' });
  expect(await refusalOf(project, ['compare', path, path])).toBe(message);
});
