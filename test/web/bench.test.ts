import { describe, expect, it } from 'vitest';
import type { FaultKind, NodeView, TraceEntry } from '../../src/web/api.ts';
import { eventually, frame } from '../support/modbus-wire.ts';
import { benchProject, Project } from '../support/project.ts';
import { NODE, serveProject } from './support.ts';

const PLANT = `
  node: node.yaml
  inputs:
    level: { type: ai, channel: 0, scale: 0.5, offset: 100, unit: mm }
  variables: { demand: 3 }
`;
const servePlant = () =>
  serveProject(new Project({ 'node.yaml': NODE, 'plant.yaml': PLANT }), ['--scenario', './plant.yaml']);

describe('the overview', () => {
  it('lists the modules and channels as configured, with codes and Modbus addresses', async () => {
    const { admin } = await servePlant();
    const { modules }: NodeView = await admin.call('GET /api/node');
    expect(modules.map(({ article, designations, channels }) => [article, ...designations, channels.length])).toEqual([
      ['DI_8', 'DI0', 8],
      ['DO_8', 'DO0', 8],
      ['AI_2', 'AI0', 2],
      ['AO_2', 'AO0', 2],
      ['DI_16', 'DI1', 16],
    ]);
    expect(modules[0]!.channels[0]).toMatchObject({ code: 'DI0.0', name: 'start' });
    expect(modules[4]!.channels[1]).toMatchObject({ code: 'DI1.1', address: { table: 'discrete', wire: 9 } });
    expect(modules[2]!.channels[0]).toMatchObject({ alias: 'level', analog: { unit: 'mm', range: [0, 4095] } });
    expect(await admin.call('GET /api/signals')).toMatchObject([{ name: 'level' }, { name: 'demand' }]);
    expect(await admin.call('GET /api/bench')).toMatchObject({ mode: 'serve', nodes: [{ name: 'station' }] });
    expect(await admin.refusal('GET /api/node?node=staton')).toMatch('400 unknown node "staton"; did you mean');
    expect(await admin.refusal('GET /api/nothing')).toBe('404 there is no such route');
  });

  it('keeps two browsers and a master in step, sending only what changed', async () => {
    const { admin, master } = await servePlant();
    const [screens, plc] = [[await admin.watch(), await admin.watch()], master()];
    await admin.call('POST /api/channels/do/0/2', { action: 'toggle' });
    expect(await plc.ask(frame('01 0200 0008'))).toBe(frame('01 01 04'));
    await plc.ask(frame('06 0001 04D2'));
    await admin.call('POST /api/force', { table: 'coil', address: 7, value: 'ON' });
    const { readings } = await admin.call('GET /api/values');
    expect(readings).toMatchObject({ 'DO0.2': [1, 1, 0], 'DO0.7': [1, 1, 0], 'AO0.1': [1234, 1234, 0] });
    for (const screen of screens) await eventually(() => screen.readings).toEqual(readings);
    const deltas = screens[1]!.messages.flatMap((each) => (each.type === 'values' && !each.full ? each.readings : []));
    expect(deltas.flatMap(Object.keys).sort()).toEqual(['AO0.1', 'DO0.2', 'DO0.7']);
    await eventually(() => screens[0]!.events.map(({ type }) => type)).toContain('connection');
  });

  it('sets, forces, ramps and pulses in engineering units', async () => {
    const { admin, master } = await servePlant();
    const [screen, plc] = [await admin.watch(), master()];
    const seen = () => plc.ask(frame('04 0000 0001'));
    await admin.call('POST /api/channels/ai/0/0', { action: 'set', value: 600 });
    expect(await seen()).toBe(frame('04 02 03E8'));
    await admin.call('POST /api/signals/level', { action: 'force', value: 108 });
    expect(await seen()).toBe(frame('04 02 0010'));
    await eventually(() => screen.readings.level).toEqual([600, 16, 1]);
    expect((await admin.call('GET /api/overlays')).forces).toEqual([{ signal: 'level', value: 108 }]);
    await admin.call('POST /api/release-all');
    await admin.call('POST /api/signals/level', { action: 'ramp', to: 100, duration: '50ms' });
    await eventually(seen).toBe(frame('04 02 0000'));
    await admin.call('POST /api/signals/start', { action: 'pulse', duration: 3_600_000 });
    expect(await plc.ask(frame('02 0000 0001'))).toBe(frame('02 01 01'));

    const refusal = (body: unknown, path = 'ai/0/0') => admin.refusal(`POST /api/channels/${path}`, body);
    expect(await refusal({ action: 'set', value: 1e6 })).toMatch('400 "level" cannot be 1000000');
    expect(await refusal({ action: 'set' })).toMatch(/^400 .*"value"/);
    expect(await refusal({ action: 'smash' })).toMatch('400 action must be one of set');
    expect(await refusal({ action: 'toggle' }, 'di/7/0')).toBe('404 station has no channel DI7.0');
  });
});

