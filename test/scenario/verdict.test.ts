// Each test here tries for a PASS that it has not earned.
import { describe, expect, test } from 'vitest';
import { startWagoSim } from '../support/process.ts';
import {
  BENCH,
  benchProject,
  FOLLOWER,
  Project,
  program,
  refusalOf,
  runOnBench,
  verdicts,
} from '../support/project.ts';

const SILENT = 'no master has exchanged process data with rack in the last 2 s';

describe('unknown keys and names are errors', () => {
  test.each([
    ['sequnce: [{ assert: { pump: ON } }]', 'unknown key "sequnce" in a scenario; did you mean "sequence"?'],
    ['sequence: [{ asert: { pump: ON } }]', 'unknown step "asert"; did you mean "assert"?'],
    ['sequence: [{ assert: { pump: OFF, fo: 5s } }]', 'unknown key or signal "fo"; did you mean "for"?'],
    [
      'sequence: [{ assert: { pump: OFF }, for: 5s }]',
      'unknown key "for" in the assert step; expected one of at, only, label, assert',
    ],
    ['sequence: [{ assert: { pumps: OFF } }]', 'unknown signal "pumps"; did you mean "pump"?'],
    ['sequence: [{ assert: { pump: OFF, pump: ON } }]', '"pump" is given twice; the first is on line 12'],
    [
      'invariants: [{ require: { pump: OFF }, wen: { stop: ON } }]',
      'unknown key "wen" in an invariant; did you mean "when"?',
    ],
    [
      'sequence: [{ assert: { pump: ON, within: 1s, since: strat } }, { mark: start }]',
      'unknown mark "strat"; did you mean "start"?',
    ],
  ])('%s', async (yaml, message) => {
    expect(await refusalOf(benchProject(yaml))).toBe(`test.yaml:12: ${message}`);
  });
});

test('a condition on a signal named like an option is not taken for that option', async () => {
  const yaml = (check: string) => `variables: { label: 0 }\nsequence: [{ assert: { pump: OFF, ${check} } }]`;
  expect(await refusalOf(benchProject(yaml('label: ON')))).toBe(
    'test.yaml:13: "label" is both an option and a signal; to check the signal, write conditions: { label: ... }',
  );
  expect((await runOnBench(yaml('label: printed, conditions: { label: ON }'))).verdict).toBe('FAIL');
});

describe('a scenario with nothing to check is refused', () => {
  test.each([
    'sequence: [{ set: start = ON }, { wait: 2s }, { report: PASS }]',
    'setup: [{ assert: { pump: OFF } }]\nsequence: [{ wait: 1s }]',
    'sequence: [{ assert: { pump: OFF }, only: external }]',
    'mode: continuous\nuntil: 1s',
  ])('%s', async (yaml) => {
    expect(await refusalOf(benchProject(yaml))).toMatch(/^test.yaml:1: this scenario has nothing to check/);
  });

  test.each([
    ['{ within: 1s }', 'there is no condition here; write one such as { pump: ON }'],
    ['{ pump: 0..1 }', '"0..1" holds whether "pump" is ON or OFF, so it checks nothing'],
    ['{ pump: }', 'pump must be ON, OFF or a number, not empty'],
  ])('so is the check %s', async (check, message) => {
    expect(await refusalOf(benchProject(`sequence: [{ assert: ${check} }]`))).toBe(`test.yaml:12: ${message}`);
  });

  test('so are invariants that would be watched for no time at all', async () => {
    expect(await refusalOf(benchProject('invariants: [{ require: { pump: OFF } }]'))).toMatch(
      /nothing would end this run/,
    );
  });
});

