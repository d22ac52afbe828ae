import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { eventually } from '../support/modbus-wire.ts';
import { type Files, program } from '../support/project.ts';
import { liveProject, type Master, refusal, startLive } from './support.ts';

const BUILT_IN = 'node: node.yaml\nplc: { program: control.st }\n';
const project = (files: Files) => liveProject({ 'control.st': program('pump := start OR stop;'), ...files });
/** It goes on only once something else than the scenario has switched the pump on. */
const AWAITS_HELP = `${BUILT_IN}sequence:\n  - set: start = OFF\n  - wait_until: { pump: ON, timeout: 1min }`;

const interventionsIn = (folder: string | undefined): string[] =>
  JSON.parse(readFileSync(join(folder!, 'recording.json'), 'utf8')).interventions.map(
    ({ action, detail }: Record<string, string>) => `${action}: ${detail}`,
  );

async function pollUntil<Result>(plc: Master, ended: Promise<Result>): Promise<Result> {
  let over = false;
  void ended.then(() => {
    over = true;
  });
  while (!over) await plc.bit(0);
  return ended;
}

describe('a scenario on a live bench', () => {
  test('is listed, runs, shows its progress and leaves its result files', async () => {
    const bench = await startLive(
      project({
        'tests/a.yaml': `name: follows\ndescription: It follows\ninclude: ../plant.yaml\nsequence:
  - assert: { pump: OFF, label: rests }
  - set: start = ON
  - assert: { pump: ON, within: 100ms }`,
        'tests/cases.yaml': 'include: ../plant.yaml\nmatrix: { seed: [1, 2] }\nsequence: [{ assert: { pump: ON } }]',
        'tests/broken.yaml': 'sequence: [',
        'plant.yaml': BUILT_IN,
      }),
    );
    const { scenarios } = bench.live;
    // The event loop, and so a master, gets a turn before the list is done.
    const listing = scenarios.list();
    expect(await Promise.race([listing, setImmediate('a turn')])).toBe('a turn');
    expect((await listing).map(({ file }) => file)).toEqual([
      'tests/a.yaml',
      'tests/broken.yaml',
      'tests/cases.yaml#1',
      'tests/cases.yaml#2',
    ]);
    expect(scenarios.view.state).toBe('none');
    expect(refusal(bench.project, () => scenarios.start('../a.yaml'))).toMatch(
      /^the project has no scenario "..\/a.yaml"/,
    );
    expect(refusal(bench.project, () => scenarios.start('tests/broken.yaml'))).toMatch(/broken.yaml:1: not valid YAML/);

    const views: unknown[] = [];
    bench.live.host.on('event', ({ type }) => type === 'step' && views.push(scenarios.view));
    bench.set('stop', 'ON');
    expect((await bench.run('follows')).verdict).toBe('PASS');
    expect(views.at(-1)).toMatchObject({
      state: 'running',
      checkCount: 2,
      checks: [{ label: 'rests', verdict: 'PASS' }],
    });
    expect(scenarios.view).toMatchObject({
      state: 'finished',
      verdict: 'PASS',
      files: expect.arrayContaining(['report.html', 'result.json']),
    });
    expect([bench.value('DI0.0'), bench.value('DI0.1'), bench.live.bench.controller]).toEqual([0, 1, 'external']);
    expect(await bench.run('tests/cases.yaml#2')).toMatchObject({ verdict: 'FAIL', seed: 2 });
  });

  test('refuses whatever could stand in for it or for the PLC, goes on, and can be aborted', async () => {
    const bench = await startLive(project({ 'test.yaml': AWAITS_HELP }));
    const { live, set } = bench;
    const ended = bench.run('test');
    const [{ hand }, pages] = [live.panel, live.configuration()];
    expect(refusal(bench.project, () => set('start', 1))).toBe(
      '"start" is driven by the scenario\'s steps, so it cannot be changed while the scenario runs',
    );
    const acts = [
      () => set('pump', 1),
      () => set('plc.Main.pump', 1),
      () => hand.act('stop', { action: 'force', value: 1 }),
      () => hand.write(undefined, { address: 0, bits: true }, 1),
      () => hand.fault('kbus'),
      () => hand.clearFault('all'),
      () => hand.resetStatistics(undefined),
      () => pages.setModules([{ article: 'DI_8' }]),
      () => pages.setNames({ 'DI0.5': 'x' }),
      () => pages.setCoupler({ idleTimeoutMs: 0 }),
      () => pages.setNetwork({ dip: 1 }),
      () => pages.save(),
      () => pages.import({}),
      () => live.startAfresh(),
      () => live.scenarios.start('test'),
    ];
    for (const act of acts)
      expect(refusal(bench.project, act)).toMatch(/ while the scenario test runs; abort it first$/);
    await expect(pages.restart()).rejects.toThrow('rack cannot be reconfigured');
    await expect(pages.factoryReset()).rejects.toThrow('rack cannot be reconfigured');
    await eventually(() => live.scenarios.view.step?.text).toMatch(/wait_until/);
    live.scenarios.abort();
    expect(await ended).toMatchObject({ verdict: 'ERROR', reason: 'the run was aborted' });
    expect(refusal(bench.project, () => live.scenarios.abort())).toBe('no scenario is running');
    pages.setModules([{ article: 'DI_8' }]);
    expect(bench.articles()).toEqual(['DI_8']);
  });

  test('ends as ERROR, with its files, when the bench stops', async () => {
    const bench = await startLive(project({ 'test.yaml': AWAITS_HELP }));
    const ended = bench.run('test');
    await bench.stop();
    expect([(await ended).verdict, bench.live.scenarios.view.files]).toEqual([
      'ERROR',
      expect.arrayContaining(['result.json']),
    ]);
  });
});

