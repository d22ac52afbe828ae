import { describe, expect, test } from 'vitest';
import { runScenario, type SweepOptions, sweep } from '../../src/index.ts';
import { benchProject, type Project, program, refusalOf } from '../support/project.ts';

/** A tank fills by 100 a second while the pump runs. It stops at 400, or at the switch `stop`, at 500. */
const TANK = `
plant:
  tank: { type: integrator, input: 100 * pump, output: level }
  switch: { type: expression, input: level >= 500, output: stop }
`;
const OVERFLOW = 'invariants:\n  - { name: no overflow, require: { level: "< 600" } }\n';
const FILLS = 'sequence: [{ set: start = ON }, { wait: 8s }, { assert: { level: 400..410 } }]';

const tank = (yaml: string, body = 'pump := start AND level < 400;') =>
  benchProject(TANK + yaml, { 'control.st': program(body) });

async function tableOf(project: Project, options: SweepOptions = {}): Promise<string[]> {
  const { cells } = await sweep(project.path('test.yaml'), { atMs: [2000], ...options });
  return cells.map(({ target, fault, outcome }) => `${target} ${fault}: ${outcome}`);
}

const reasonOf = async (project: Project, target: string, fault: string) => {
  const { cells } = await sweep(project.path('test.yaml'), { atMs: [2000], only: [target] });
  const { outcome, reason } = cells.find((cell) => cell.fault === fault)!;
  return `${outcome}: ${reason}`;
};

test('a program that trusts one transmitter fails with it, and a second switch saves it', async () => {
  const failed = async (body?: string) =>
    (await tableOf(tank(OVERFLOW + FILLS, body))).filter((cell) => !cell.endsWith('survived'));
  expect(await failed()).toEqual(['level frozen: failed', 'level open wire: failed', 'link cable: failed']);
  expect(await failed('pump := start AND level < 400 AND NOT stop;')).toEqual(['link cable: failed']);
});

test('the table has each fault at each moment, in the terminal, JSON and HTML', async () => {
  const project = tank(OVERFLOW + FILLS);
  const { status, stdout } = await project.cli(['sweep', './test.yaml', '--only', 'level', '--out', './out']);
  expect(stdout).toContain(
    [
      'Target  Fault       2 s   4 s   6 s',
      'level   frozen      FAIL  FAIL  ok',
      'level   open wire   FAIL  FAIL  FAIL',
      'level   full scale  ok    ok    ok',
    ].join('\n'),
  );
  expect(stdout).toContain('Sweep of test: FAIL  4 of 9 faults survived, 5 failed\n');
  expect(status).toBe(1);
  expect(JSON.parse(project.read('out/sweep.json'))).toMatchObject({ survived: 4, momentsMs: [2000, 4000, 6000] });
  expect(project.read('out/report.html').match(/>FAIL<small>no overflow</g)).toHaveLength(5);
});

test.each([
  ['its own length', FILLS],
  [
    'a sequence that gives up',
    'sequence: [{ set: start = ON }, { wait_until: { level: ">= 400", pump: OFF, timeout: 5s } }, { wait: 4s }]',
  ],
])('a failure that is written out fails at the same moment, after %s', async (_, sequence) => {
  const project = tank(OVERFLOW + sequence);
  const options = { moments: 2, seed: 3, program: [project.path('control.st')], only: ['level', 'link'] };
  const { cells } = await sweep(project.path('test.yaml'), { ...options, writeFailing: project.path('found/here') });
  const failures = cells.filter(({ outcome }) => outcome === 'failed');
  expect(failures.length).toBeGreaterThanOrEqual(3);
  for (const { scenario, invariant, failedAtMs } of failures) {
    const { checks, seed } = await runScenario(scenario!);
    expect(checks.find(({ label }) => label === invariant)).toMatchObject({ verdict: 'FAIL', atMs: failedAtMs });
    expect(seed).toBe(3);
  }
  expect(cells.filter(({ scenario }) => scenario)).toEqual(failures);
});