describe('failures stay', () => {
  test('report: PASS cannot erase one', async () => {
    const result = await runOnBench('sequence: [{ assert: { pump: ON } }, { report: PASS }]');
    expect(result).toMatchObject({ verdict: 'FAIL', reason: '1 of 1 check failed' });
  });

  test('a failed assert is recorded and the sequence goes on', async () => {
    const result = await runOnBench('sequence: [{ assert: { pump: ON } }, { assert: { pump: OFF } }]');
    expect([result.verdict, ...verdicts(result)]).toEqual(['FAIL', 'FAIL', 'PASS']);
  });

  test('a wait_until that times out is FAIL and ends the sequence', async () => {
    const result = await runOnBench(`
      sequence:
        - { wait_until: { pump: ON }, timeout: 1s }
        - assert: { pump: OFF }
        - { at: 5s, assert: { pump: OFF } }`);
    expect([result.verdict, ...verdicts(result)]).toEqual(['FAIL', 'FAIL', 'NOT RUN', 'NOT RUN']);
    expect(result.simTimeMs).toBe(1000);
  });

  test('a check in a loop keeps its failure through later passes', async () => {
    const result = await runOnBench(`
      until: 3s
      sequence: [{ wait: 1s }, { set: start = ON }]
      states:
        watch: { after: 500ms, assert: { valve: ON }, goto: watch }`);
    expect(result.checks).toMatchObject([{ verdict: 'FAIL', atMs: 500, runs: 6 }]);
  });

  test('a failure in setup is ERROR, and nothing after it runs', async () => {
    const result = await runOnBench('setup: [{ assert: { pump: ON } }]\nsequence: [{ assert: { pump: OFF } }]');
    expect([result.verdict, ...verdicts(result)]).toEqual(['ERROR', 'ERROR', 'NOT RUN']);
    expect(result.reason).toBe('test.yaml:12: setup failed at "pump ON": it was not true');
  });
});

describe('what did not run proves nothing', () => {
  const PASSING = '{ assert: { pump: OFF } }';

  test.each([
    ['never reached', `until: 1s\nsequence: [${PASSING}, { wait: 2s }, ${PASSING}]`, 'the run never reached it'],
    [
      'scheduled too late',
      `until: 1s\nsequence: [${PASSING}, { at: 2s, assert: { pump: OFF } }]`,
      'the run never reached it',
    ],
    [
      'still open',
      `until: 1s\nsequence: [${PASSING}, { assert: { pump: OFF, for: 2s } }]`,
      'it was still open when the run ended',
    ],
    [
      'an invariant that never applied',
      `invariants: [{ when: { stop: ON }, require: { pump: OFF } }]\nsequence: [${PASSING}]`,
      'its "when" never came true while it was armed',
    ],
    [
      'an invariant that was never armed',
      `invariants: [{ name: idle, armed: false, require: { pump: OFF } }]\nsequence: [${PASSING}]`,
      'it was never armed',
    ],
    [
      'an invariant within its grace at the end',
      `until: 1s\ninvariants: [{ when: { stop: ON }, require: { pump: ON }, grace: 5s }]\nsequence: [${PASSING}, { set: stop = ON }]`,
      'it was still open when the run ended',
    ],
    [
      'an invariant whose when never outlasted its grace',
      `invariants: [{ when: { stop: ON }, require: { pump: ON }, grace: 5s }]\nsequence: [${PASSING}, { pulse: stop }, { wait: 1s }]`,
      'it never applied for long enough to be tested',
    ],
    [
      'the check of a state that is never left',
      `until: 1s\nsequence: [${PASSING}]\nstates: { idle: { on: { pump: RISING }, assert: { valve: ON } } }`,
      'the run never reached it',
    ],
  ])('%s', async (_, yaml, reason) => {
    const result = await runOnBench(yaml);
    expect(result.verdict).toBe('ERROR');
    expect(result.checks.filter(({ verdict }) => verdict !== 'PASS')).toMatchObject([{ verdict: 'NOT RUN', reason }]);
  });

  test('a run in which no check was decided is ERROR', async () => {
    const result = await runOnBench(`
      states:
        first: { transitions: [{ on: { stop: ON }, assert: { pump: ON } }, { after: 1s }] }`);
    expect(result).toMatchObject({
      verdict: 'ERROR',
      reason: 'no check was decided',
      checks: [{ verdict: 'SKIPPED' }],
    });
  });

  test('a run that had already failed stays FAIL', async () => {
    const result = await runOnBench(
      `until: 1s\nsequence: [{ assert: { pump: ON } }, { at: 2s, assert: { pump: OFF } }]`,
    );
    expect([result.verdict, ...verdicts(result)]).toEqual(['FAIL', 'FAIL', 'NOT RUN']);
  });

  test('a scheduled action that the run does not reach is ERROR', async () => {
    const result = await runOnBench(`until: 1s\nsequence: [${PASSING}, { at: 2s, set: start = ON }]`);
    expect(result).toMatchObject({
      verdict: 'ERROR',
      reason: 'test.yaml:13: the run ended before the step "at: 2s, set: start = ON"',
    });
  });

  test('an invariant that the last step sets off still gets its verdict', async () => {
    const result = await runOnBench(`
      invariants: [{ when: { stop: ON }, require: { valve: OFF }, grace: 200ms }]
      sequence: [{ pulse: stop }, { wait: 1s }, { set: start = ON }, { wait: 1s }, { set: stop = ON }]`);
    expect(result).toMatchObject({ verdict: 'FAIL', checks: [{ atMs: 2200 }] });
  });

  test('states that never end are ERROR', async () => {
    const result = await runOnBench(
      'timing: { tick: 1s }\nstates: { a: { entry: [{ assert: { pump: OFF } }], on: { pump: ON } } }',
    );
    expect(result.verdict).toBe('ERROR');
    expect(result.reason).toBe('the states had not ended after 10 min, and were in "a"; add a "timeout" or "until"');
  });
});