describe('diagnostics', () => {
  it('show the watchdog and the statistics, reset them, and trace the traffic', async () => {
    const { admin, master } = await servePlant();
    const [screen, plc] = [await admin.watch(), master()];
    await plc.ask(frame('03 F000 0001'));
    await plc.ask(frame('06 1003 0001'));
    const live = { watchdog: { state: 'running' }, statistics: { BadAddress: 1 }, connections: 1 };
    await eventually(() => screen.topics.diagnostics?.station).toMatchObject(live);
    const { entries } = await admin.call('GET /api/trace?only=exceptions&search=&limit=5&functionCode=3');
    expect(entries.map(({ exception }: TraceEntry) => exception)).toEqual([2]);
    expect(await admin.refusal('GET /api/trace?limit=many')).toMatch(/^400 .*a whole number/);
    await admin.call('POST /api/diagnostics/reset-stats');
    expect((await admin.call('GET /api/diagnostics')).statistics.BadAddress).toBe(0);
  });

  it('inject and clear faults, on the node that is named', async () => {
    const project = new Project({ 'a.yaml': 'modules: [DI_8]', 'b.yaml': 'listen: { port: 0 }\nmodules: [DI_8]' });
    const { admin, master } = await serveProject(project, ['--node', './a.yaml', '--node', './b.yaml']);
    const masters = [master('a'), master('b')];
    const answers = () => Promise.all(masters.map((each) => each.ask(frame('02 0000 0001'))));
    await admin.call('POST /api/channels/di/0/0?node=b', { action: 'set', value: true });
    expect(await answers()).toEqual([frame('02 01 00'), frame('02 01 01')]);

    const kinds: FaultKind[] = await admin.call('GET /api/faults');
    const [code] = kinds.find(({ type }) => type === 'exception')!.fields;
    expect(code).toMatchObject({ name: 'code', kind: 'number', choices: expect.arrayContaining(['6']) });
    await admin.call('POST /api/diagnostics/inject-fault?node=b', { type: 'exception', code: 6 });
    await admin.call('POST /api/diagnostics/inject-fault', { type: 'stuck', signal: 'a.DI0.0', value: 'ON' });
    expect(await answers()).toEqual([frame('02 01 01'), frame('82 06')]);
    await admin.call('POST /api/diagnostics/clear-fault?node=b');
    const { faults } = await admin.call('GET /api/overlays');
    expect(faults).toMatchObject([{ type: 'stuck' }]);
    await admin.call('POST /api/diagnostics/clear-fault', { id: faults[0].id });
    expect(await answers()).toEqual([frame('02 01 00'), frame('02 01 01')]);
    expect(await admin.refusal('POST /api/diagnostics/inject-fault', { type: 'kbuss' })).toBe(
      '400 unknown fault "kbuss"; did you mean "kbus"?',
    );
  });
});

describe('a scenario', () => {
  it('keeps its signals and its modules from the browser, goes on, and hands over its report', async () => {
    const project = benchProject(`
      sequence:
        - set: start = ON
        - { prompt: Go on?, confirm: true }
        - assert: { valve: ON, within: 1s }
    `);
    const { admin } = await serveProject(project, ['--scenario', './test.yaml']);
    const screen = await admin.watch();
    await eventually(() => screen.topics.scenario).toMatchObject({
      state: 'running',
      step: { source: 'test.yaml:14' },
    });
    expect(await admin.refusal('POST /api/channels/di/0/0', { action: 'toggle' })).toBe(
      `409 "start" is driven by the scenario's steps, so it cannot be changed while the scenario runs`,
    );
    expect(await admin.refusal('PUT /api/config/modules', { modules: [{ article: 'DI_8' }] })).toMatch(
      /^409 .* while the scenario test runs/,
    );
    const { variables } = await admin.call('GET /api/plc/variables?search=valve');
    expect(variables).toMatchObject([{ path: 'Main.valve' }]);

    await admin.call(`POST /api/prompts/${screen.topics.prompts![0]!.id}`, { answer: 'yes', name: '<b>Operator</b>' });
    await eventually(() => screen.topics.scenario).toMatchObject({ state: 'finished', verdict: 'PASS' });
    const report = await admin.send('GET /api/scenario/files/report.html');
    expect(report.headers['content-disposition']).toBe("attachment; filename*=UTF-8''report.html");
    expect(report.text).toMatch(/&(lt|#60);b&(gt|#62);Operator.* answered yes at .* \(browser, logged in as admin\)/);

    expect(await admin.call('GET /api/scenarios')).toEqual([{ file: 'test.yaml', name: 'test' }]);
    await admin.call('POST /api/scenario/start', { file: 'test.yaml' });
    await admin.call('POST /api/scenario/abort');
    await eventually(() => admin.call('GET /api/scenario')).toMatchObject({ verdict: 'ERROR' });
  });
});