describe('a fault is not survived', () => {
  const STOPS = '  - { name: it stops, when: { level: ">= 400" }, require: { pump: OFF }, grace: 50ms }\n';

  test('if no invariant applied after it', async () => {
    const early = 'invariants: [{ name: early, when: { level: "< 50" }, require: { stop: OFF } }]\n';
    const project = tank(early + FILLS);
    expect(new Set((await tableOf(project)).map((cell) => cell.split(': ')[1]))).toEqual(new Set(['undecided']));
    expect((await project.cli(['sweep', './test.yaml', '--at', '2s', '--out', './out'])).status).toBe(3);
  });

  test('if only some did', async () => {
    expect(await reasonOf(tank(OVERFLOW + STOPS + FILLS), 'start', 'stuck off')).toMatch(
      /^partial: "it stops" was not judged after the fault/,
    );
  });

  test('if the outputs of a silent PLC are all that is checked', async () => {
    const project = tank(`invariants: [{ name: shut, require: { valve: OFF } }]\n${FILLS}`);
    expect(await reasonOf(project, 'link', 'cable')).toMatch(/^undecided: .*"valve" proves nothing/);
  });

  test('if the sequence gave up, or cleared it', async () => {
    const then = (steps: string) => tank(`${OVERFLOW}sequence: [{ set: start = ON }, ${steps}]`);
    const givesUp = then('{ wait_until: { level: ">= 400", timeout: 5s } }, { assert: { stop: OFF } }');
    expect(await reasonOf(givesUp, 'start', 'stuck off')).toBe('partial: the sequence did not get to its end');
    const clears = then('{ wait: 3s }, { clear_fault: stuck }, { wait: 5s }');
    expect(await reasonOf(clears, 'level', 'frozen')).toBe('partial: at 3 s, the scenario ended the fault');
    expect(await reasonOf(clears, 'level', 'full scale')).toMatch(/^partial/);
    expect(await reasonOf(clears, 'link', 'kbus')).toMatch(/^survived/);
  });

  test('if the PLC faults', async () => {
    const project = tank(OVERFLOW + FILLS, 'pump := start AND level < 400; speed := 1 / (level - 32767);');
    expect(await reasonOf(project, 'level', 'full scale')).toMatch(/^failed: .*PLC fault/);
  });
});

test('merged shards are the whole sweep', async () => {
  const project = tank(OVERFLOW + FILLS);
  const args = ['sweep', './test.yaml', '--moments', '1'];
  await project.cli([...args, '--out', './whole']);
  for (const index of [1, 2]) await project.cli([...args, '--shard', `${index}/2`, '--out', `./s/${index}`]);
  const { status, stdout } = await project.cli(['merge', './s', '--out', './merged', '--json']);
  expect([status, stdout]).toEqual([1, project.read('whole/sweep.json')]);
});

test.each([
  [FILLS, [], 'test.yaml:1: sweep judges each fault by the invariants, and this scenario has none'],
  [
    `${OVERFLOW}sequence: [{ assert: { pump: ON } }]`,
    [],
    'test.yaml: the scenario must pass without a fault, but it is FAIL: 1 of 2 checks failed',
  ],
  [OVERFLOW + FILLS, ['--only', 'levl'], '--only "levl" is no input; did you mean "level"?'],
  [
    `${OVERFLOW}setup: [{ wait: 1s }]\n${FILLS}`,
    ['--at', '500ms'],
    '--at 500 ms is not in the run, which is from 1 s, when its setup is over, to 9 s',
  ],
])('sweep refuses %#', async (yaml, flags, message) => {
  expect(await refusalOf(tank(yaml), ['sweep', './test.yaml', '--out', './out', ...flags])).toBe(message);
});

describe('a fault that was not fully tested is not ok', () => {
  const IDLE = 'invariants: [{ name: idle, require: { level: 0 } }]\n';

  test.each([
    [
      'a force from before it',
      '{ force: DI0.1 = OFF }, { wait: 4s }',
      'at 2 s, the scenario hid the fault by forcing stop',
    ],
    [
      'an earlier fault of the sensor',
      '{ fault: { type: open_wire, signal: stop } }, { wait: 4s }',
      'at 2 s, the scenario had another fault on stop',
    ],
    [
      'a wait that gives up before the last steps',
      '{ wait: 3s }, { wait_until: { valve: OFF }, timeout: 1s }, { set: start = ON }, { wait: 1s }',
      'the sequence did not get to its end',
    ],
  ])('%s', async (_, steps, reason) => {
    const project = benchProject(`${IDLE}sequence: [${steps}]`, { 'control.st': program('valve := stop;') });
    expect(await reasonOf(project, 'stop', 'stuck on')).toBe(`partial: ${reason}`);
  });

  test("the scenario's own short fault in its place", async () => {
    const project = benchProject(
      `${IDLE}sequence: [{ wait: 3s }, { fault: { type: cable, for: 10ms } }, { wait: 1s }]`,
    );
    expect(await reasonOf(project, 'link', 'cable')).toBe('partial: at 3 s, the scenario ended the fault');
  });

  test('a link fault too near the end for the link to time out', async () => {
    const project = (link: string) =>
      benchProject(`until: 3s\ninvariants: [{ name: idle, require: { pump: OFF }, link: ${link} }]`);
    expect(await reasonOf(project('live'), 'link', 'cable')).toBe(
      'partial: "idle" reads an output of rack, which proves nothing without "link: any"',
    );
    expect(await reasonOf(project('any'), 'link', 'cable')).toBe('survived: undefined');
  });

  test('a PackML monitor that saw transitions only before it', async () => {
    const steps = '{ set: state = 1 }, { wait: 1s }, { set: state = 2 }, { wait: 2s }';
    const project = benchProject(`${IDLE}variables: { state: 9 }\npackml: { state: state }\nsequence: [${steps}]`);
    expect(await reasonOf(project, 'stop', 'frozen')).toMatch(/^partial: "state follows .* was not judged after/);
  });
});