describe('a dead PLC proves nothing', () => {
  test('an output that is OFF for want of any PLC', async () => {
    const yaml = `${BENCH.replace('plc:\n  program: control.st', 'plc: none')}sequence: [{ assert: { pump: OFF } }]`;
    const result = await new Project({ 'test.yaml': yaml }).run();
    expect(result).toMatchObject({
      verdict: 'ERROR',
      checks: [{ verdict: 'ERROR', reason: expect.stringContaining(SILENT) }],
    });
  });

  test.each(['invariants: [{ require: { pump: OFF } }]', 'rate_limits: [{ alias: pump, max_per_hour: 1 }]'])(
    'a run too short for the link to time out, with no PLC: %s',
    async (yaml) => {
      const result = await benchProject(`until: 1s\n${yaml}`).run({ plc: 'none' });
      expect(result).toMatchObject({ verdict: 'ERROR', checks: [{ verdict: 'NOT RUN' }] });
    },
  );

  test.each(['cable', 'kbus', 'illegal_address'])('a check that outlasts the link, after a %s fault', async (fault) => {
    const result = await runOnBench(`sequence: [{ fault: ${fault} }, { assert: { pump: OFF, for: 3s } }]`);
    expect(result.checks).toMatchObject([{ verdict: 'ERROR', atMs: 2010 }]);
  });

  test('a link that dies and comes back while a check holds', async () => {
    const result = await runOnBench(`
      sequence:
        - assert: { pump: OFF, for: 10s }
        - { at: 1s, fault: cable }
        - { at: 5s, clear_fault: cable }`);
    expect(result.verdict).toBe('ERROR');
  });

  test.each([
    'invariants: [{ require: { pump: OFF } }]',
    'invariants: [{ when: { pump: OFF }, require: { level: 0 } }]',
    'rate_limits: [{ alias: pump, max_per_hour: 6 }]',
    'states: { a: { after: 4s, on: { pump: OFF }, timeout: 5s } }',
  ])('%s', async (yaml) => {
    const result = await runOnBench(`${yaml}\nsequence: [{ wait: 1s }, { fault: cable }, { wait: 4s }]`);
    expect(result.checks).toMatchObject([{ verdict: 'ERROR', reason: expect.stringContaining(SILENT) }]);
  });

  test("the bench's own requests do not stand in for the PLC's", async () => {
    const result = await runOnBench(`
      sequence:
        - fault: cable
        - wait: 3s
        - probe: { register: 0 }
        - force: valve = ON
        - assert: { pump: OFF }`);
    expect(verdicts(result)).toEqual(['PASS', 'ERROR']);
  });

  test('link: any checks regardless, and the report says that the watchdog changed the output', async () => {
    const yaml = BENCH.replace('name: rack,', 'name: rack, watchdog: { type: alternative, time: 3s },');
    const steps =
      '[{ set: start = ON }, { wait: 2s }, { fault: cable }, { assert: { pump: OFF, from: ON, within: 4s, link: any } }]';
    const result = await new Project({ 'test.yaml': `${yaml}sequence: ${steps}`, 'control.st': FOLLOWER }).run();
    expect(result).toMatchObject({ verdict: 'PASS', checks: [{ reactionMs: 3010, changedBy: { pump: 'watchdog' } }] });
  });

  test('a link that comes back in time is a live one', async () => {
    const result = await runOnBench(`
      sequence:
        - fault: cable
        - set: start = ON
        - wait: 5s
        - clear_fault: cable
        - assert: { pump: ON, within: 2s }`);
    expect(result).toMatchObject({ verdict: 'PASS', checks: [{ changedBy: { pump: 'PLC' } }] });
  });
});

