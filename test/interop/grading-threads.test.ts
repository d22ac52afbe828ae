import { expect, test } from 'vitest';
import { mutate, sweep } from '../../src/index.ts';
import { suiteProject } from '../campaign/support.ts';
import { startWagoSim } from '../support/process.ts';

/** After `free` benches, those of the main thread are not `released` until a worker has made one too. */
const gate = (free: number) => `
  const { existsSync, writeFileSync } = require('node:fs');
  const { isMainThread } = require('node:worker_threads');
  module.exports = (plant) => {
    const [released, flag] = [plant.drive('released'), __dirname + '/worked'];
    if (!isMainThread) writeFileSync(flag, '');
    const isFree = existsSync(flag) || (globalThis.benches = (globalThis.benches ?? 0) + 1) <= ${free};
    return () => { released.value = Number(isFree || existsSync(flag)); };
  };`;

const SCENARIO = `plugins: ../gate.cjs
variables: { released: 0 }
invariants: [{ require: { stop: OFF } }]
sequence:
  - wait_until: { released: ON, timeout: 1000d }
  - set: start = ON
  - assert: { pump: ON, within: 2s }`;

async function onTwoThreads(command: string[], free: number, scenario = SCENARIO) {
  const project = suiteProject({ a: scenario }, { 'gate.cjs': gate(free) });
  const started = startWagoSim([...command, 'tests/a.yaml', '--jobs', '2', '--out', 'out'], project.folder);
  expect(await started.exited, started.output).toBe(0);
  expect(project.read('worked')).toBe('');
  return project;
}

test('mutants have the same fate on two threads as on one', async () => {
  const project = await onTwoThreads(['mutate'], 2);
  const fates = ({ mutants }: { mutants: object[] }) => mutants.map((each) => ({ ...each, file: '' }));
  expect(fates(JSON.parse(project.read('out/mutation.json')))).toEqual(fates(await mutate([project.path('tests')])));
});

test('so have the cells of a sweep', async () => {
  const project = await onTwoThreads(['sweep', '--only', 'level'], 1);
  const alone = await sweep(project.path('tests/a.yaml'), { only: ['level'] });
  expect(JSON.parse(project.read('out/sweep.json'))).toEqual(alone);
});

test('coverage counts the scans of every thread', async () => {
  const project = await onTwoThreads(['run', '--coverage'], 0, `matrix: { seed: { from: 1, to: 6 } }\n${SCENARIO}`);
  const { runs } = JSON.parse(project.read('out/suite.json')) as { runs: { folder: string }[] };
  const scans = runs.map(({ folder }) => JSON.parse(project.read(`out/${folder}/result.json`)).simTimeMs / 10 + 1);
  expect(project.read('out/lcov.info')).toContain(`\nDA:7,${scans.reduce((sum, count) => sum + count)}\n`);
});
