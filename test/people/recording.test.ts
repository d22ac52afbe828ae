import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Hand, LiveBench, type LiveOptions } from '../../src/bench/live/index.ts';
import { HandRecorder } from '../../src/bench/people/recorder.ts';
import { FunctionCode, Transaction } from '../../src/io/transaction.ts';
import { eventually } from '../support/modbus-wire.ts';
import { benchProject, Project, program } from '../support/project.ts';
import { NODE, serveProject } from '../web/support.ts';

const GOOD = 'delay(IN := start AND NOT stop, PT := T#1s); pump := delay.Q; valve := start; speed := level;';

/** A live bench that the test ticks itself, so that minutes at the bench take no time. */
function session(project: Project, options: LiveOptions = { scenario: project.path('test.yaml') }) {
  const live = new LiveBench(options);
  onTestFinished(() => live.close());
  const recorder = new HandRecorder(live, new AbortController().signal);
  const pass = (ms: number, eachTick = () => {}) => {
    for (let done = 0; done < ms; done += 10) {
      eachTick();
      live.bench.tick.begin();
      live.bench.tick.finish();
    }
  };
  const act: Hand['act'] = (name, action) => live.panel.hand.act(name, action);
  const save = async () => {
    if (recorder.view.state === 'recording') await recorder.stop();
    writeFileSync(project.path('recording.yaml'), recorder.scenario);
  };
  const replay = (body?: string) => {
    if (body) writeFileSync(project.path('control.st'), program(body, 'spare AT %QX0.7 : BOOL;'));
    return project.run({}, 'recording.yaml');
  };
  return { live, recorder, pass, act, save, replay };
}

const onBench = (yaml = '', files = {}) => benchProject(yaml, { 'control.st': program(GOOD), ...files });