describe('a transition to a report step', () => {
  const TRAPS = [
    'a: { transitions: [{ on: { valve: ON, stop: OFF }, after: 1s, do: [{ report: FAIL }] }, { after: 4s }] }',
    'a: { on: { valve: ON, stop: OFF }, goto: b }, b: { entry: [{ report: FAIL }] }',
  ];
  const run = (states: string, steps: string) =>
    runOnBench(`states: { ${states} }\nsequence: [${steps}, { wait: 5s }, { assert: { level: 0 } }]`);

  test.each(TRAPS)('is not avoided by a silent PLC or a force: %s', async (states) => {
    const { checks } = await run(states, '{ fault: cable }, { set: start = ON }');
    expect(checks[1]).toMatchObject({ verdict: 'ERROR', atMs: 2010, reason: expect.stringContaining(SILENT) });
    expect(verdicts(await run(states, '{ force: valve = OFF }, { set: start = ON }'))).toEqual(['PASS', 'ERROR']);
  });

  test.each(['{ set: start = OFF }', '{ fault: cable }, { set: stop = ON }'])('is avoided by %s', async (steps) => {
    expect((await run(TRAPS[0]!, steps)).verdict).toBe('PASS');
  });
});

test('a check right after a restart sees what the PLC has kept, not what it had', async () => {
  const files = {
    'control.st': program('IF start THEN lost := 5; kept := 5; END_IF;', 'lost : INT; END_VAR VAR RETAIN kept : INT;'),
  };
  const steps =
    '{ pulse: start }, { wait: 1s }, { restart: warm }, { assert: { plc.Main.lost: 5 } }, { assert: { plc.Main.kept: 5 } }';
  expect(verdicts(await runOnBench(`sequence: [${steps}]`, files))).toEqual(['FAIL', 'PASS']);
});

describe('a forced output proves nothing', () => {
  test.each([
    ['by its alias', 'pump = ON', '{ pump: ON }'],
    ['by its code', 'DO0.0 = ON', '{ pump: ON }'],
    ['even with link: any', 'pump = ON', '{ pump: ON, link: any }'],
    ['even to the value that it had', 'pump = OFF', '{ pump: OFF, within: 1s }'],
  ])('forced %s', async (_, force, check) => {
    const result = await runOnBench(`sequence: [{ force: ${force} }, { wait: 100ms }, { assert: ${check} }]`);
    expect(result.checks).toMatchObject([
      { verdict: 'ERROR', reason: '"pump" is forced, so its value says nothing of the PLC' },
    ]);
  });

  test('a release gives back at once what the PLC commands', async () => {
    const result = await runOnBench(`
      sequence:
        - force: { pump: ON, valve: ON }
        - set: start = ON
        - wait: 100ms
        - release: [pump, valve]
        - assert: { pump: ON }
        - assert: { valve: ON }`);
    expect(verdicts(result)).toEqual(['FAIL', 'PASS']);
    expect(result.events).toContainEqual(
      expect.objectContaining({ type: 'output', signal: 'pump', value: 1, by: 'force' }),
    );
  });

  test.each([
    [
      'sequence: [{ set: pump = ON }]',
      `the scenario's steps cannot drive "pump": it is an output, which only the PLC sets`,
    ],
    ['sequence: [{ probe: { bit: 0, write: 1 } }]', 'a probe cannot write outputs; force them instead'],
  ])('nothing else may set one: %s', async (yaml, message) => {
    expect(await refusalOf(benchProject(yaml))).toBe(`test.yaml:12: ${message}`);
  });

  test('nor may a plugin, through a handle for reading', async () => {
    const files = {
      'plant.ts': 'export default (plant) => { const pump = plant.read("pump"); return () => { pump.value = 1; }; };',
    };
    const result = await runOnBench('plugins: [plant.ts]\nsequence: [{ assert: { pump: ON } }]', files);
    expect(result.reason).toBe(
      'plant.ts:1: the plugin failed: "pump" is only read here; take a signal with plant.drive() to set it',
    );
  });
});

