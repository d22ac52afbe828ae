// What goes wrong outside the program is neither a kill nor a fault survived.
import { existsSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Lab } from '../../src/campaign/mutation/lab.ts';
import { mutate, sweep } from '../../src/index.ts';
import { benchProject, program } from '../support/project.ts';

const FOLLOWS = 'sequence: [{ set: start = ON }, { assert: { pump: ON, within: 1s } }]';

/** Its plugin works for so many benches, and from then on does what `failure` says as it is loaded. */
const failingAfter = (benches: number, failure: string) =>
  benchProject(`plugins: [plant.cjs]\n${FOLLOWS}`, {
    'control.st': program('pump := start;'),
    'plant.cjs': `
      const fs = require('node:fs');
      module.exports = (plant) => {
        fs.appendFileSync(__dirname + '/loads', '.');
        if (fs.statSync(__dirname + '/loads').size > ${benches}) ${failure};
        return () => {};
      };`,
  });

test('a plant that cannot be loaded for the unchanged program leaves no result', async () => {
  await expect(mutate([failingAfter(1, 'throw new Error("gone")').path('test.yaml')])).rejects.toThrow(/^test: .*gone/);
});

test.each(['throw new Error("gone")', 'plant.read("gone")'])(
  'a plant that fails with %s kills no mutant',
  async (failure) => {
    const { killed, errors, mutants } = await mutate([failingAfter(2, failure).path('test.yaml')]);
    expect(killed).toBe(0);
    expect(errors).toBeGreaterThan(0);
    expect(mutants.find(({ status }) => status === 'error')!.reason).toContain('gone');
  },
);

test('a mutant that breaks an invariant is killed under its name', async () => {
  const project = benchProject('until: 1s\ninvariants: [{ name: idle, require: { pump: OFF } }]', {
    'control.st': program('pump := FALSE;'),
  });
  const { mutants } = await mutate([project.path('test.yaml')]);
  expect(mutants.find(({ replacement }) => replacement === 'TRUE')).toMatchObject({ status: 'killed', reason: 'idle' });
});

test('a mutant that faults as the PLC starts is killed', async () => {
  const project = benchProject(FOLLOWS, {
    'control.st': program('pump := start AND share > 0;', 'spare : INT := 0; share : INT := 10 / (1 - spare);'),
  });
  const { mutants } = await mutate([project.path('test.yaml')]);
  expect(mutants.find(({ added }) => added.join().includes('spare : INT := 1'))).toMatchObject({
    status: 'killed',
    reason: expect.stringMatching(/^PLC fault: .*zero/),
  });
});

test("a bug of wago-sim's in building a mutant is thrown, so that the mutant is not dropped as invalid", async () => {
  const file = benchProject(FOLLOWS).path('test.yaml');
  const candidate = {
    get file(): string {
      throw new TypeError('a bug');
    },
  } as Parameters<Lab['trial']>[0];
  const lab = new Lab({ scenarios: [{ file, name: 'test' }], candidates: [candidate] });
  await expect(lab.trial(candidate, { runs: [0], reachedBy: 0 }, undefined)).rejects.toThrow('a bug');
});

test('a plant that throws after a fault makes its cell ERROR, and the sweep too', async () => {
  const project = benchProject('until: 2s\nplugins: [plant.js]\ninvariants: [{ require: { level: 0 } }]', {
    'plant.js': `export default (plant) => {
      const valve = plant.read('valve');
      return () => { if (valve.value) throw new Error('burst'); };
    };`,
  });
  const { cells } = await sweep(project.path('test.yaml'), { atMs: [1000], only: ['start'] });
  expect(cells.map(({ outcome }) => outcome)).toEqual(['error', 'survived', 'survived']);
  const { status } = await project.cli(['sweep', './test.yaml', '--only', 'start', '--at', '1s', '--out', './out']);
  expect(status).toBe(3);
});

test('a sweep whose result cannot be written leaves no report', async () => {
  const project = benchProject('until: 1s\ninvariants: [{ require: { level: 0 } }]');
  const onProgress = () => void mkdirSync(project.path('out/sweep.json'), { recursive: true });
  const swept = sweep(project.path('test.yaml'), { only: ['stop'], out: project.path('out'), onProgress });
  await expect(swept).rejects.toThrow(/cannot write .*sweep.json: it is a folder/);
  expect(existsSync(project.path('out/report.html'))).toBe(false);
});
