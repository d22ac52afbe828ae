import { describe, expect, it } from 'vitest';
import { Bench } from '../../src/bench/bench.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { benchProject, Project, program, refusalOf, runOnBench } from '../support/project.ts';

/** A state signal that takes the values in turn, one in each tick. */
async function walk(states: readonly (string | number)[], options = '') {
  const steps = states.slice(1).map((state) => `{ set: { state: ${state} } }, { wait: 10ms }`);
  const yaml = `plc: none\nvariables: { state: ${states[0]} }\npackml: { state: state${options} }\nsequence: [${steps}]`;
  const { verdict, checks, episodes } = await new Project({ 'test.yaml': yaml }).run();
  return { run: verdict, ...checks[0]!, episodes };
}

/** The PLC shows the level input as its state, on the node's analog output. */
const onOutput = (steps: string, options = '') =>
  runOnBench(`packml: { state: speed${options} }\nsequence: [{ set: level = 9 }, { wait: 50ms }, ${steps}]`);
const CLEAR = '{ set: level = 1 }, { wait: 50ms }';

describe('the PackML monitor', () => {
  it('passes a legal way, with states by name', async () => {
    const way = [9, 'Clearing', 'Stopped', 'resetting', 'Idle', 'Starting', 'Execute', 'Aborting', 'Aborted'];
    expect(await walk(way)).toMatchObject({ run: 'PASS', actual: '8 legal transitions' });
  });

  it('fails an illegal transition, and goes on from there', async () => {
    expect(await walk([9, 6, 10, 4])).toMatchObject({
      run: 'FAIL',
      atMs: 10,
      actual: 'state went from Aborted (9) to Execute (6)',
      episodeCount: 2,
      episodes: [{ startMs: 10, ticks: 1, extreme: 6 }, { startMs: 30 }],
    });
  });

  it.each([18, -1, 6.5, 0])('fails the value %s', async (value) => {
    expect(await walk([9, 1, value])).toMatchObject({
      run: 'FAIL',
      actual: `state ${value}, which is no PackML state`,
    });
  });

  it('allows 0 until the first state', async () => {
    expect((await walk([0, 9, 1])).run).toBe('PASS');
  });

  it.each([[[0, 0]], [[0, 9]], [[6, 6]]])('proves nothing with no transition: %j', async (states) => {
    expect(await walk(states)).toMatchObject({ run: 'ERROR', verdict: 'NOT RUN' });
  });

  it('fails a skipped acting state on a signal that it sees in every scan', async () => {
    expect((await walk([9, 2])).actual).toBe('state went from Aborted (9) to Stopped (2), skipping Clearing');
  });

  it('accepts and counts acting states that a poll missed', async () => {
    expect(await walk([9, 2, 4, 11, 6, 9, 2], ', polled: true')).toMatchObject({
      run: 'PASS',
      missedStates: 8,
      actual:
        '6 legal transitions; acting states missed between polls: ' +
        'Clearing 2, Resetting 1, Starting 1, Execute 1, Holding 1, Unholding 1, Aborting 1',
    });
  });

  it.each([
    [9, 4],
    [2, 6],
    [8, 2],
    [6, 4],
    [9, 15],
  ])('never accepts a missed wait state: %i to %i', async (from, to) => {
    expect((await walk([from, to], ', polled: true')).run).toBe('FAIL');
  });

  it('takes a signal as polled on a real PLC, and not on the built-in one', () => {
    const scenario = loadScenario(benchProject('packml: { state: speed, link: any }').path('test.yaml'));
    const skipClearing = (plc: 'builtin' | 'external') => {
      const { signals, script } = new Bench(scenario, { plc });
      for (const state of [9, 2]) {
        signals.get('speed').value = state;
        script.packml[0]!.watch();
      }
      return script.close().checks[0];
    };
    expect([skipClearing('builtin'), skipClearing('external')]).toMatchObject([
      { verdict: 'FAIL' },
      { verdict: 'PASS', missedStates: 1 },
    ]);
  });

  it('is ERROR on a forced output, and on a silent PLC', async () => {
    const forced = await onOutput(`${CLEAR}, { force: speed = 2 }, { wait: 50ms }`);
    expect(forced.checks[0]).toMatchObject({ verdict: 'ERROR', reason: expect.stringContaining('is forced') });
    expect((await onOutput(`${CLEAR}, { fault: cable }, { wait: 3s }`)).verdict).toBe('ERROR');
  });

  it('does not blame the PLC for an output that the node cleared', async () => {
    const steps = `${CLEAR}, { fault: kbus }, { wait: 50ms }, { clear_fault: kbus }, { wait: 50ms }`;
    expect((await onOutput(steps)).checks[0]).toMatchObject({
      verdict: 'ERROR',
      reason: 'a bus fault cleared "speed", so its states went unseen; "link: any" overlooks that',
    });
    expect((await onOutput(steps, ', link: any')).verdict).toBe('PASS');
  });

  it('allows a restarted PLC to power up Aborted, and not running', async () => {
    const restartInto = (state: number) =>
      onOutput(`${CLEAR}, { restart: cold }, { set: level = ${state} }, { wait: 50ms }`);
    expect([(await restartInto(9)).verdict, (await restartInto(6)).verdict]).toEqual(['PASS', 'FAIL']);
    const muchLater = await onOutput(`${CLEAR}, { restart: warm }, { wait: 3s }, { set: level = 9 }, { wait: 50ms }`);
    expect(muchLater.verdict).toBe('FAIL');
  });

  it.each([
    [9, 'PASS'],
    [1, 'PASS'],
    [6, 'FAIL'],
  ])('is not misled by a 0 between a restart and the state %i', async (state, verdict) => {
    const steps = `${CLEAR}, { restart: cold }, { set: level = 0 }, { wait: 50ms }, { set: level = ${state} }, { wait: 50ms }`;
    expect((await onOutput(steps)).verdict).toBe(verdict);
  });

  it('joins the monitors of included files', async () => {
    const { checks } = await runOnBench('include: more.yaml\npackml: { state: speed }\nuntil: 1s', {
      'more.yaml': 'packml: { state: plc.Main.other }',
      'control.st': program('', 'other : INT;'),
    });
    expect(checks).toHaveLength(2);
  });

  it.each([
    ['{ state: pump }', '"pump" is digital, so it cannot hold a PackML state'],
    ['{ state: sped }', 'unknown signal "sped"; did you mean "speed"?'],
    ['{ state: speed, command: levl }', 'unknown signal "levl"; did you mean "level"?'],
  ])('refuses %s', async (monitor, message) => {
    expect(await refusalOf(benchProject(`packml: ${monitor}\nuntil: 1s`))).toBe(`test.yaml:12: ${message}`);
  });
});
