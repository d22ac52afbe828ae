import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { benchProject, example, Project, ROOT } from '../support/project.ts';

const ODD_WORDS = [
  ...['', '0', '-1', '0.5', '65536', '1e999', '.nan', '99999999999999999999', '0s', '1e9d', '10..1', '+-', '$x'],
  ...['null', '[]', '{}', '[[]]', '""', '"', ',', ':', '\n', '__proto__', 'constructor', 'é', '2026-02-30'],
];
const WORD = /([\w.%$+-]+)/;

/** The text with one word put in place of another. */
function damaged(text: string) {
  const pieces = text.split(WORD);
  const place = fc.nat((pieces.length >> 1) - 1).map((index) => 2 * index + 1);
  const word = fc.oneof(
    fc.constantFrom(...ODD_WORDS),
    place.map((index) => pieces[index]!),
  );
  return fc.noBias(fc.tuple(place, word)).map(([index, other]) => pieces.with(index, other).join(''));
}

/** Whatever the damage, the command does its work or says what is wrong; and some damage must lead to each. */
async function expectNoCrash(text: string, numRuns: number, attempt: (text: string) => ReturnType<Project['cli']>) {
  const outcomes = new Set<boolean>();
  const property = fc.property(damaged(text), async (each) => {
    const { status, stderr } = await attempt(each);
    expect(stderr).toMatch(/^(wago-sim: error: .*\n)*$/);
    outcomes.add(status === 0);
  });
  await fc.assert(property, { seed: 12, numRuns });
  expect(outcomes).toEqual(new Set([true, false]));
}

const fixture = (...path: string[]) => readFileSync(join(ROOT, 'test/fixtures', ...path), 'utf8');
const withoutComments = (file: string) => readFileSync(file, 'utf8').replace(/#.*/g, '');
const VALIDATE = ['validate', './test.yaml'];
const DATASET =
  'variables: { inflow: 0, gate_open: 0 }\ndatasets: { d: { file: d.csv, aliases: [inflow, gate_open] } }';
const STEPS = `
macros: { m: { params: { x: 1 }, steps: [set: "level = $x"] } }
sequence:
  - { macro: m, with: { x: 20 } }
  - { repeat: 2, steps: [wait: 1m30s, force: start = ON] }
  - { ramp: level, to: 50, over: 1.5s }
  - assert: { level: "10 +- 5", speed: "1..5", pump: RISING, within: 2s }
  - fault: { type: delay, time: 1s }`;

test.each<[string, string, string, string[], string?]>([
  ['steps', 'part.yaml', STEPS, VALIDATE, 'include: [part.yaml]'],
  ['a node', 'n.yaml', withoutComments(example('tank', 'node.yaml')), ['map', './n.yaml']],
  ['a network', 'n.yaml', withoutComments(example('network', 'plan.yaml')), ['validate', './n.yaml']],
  ['a register map', 'map.csv', fixture('register-maps', 'valve-island.csv'), ['map', './meter.yaml']],
  [
    'a dataset',
    'd.csv',
    fixture('datasets', 'wincc.csv'),
    VALIDATE,
    `${DATASET}\nsequence: [assert: { inflow: "> 0" }]`,
  ],
])('no damage to %s gives a stack trace', async (_, file, text, args, scenario = '') => {
  const project = benchProject(scenario, { 'meter.yaml': 'device: register-map\npoints: map.csv' });
  await expectNoCrash(text, 40, (each) => {
    writeFileSync(project.path(file), each);
    return project.cli(args);
  });
});

test('nor does damage to an I/O list', async () => {
  await expectNoCrash(fixture('io-lists', 'addresses.csv').split('\n').slice(0, 2).join('\n'), 12, (each) =>
    new Project({ 'list.csv': each }).cli(['init', './new', '--from', './list.csv']),
  );
});

test('nor to a result', async () => {
  const project = benchProject('sequence: [assert: { start: OFF }]');
  await project.run({ out: project.path('out') });
  await expectNoCrash(project.read('out/result.json'), 40, (each) => {
    writeFileSync(project.path('out/result.json'), each);
    return project.cli(['compare', './out', './out', '--out', './comparison']);
  });
});

test("nor to an agent's reply", async () => {
  const project = benchProject('until: 10ms\ninvariants: [{ require: { pump: OFF } }]');
  await expectNoCrash(
    '{"apply": {"level": 12, "start": 0}, "force": {"level": 3}, "release": ["level"]}\n',
    20,
    (reply) =>
      project.cli(['run', './test.yaml', '--agent-port', '0', '--out', './out'], {
        onOutput(text) {
          const port = /agent on .*:(\d+)/.exec(text)?.[1];
          if (!port) return;
          const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
          socket.on('data', () => socket.write(reply));
        },
      }),
  );
});

test('nor to start-up commands, an exported configuration or a state file', async () => {
  const project = new Project();
  const serve = (files: Record<string, string>) => {
    const all = { 'node.yaml': 'modules: [DI_8, AI_2]', 'node.state.json': '{"formatVersion":1,"nodes":{}}', ...files };
    for (const [name, text] of Object.entries(all)) writeFileSync(project.path(name), text);
    const args = ['serve', '--node', './node.yaml', '--port', '0', '--no-web', '--commands', './start.txt'];
    return project.cli(args, { signal: AbortSignal.abort() });
  };
  const commands = 'plug DO_8 0\ndip 5\ncoupler time=2s\nramp AI0.0 100 2s\nfault delay time=1s\n';
  await serve({ 'start.txt': `${commands}export "${project.path('node.json')}"` });
  const [state, exported] = [project.read('node.state.json'), project.read('node.json')];
  const importing = `import "${project.path('node.json')}"`;
  await expectNoCrash(commands, 25, (each) => serve({ 'start.txt': each }));
  await expectNoCrash(state, 25, (each) => serve({ 'start.txt': '', 'node.state.json': each }));
  await expectNoCrash(exported, 25, (each) => serve({ 'start.txt': importing, 'node.json': each }));
});
