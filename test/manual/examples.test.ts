// Most of the manual's examples are parts of a file. Each is put into a project that has the rest, and given to the command.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { Started } from '../support/process.ts';
import { type Files, Project, ROOT } from '../support/project.ts';
import { blocksOf, MANUAL } from './pages.ts';

const blocks = (page: string, wanted: string) =>
  blocksOf(page).flatMap(({ language, code }) => (language === wanted ? [code] : []));
const aliases = (type: string, names: string) =>
  Object.fromEntries(names.split(' ').map((name, channel) => [name, { type, channel }]));

const BENCH = {
  node: 'node.yaml',
  plc: { program: 'control.st' },
  inputs: {
    ...aliases('di', 'start estop_ok reset_button gate_open pump_running level_high'),
    ...aliases('ai', 'level inflow command'),
  },
  outputs: {
    ...aliases('do', 'pump valve alarm pump_relay torque'),
    ...aliases('ao', 'speed_setpoint produced rejected stop_reason'),
  },
  variables: { command_request: 0 },
  invariants: [{ require: { level: '>= 0' } }],
  until: '1s',
};
const PACKML = { outputs: { state: { type: 'plc', at: '%QW20' } }, packml: { state: 'state' } };
const [NETWORK] = blocks('docs/network.md', 'yaml');

const FILES: Files = {
  'node.yaml': 'name: sensor\nmodules: [DI_8, DO_8, AI_2, AI_2, AO_2, AO_2]',
  'north.yaml': 'modules: [DI_8]',
  'common.yaml': stringify(BENCH),
  'control.st': `PROGRAM Main VAR ioOk : BOOL; delay : TON; END_VAR
    delay(IN := %IX0.0, PT := T#1500ms); %QX0.0 := delay.Q; END_PROGRAM`,
  'library/packml.st': readFileSync(join(ROOT, 'library/packml.st'), 'utf8'),
  'data/week.csv': blocks('docs/datasets.md', 'csv')[0]!,
  'network.yaml': stringify({ ...parse(NETWORK!), limits: undefined }),
};

/** The whole file that a part stands for. */
function completed(part: Record<string, unknown>): object {
  if (Array.isArray(part)) return { include: 'common.yaml', sequence: part };
  if (part.modules || part.device || part.requirements || part.adapters || part.include) return part;
  if (part.listen) return { modules: ['DI_8', 'DO_8', 'AI_2'], ...part };
  if (part.traffic) {
    const network = parse(NETWORK!);
    const links = ['camera', 'recorder'].map((name) => ({ between: [name, 'sw1'], speed: 100 }));
    return {
      ...network,
      adapters: { ...network.adapters, camera: {}, recorder: {} },
      links: [...network.links, ...links],
      ...part,
    };
  }
  if (part.node && part.inputs) return part;
  if (part.nodes) return { plc: 'none', until: '1s', invariants: [{ require: { 'north.DI0.0': 'OFF' } }], ...part };
  return { include: 'common.yaml', ...((part.oee || part.work_unit) && PACKML), ...part };
}

/** The tutorial has its own test, and the last two of the suites' page are not ours to read. */
const PARTS = ['README.md', ...MANUAL]
  .filter((page) => !page.endsWith('tutorial.md'))
  .flatMap((page) => blocks(page, 'yaml').map((code, index) => ({ page, index, part: parse(code) })))
  .filter(({ part }) => !part.jobs && !part.apiVersion);

test.each(PARTS)('YAML example $index of $page is accepted', async ({ page, part }) => {
  const project = new Project({ ...FILES, 'example.yaml': stringify(completed(part)) });
  if (page.endsWith('grading.md')) {
    const included = join(ROOT, 'examples/pump-station/scenarios/single-faults.yaml');
    writeFileSync(project.path('example.yaml'), stringify({ ...part, include: [included] }));
  }
  expect(await project.cli(['validate', './example.yaml'])).toMatchObject({ status: 0, stderr: '' });
});

test("the README's test passes", async () => {
  const project = new Project({ ...FILES, 'test.yaml': blocks('README.md', 'yaml')[0]! });
  expect((await project.run()).verdict).toBe('PASS');
});

test.each([0, 1])('plant %i of the manual fills its tank at 12 a second', async (index) => {
  const degradation = { pump_capacity: { observes: 'pump', rate: 0.001 } };
  const project = new Project({
    ...FILES,
    'plant.ts': blocks('docs/plant-code.md', 'ts')[index]!,
    'test.yaml': stringify({ include: 'common.yaml', plugins: ['plant.ts'], degradation }),
  });
  expect((await project.run()).signals.level).toBeCloseTo(12, 0);
});

test.each([
  ['docs/plant-code.md', 'result.verdict, env.simTimeMs > 1500 && env.simTimeMs < 1550', 'PASS true\n'],
  ['docs/network.md', 'verdict, polls.length', 'PASS 1\n'],
])('the script in %s runs on the built package', async (page, shown, output) => {
  const project = new Project({
    ...FILES,
    'fat.yaml': 'include: common.yaml',
    'script.mjs': `${blocks(page, 'ts').at(-1)}\nconsole.log([${shown}].join(' '));`,
  });
  mkdirSync(project.path('node_modules'));
  symlinkSync(ROOT, project.path('node_modules/wago-sim'), 'junction');
  const script = new Started(process.execPath, ['script.mjs'], project.folder);
  expect([await script.exited, script.output]).toEqual([0, output]);
});

test('the call of the PackML block compiles', async () => {
  const variables = 'machine : PackMLStateMachine; command : INT; request, guardClosed, done, running : BOOL;';
  const project = new Project({
    ...FILES,
    'control.st': `PROGRAM Main VAR ${variables} END_VAR\n${blocks('docs/packml.md', 'iecst')[0]}END_PROGRAM`,
  });
  expect(await project.cli(['validate', './control.st', './library'])).toMatchObject({ status: 0, stderr: '' });
});