describe('a recording', () => {
  async function recordPumpStart() {
    const project = onBench();
    const bench = session(project);
    const { recorder, pass, act } = bench;
    recorder.start();
    pass(1000);
    act('start', { action: 'toggle' });
    pass(3000);
    act('level', { action: 'ramp', to: 2000, duration: '3s' });
    pass(5000);
    act('stop', { action: 'pulse', duration: 500 });
    pass(3000);
    await bench.save();
    return { ...bench, project };
  }

  it('reads like a scenario, and passes on the program that it was made with', async () => {
    const { project, recorder, replay } = await recordPumpStart();
    expect(recorder.view).toMatchObject({ actions: 3, notes: ['its replay on the built-in PLC passes'] });
    expect(project.read('recording.yaml')).toContain('\n  - { at: 990ms, set: { start: ON } }\n');
    const { verdict, checks } = await replay();
    expect(verdict).toBe('PASS');
    expect(checks.find(({ label }) => label === 'pump goes ON after start = ON')!.reactionMs).toBe(1010);
  });

  it.each([
    ['is late', GOOD.replace('T#1s', 'T#1200ms')],
    ['is early', GOOD.replace('T#1s', 'T#800ms')],
    ['ignores the stop button', GOOD.replace(' AND NOT stop', '')],
    ['never opens the valve', GOOD.replace('valve := start', 'valve := FALSE')],
    ['never closes the valve', GOOD.replace('valve := start', 'valve := TRUE')],
    ['drops the valve for one scan', `${GOOD} IF delay.ET = T#500ms THEN valve := FALSE; END_IF;`],
    ['scales wrongly', GOOD.replace(':= level', ':= level - level / 20')],
    ['jumps where it should follow', `${GOOD} IF level > 0 THEN speed := 2000; END_IF;`],
    ['sets an output that has no name', `${GOOD} spare := pump;`],
  ])('fails on a program that %s', async (_, broken) => {
    expect((await (await recordPumpStart()).replay(broken)).verdict).toBe('FAIL');
  });

  it('replays whatever a hand does, with a plant in the loop', async () => {
    const tank = `export default (plant) => {
      const pump = plant.read('pump'), level = plant.drive('level');
      return (dt) => { level.value = Math.max(0, level.value + (pump.value ? 90 : -40) * dt); };
    };`;
    const project = onBench('', { 'plant/tank.js': tank });
    const { live, recorder, pass, act } = session(project, {
      scenario: project.path('test.yaml'),
      env: project.path('plant/tank.js'),
    });
    const hand = () => live.panel.hand;
    const deeds = [
      () => act('start', { action: 'toggle' }),
      () => act('stop', { action: 'pulse', duration: 300 }),
      () => act('start', { action: 'pulse', duration: 20 }),
      () => act('level', { action: 'force', value: 700 }),
      () => act('valve', { action: 'force', value: 'ON' }),
      () => hand().releaseAll(),
      () => hand().fault({ type: 'drift', signal: 'level', rate: 5, per: '1s' }),
      () => hand().fault({ type: 'cable', for: '3s' }),
      () => hand().clearFault({ id: live.bench.faults.active[0]?.id ?? 99 }),
      () => hand().command({ type: 'restartPlc', kind: 'cold' }),
    ];
    const steps = fc.array(fc.tuple(fc.nat(deeds.length - 1), fc.constantFrom(0, 10, 150, 400, 1500)), {
      minLength: 8,
    });
    const replays = fc.property(steps, async (list) => {
      recorder.start();
      pass(500);
      for (const [deed, pause] of list) {
        deeds[deed]!();
        pass(pause);
      }
      await recorder.stop();
      expect(recorder.view.notes, recorder.scenario).toEqual(['its replay on the built-in PLC passes']);
    });
    await fc.assert(replays, { seed: 5, numRuns: 15 });
  });

  it('starts the PLC cold, with the inputs that were set before in place at its first scan', async () => {
    const firstScan = 'IF NOT seen THEN pump := start AND stop; END_IF; seen := TRUE;';
    const project = benchProject('variables: { demand: 0 }', {
      'control.st': program(`${firstScan} valve := spare;`, 'seen : BOOL; spare AT %IX0.5 : BOOL;'),
    });
    const { live, recorder, pass, act, save, replay } = session(project);
    pass(100);
    for (const name of ['start', 'stop', 'DI0.5', 'demand']) act(name, { action: 'set', value: 1 });
    live.configuration().setNames({ 'DO0.4': 'horn' });
    recorder.start();
    pass(1000);
    await save();
    expect(await replay()).toMatchObject({ verdict: 'PASS', signals: { pump: 1, valve: 1, demand: 1 } });
    expect(project.read('recording.yaml')).toContain('horn: OFF');
  });

  it('of a real PLC names no program, and passes on that program built in', async () => {
    const project = new Project({ 'node.yaml': NODE, 'control.st': program('valve := start;') });
    const { live, recorder, pass, act, save } = session(project, { nodes: [project.path('node.yaml')] });
    const poll = () => {
      const request = new Transaction('network', {
        functionCode: FunctionCode.WriteSingleCoil,
        writeAddress: 1,
        writeCount: 1,
      });
      request.written[0] = live.panel.readings()['DI0.0']![1]!;
      live.bench.rack.nodes[0]!.door.serve(request);
    };
    recorder.start();
    pass(1000);
    await recorder.stop();
    expect(() => recorder.scenario).toThrow('nothing to check: it is too short, or no PLC was polling');
    recorder.start();
    pass(1000, poll);
    act('start', { action: 'toggle' });
    pass(1000, poll);
    await save();
    expect(project.read('recording.yaml')).toContain('node: node.yaml\nplc: external\n');
    const result = await project.run({ program: [project.path('control.st')] }, 'recording.yaml');
    expect([result.verdict, result.signals.pump, result.checks.length]).toEqual(['PASS', undefined, 4]);
  });

  it('says what it cannot replay', async () => {
    const { live, recorder, pass, act } = session(onBench());
    recorder.start();
    expect(() => recorder.start()).toThrow('a recording is under way');
    expect(() => recorder.scenario).toThrow('stop the recording first');
    pass(500);
    act('pump', { action: 'toggle' });
    live.panel.hand.write(undefined, { address: 0, bits: true }, 1);
    expect(recorder.view.notes).toEqual([
      'pump is not checked after it was written by hand',
      'it ended at a write to a Modbus address, which no step can repeat',
    ]);

    recorder.start();
    pass(500);
    live.bench.signals.get('start').value = 1;
    pass(500);
    await recorder.stop();
    expect(recorder.view.notes).toEqual([
      expect.stringMatching(/^its replay on the built-in PLC is FAIL: valve goes ON/),
    ]);

    recorder.start();
    live
      .configuration()
      .setModules([{ article: 'DI_16' }, { article: 'DO_8' }, { article: 'AI_2' }, { article: 'AO_2' }]);
    expect(recorder.view).toMatchObject({ state: 'stopped', notes: [expect.stringContaining('took over')] });
  });
});

it('is made in the browser, and downloads', async () => {
  const project = onBench();
  const { admin } = await serveProject(project, ['--scenario', './test.yaml']);
  expect(await admin.refusal('GET /api/recording/scenario')).toBe('409 nothing has been recorded');
  await admin.call('POST /api/recording/start');
  await eventually(async () => (await admin.call('GET /api/values')).timeMs).toBeGreaterThan(50);
  await admin.call('POST /api/channels/di/0/0', { action: 'toggle' });
  await eventually(() => admin.call('GET /api/recording')).toEqual({
    state: 'recording',
    actions: 1,
    checks: 1,
    notes: [],
  });
  await admin.call('POST /api/recording/stop');
  writeFileSync(project.path('recording.yaml'), await admin.call('GET /api/recording/scenario'));
  expect((await project.run({}, 'recording.yaml')).verdict).toBe('PASS');
  writeFileSync(project.path('control.st'), program('valve := stop;'));
  expect((await project.run({}, 'recording.yaml')).verdict).toBe('FAIL');
});