describe('a scenario cannot pass', () => {
  test('with the help of a hand that it did not ask for', async () => {
    const bench = await startLive(project({ 'test.yaml': AWAITS_HELP }));
    const ended = bench.run('test');
    bench.set('stop', 'ON');
    const { verdict, reason, checks, host } = await ended;
    expect([checks[0]!.verdict, verdict, reason]).toEqual([
      'PASS',
      'ERROR',
      '"stop" was changed by hand while no prompt asked for it',
    ]);
    expect(interventionsIn(host.out)).toEqual(['by hand: set stop to ON']);
    expect(readFileSync(join(host.out!, 'report.html'), 'utf8')).toContain('set stop to ON');
  });

  test('with the help of another master, though one may watch', async () => {
    const bench = await startLive(
      project({ 'test.yaml': `${BUILT_IN}sequence: [{ wait_until: { AI0.0: 0, timeout: 1s } }, { wait: 150ms }]` }),
      { scenario: 'test.yaml' },
    );
    const scada = await bench.master();
    expect((await pollUntil(scada, bench.run('test'))).verdict).toBe('PASS');
    const ended = bench.run('test');
    await scada.write(0, true);
    expect(await ended).toMatchObject({
      verdict: 'ERROR',
      reason: 'a master on the network wrote to rack while the built-in PLC was being tested',
    });
  });

  test('on outputs that a hand wrote or forced before it, under a PLC that writes only on a change', async () => {
    const check = (name: string) => `  - assert: { ${name}: ON }\n`;
    const outputs = ['DO0.0', 'DO0.1', 'DO0.2', 'DO0.3', 'DO0.4'];
    const bench = await startLive(project({ 'test.yaml': `${BUILT_IN}sequence:\n${outputs.map(check).join('')}` }));
    const plc = await bench.master();
    await plc.write(3, true);
    bench.set('DO0.0', 'ON');
    bench.live.panel.hand.write(undefined, { address: 0x201, bits: true }, 'ON');
    bench.live.panel.hand.act('DO0.2', { action: 'force', value: 1 });
    bench.set('DO0.3', 'OFF');
    bench.set('DO0.4', 'ON');
    await plc.write(0x204, true);
    bench.live.panel.hand.fault({ type: 'led', code: 1 });

    const { checks, plc: kind } = await pollUntil(plc, bench.run('test'));
    expect([kind, ...checks.map(({ verdict }) => verdict)]).toEqual([
      'external',
      'FAIL',
      'FAIL',
      'FAIL',
      'PASS',
      'PASS',
    ]);
    expect([plc.closed, await plc.words(0x1020)]).toEqual([false, [0]]);
  });
});

test('what a prompt asks for may be done by hand, and unsaved changes are on record too', async () => {
  const prompt = '{ prompt: Press stop, until: { pump: ON }, timeout: 1min }';
  const bench = await startLive(project({ 'test.yaml': `node: node.yaml\nsequence: [${prompt}]` }));
  const plc = await bench.master();
  bench.live.configuration().setNames({ 'DI1.0': 'gate' });
  bench.live.host.on('bench', ({ bench: { script } }) =>
    script.prompts.attend({ asked: () => script.prompts.noteSeen() }),
  );
  const ended = bench.run('test');
  await eventually(async () => (await plc.bit(0)) === 0 && bench.live.bench.script.prompts.waiting).toBe(true);
  bench.set('stop', 'ON');
  await plc.write(0, true);
  const { verdict, host } = await pollUntil(plc, ended);
  expect(verdict).toBe('PASS');
  expect(interventionsIn(host.out)).toEqual(
    expect.arrayContaining([
      'configuration: rack has changes that are not in its node file',
      'by hand, as asked: set stop to ON',
    ]),
  );
});
