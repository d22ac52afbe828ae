import { cpSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadRack } from '../../src/bench/rack.ts';
import { example, Project } from '../support/project.ts';

function radar(): Project {
  const project = new Project();
  cpSync(example('radar'), project.folder, { recursive: true });
  return project;
}

test('it has ten units', () => {
  const { modules } = loadRack([example('radar', 'node.yaml')]).nodes[0]!.definition;
  expect(modules.map(({ unit }) => unit)).toEqual([1, 2, 3, 4, 11, 12, 13, 14, 21, 31]);
});

test.each(['interlock', 'start-and-stop'])('%s passes', async (name) => {
  expect(await radar().run({}, `scenarios/${name}.yaml`)).toMatchObject({ verdict: 'PASS' });
});

test("the README's change to the program fails the 200 ms check", async () => {
  const project = radar();
  writeFileSync(
    project.path('control.st'),
    project.read('control.st').replace('ready AND NOT alarm', 'ready AND TRUE'),
  );
  const { verdict, checks } = await project.run({}, 'scenarios/interlock.yaml');
  expect([verdict, checks.find((check) => check.verdict === 'FAIL')?.label]).toEqual([
    'FAIL',
    'radiating stops within 200 ms',
  ]);
});