describe('timing', () => {
  test('a within check that was true from its start is "already true", with no reaction time', async () => {
    const [check] = (await runOnBench('sequence: [{ assert: { pump: OFF, within: 1s } }]')).checks;
    expect(check).toMatchObject({ verdict: 'PASS', alreadyTrue: true });
    expect(check).not.toHaveProperty('reactionMs');
  });

  test.each([
    ['{ pump: OFF, from: ON, within: 1s }', 'it did not start from pump ON'],
    ['{ speed: "< 10", from: "< 20", within: 1s }', 'it was already true'],
    ['{ pump: FALLING, within: 1s }', 'it did not come true within 1 s'],
    ['{ pump: OFF, not_before: 1s, within: 2s }', 'it came true after 0 ms, before 1 s'],
  ])('%s does not pass on a pump that never ran', async (check, reason) => {
    expect((await runOnBench(`sequence: [{ assert: ${check} }]`)).checks).toMatchObject([{ verdict: 'FAIL', reason }]);
  });

  test.each([
    ['within: 1010ms', 'PASS'],
    ['within: 1009ms', 'FAIL'],
    ['within: 1s', 'FAIL'],
    ['within: 2s, not_before: 1010ms', 'PASS'],
    ['within: 2s, not_before: 1011ms', 'FAIL'],
  ])('a reaction of 1010 ms with %s is %s', async (limits, verdict) => {
    expect((await runOnBench(`sequence: [{ set: start = ON }, { assert: { pump: ON, ${limits} } }]`)).verdict).toBe(
      verdict,
    );
  });

  test.each([
    ['1010ms', 'PASS'],
    ['1s', 'FAIL'],
  ])("an invariant's grace of %s is as strict as within: %s", async (grace, verdict) => {
    const result = await runOnBench(`
      invariants: [{ when: { start: ON }, require: { pump: ON }, grace: ${grace} }]
      sequence: [{ set: start = ON }, { wait: 3s }]`);
    expect(result.verdict).toBe(verdict);
  });

  test('a grace does not forgive a later blip', async () => {
    const files = { 'control.st': program('delay(IN := stop, PT := T#5s); pump := delay.ET = T#2s;') };
    const yaml =
      'invariants: [{ when: { stop: ON }, require: { pump: OFF }, grace: 200ms }]\nsequence: [{ set: stop = ON }, { wait: 3s }]';
    expect(await runOnBench(yaml, files)).toMatchObject({
      verdict: 'FAIL',
      episodes: [{ startMs: 2010, endMs: 2020, ticks: 1 }],
    });
  });

  test('a check timed from a mark sees what happened before the sequence reached it', async () => {
    const result = await runOnBench(`
      sequence:
        - set: start = ON
        - mark: go
        - wait: 5s
        - assert: { pump: ON, within: 500ms, since: go }
        - assert: { valve: ON, not_before: 100ms, within: 9s, since: go }
        - assert: { pump: OFF, for: 2s, since: go }
        - assert: { pump: ON, from: OFF, within: 2s, since: go }`);
    expect(result.checks.map(({ verdict, atMs }) => [verdict, atMs])).toEqual([
      ['FAIL', 500],
      ['FAIL', 10],
      ['FAIL', 1010],
      ['PASS', 1010],
    ]);
  });

  test('a mark that is not set yet is ERROR', async () => {
    const result = await runOnBench('sequence: [{ assert: { pump: OFF, within: 1s, since: go } }, { mark: go }]');
    expect(result.checks).toMatchObject([{ verdict: 'ERROR', reason: 'the mark "go" was not set yet' }]);
  });

  test('one edge does not satisfy two checks', async () => {
    const edge = '{ assert: { valve: RISING, within: 1s } }';
    expect(verdicts(await runOnBench(`sequence: [{ set: start = ON }, ${edge}, ${edge}]`))).toEqual(['PASS', 'FAIL']);
  });

  test('several conditions must hold together, not in turn', async () => {
    const files = { 'control.st': program('pump := NOT pump; valve := NOT pump;') };
    expect((await runOnBench('sequence: [{ assert: { pump: ON, valve: ON, within: 1s } }]', files)).verdict).toBe(
      'FAIL',
    );
  });
});

describe('a run that breaks is ERROR, whatever had passed', () => {
  const THEN_WAIT = 'sequence: [{ assert: { pump: OFF } }, { set: start = ON }, { wait: 2s }]';
  const plugin = (step: string) => ({
    'plant.ts': `export default (plant) => {\n  const level = plant.drive('level');\n  return ${step};\n};`,
  });

  test('aborted', async () => {
    const stop = new AbortController();
    const yaml = 'invariants: [{ require: { pump: OFF } }]\nsequence: [{ assert: { pump: OFF } }, { wait: 100d }]';
    const result = await runOnBench(yaml, {}, { signal: stop.signal, onProgress: () => stop.abort() });
    expect(result).toMatchObject({ verdict: 'ERROR', reason: 'the run was aborted' });
    expect(verdicts(result)).toEqual(['NOT RUN', 'PASS']);
  });

  test('a PLC fault', async () => {
    const result = await runOnBench(THEN_WAIT, { 'control.st': program('IF start THEN speed := 1 / level; END_IF;') });
    expect(result).toMatchObject({
      verdict: 'ERROR',
      reason: expect.stringMatching(/^control.st:7:\d+: PLC fault: .*zero/),
    });
  });

  test.each([
    ['(dt, time) => { if (time > 1) throw new Error("burst"); }', 'plant.ts:3: the plugin failed: burst'],
    [
      '(dt, time) => { level.value = time > 1 ? 0 / 0 : 0; }',
      'plant.ts:3: the plugin failed: "level" was set to NaN, which is not a number',
    ],
    ['() => { level.value = "5"; }', `plant.ts:3: the plugin failed: "level" was set to '5', which is not a number`],
    [
      'async () => { throw new Error("lost"); }',
      'plant.ts: the plugin failed: it must not be async, because a tick does not wait',
    ],
  ])('the plugin %s', async (step, reason) => {
    expect(await runOnBench(`plugins: [plant.ts]\n${THEN_WAIT}`, plugin(step))).toMatchObject({
      verdict: 'ERROR',
      reason,
    });
  });

  test.each(['process.exit(0)', 'setTimeout(() => { throw new Error("late"); })'])(
    'a plugin that calls %s',
    async (call) => {
      const project = benchProject('plugins: [plant.js]\nsequence: [{ assert: { pump: OFF, for: 1d } }]', {
        'plant.js': `module.exports = () => (dt, time) => { if (time === 1) ${call}; };`,
      });
      expect(await startWagoSim(['run', 'test.yaml'], project.folder).exited).toBe(3);
    },
  );

  test('a PLC variable that is not a number', async () => {
    const files = { 'control.st': program('IF start THEN x := SQRT(x - 1.0); END_IF;', 'x : REAL;') };
    const result = await runOnBench(
      'sequence: [{ set: start = ON }, { assert: { plc.Main.x: "!= 7", for: 1s } }]',
      files,
    );
    expect(result).toMatchObject({ verdict: 'ERROR', reason: '"plc.Main.x" is NaN, which is not a number' });
  });
});
