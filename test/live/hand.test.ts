import { describe, expect, test } from 'vitest';
import { type Deed, Refusal } from '../../src/bench/live/index.ts';
import { eventually } from '../support/modbus-wire.ts';
import { program } from '../support/project.ts';
import { liveProject, refusal, startLive } from './support.ts';

const PLANT = `node: node.yaml
inputs:
  level: { type: ai, channel: 0, scale: 0.5, offset: 10, unit: cm }
  ready: { type: di, channel: 2 }
outputs: { speed: { type: ao, channel: 0, scale: 0.1, unit: Hz } }
variables: { demand: 5 }
plant: { relay: { type: expression, input: demand > 1, output: ready } }
`;
const onPlant = () => startLive(liveProject({ 'plant.yaml': PLANT }), { scenario: 'plant.yaml' });

describe('a hand', () => {
  test('sets inputs in engineering units, and a master sees them at once', async () => {
    const { master, set, live } = await onPlant();
    const plc = await master();
    set('DI0.1', 'ON');
    set('level', 60);
    expect([await plc.bit(1), await plc.words(0)]).toEqual([1, [100]]);
    expect(live.panel.readings()).toMatchObject({ 'AI0.0': [60, 100, 0], level: [60, 100, 0], demand: [5, null, 0] });
    live.panel.hand.act('stop', { action: 'toggle' });
    expect(await plc.bit(1)).toBe(0);
  });

  test("writes an output as a master would, so the master's next write wins; a force holds", async () => {
    const { master, set, live, value, project } = await onPlant();
    const plc = await master();
    set('speed', -5);
    expect(await plc.words(0x200)).toEqual([0xffce]);
    await plc.write(0, 300);
    expect(value('AO0.0')).toBe(30);

    live.panel.hand.act('speed', { action: 'force', value: 1 });
    await plc.write(0, 400);
    live.panel.hand.write(undefined, { address: 0 }, 500);
    expect(await plc.words(0x200)).toEqual([10]);
    expect(live.panel.overlays().forces).toEqual([{ signal: 'speed', value: 1 }]);
    expect(refusal(project, () => set('speed', 2))).toBe('"speed" is forced; release it first');
    live.panel.hand.releaseAll();
    expect(await plc.words(0x200)).toEqual([500]);
  });

  test('pulses and ramps on the clock of the bench, and tells of each deed', async () => {
    const { live, value, log } = await onPlant();
    const deeds: Deed[] = [];
    live.host.on('deed', (deed) => deeds.push(deed));
    const seen: unknown[] = [];
    const { hand } = live.panel;
    hand.act('pump', { action: 'pulse', duration: '30ms' });
    hand.act('level', { action: 'ramp', to: 40, duration: 40 });
    live.bench.tick.extend(() => seen.push([value('DO0.0'), value('level')]));
    await eventually(() => seen.length).toBeGreaterThan(5);
    const moving = seen.filter((_, index) => JSON.stringify(seen[index]) !== '[1,0]');
    expect(moving.slice(0, 5)).toEqual([
      [1, 10],
      [1, 20],
      [0, 30],
      [0, 40],
      [0, 40],
    ]);
    expect(deeds).toEqual([
      { type: 'pulse', signal: 'pump', value: 1, length: 30_000 },
      { type: 'ramp', signal: 'level', value: 40, length: 40_000 },
    ]);
    expect(log).toContain('by hand: ramp level to 40 cm over 40 ms');
  });

  test('cannot set what the plant drives, but can force it and lay a fault over it', async () => {
    const { live, set, master } = await onPlant();
    const { hand } = live.panel;
    const plc = await master();
    await eventually(() => plc.bit(2)).toBe(1);
    expect(() => set('ready', 0)).toThrow(new Refusal('"ready" is driven by block relay; force it to override that'));
    hand.act('ready', { action: 'force', value: 'OFF' });
    hand.fault({ type: 'stuck', signal: 'level', value: 20 });
    expect([await plc.bit(2), await plc.words(0)]).toEqual([0, [20]]);
    expect(live.panel.readings()).toMatchObject({ ready: [1, 0, 1], level: [0, 20, 2] });
    hand.clearFault({ id: live.panel.overlays().faults[0]!.id });
    expect(live.panel.overlays().faults).toEqual([]);
  });

  test('is told what is wrong with a request', async () => {
    const { live, project, set } = await onPlant();
    const { hand } = live.panel;
    hand.fault('kbus');
    const acts = [
      () => set('start', 2),
      () => set('level', 1e6),
      () => hand.act('level', { action: 'toggle' }),
      () => hand.act('start', { action: 'ramp', to: 1, duration: 5 }),
      () => hand.act('start', { action: 'pulse', duration: -5 }),
      () => hand.write(undefined, { address: 0 }, 70_000),
      () => hand.write(undefined, { address: 0x100 }, 1),
      () => hand.fault({ type: 'dealy' }),
      () => set('pump', 1),
    ];
    expect(acts.map((act) => refusal(project, act))).toEqual([
      '"start" is digital and takes ON or OFF, not "2"',
      '"level" cannot be 1000000: its channel holds -16374 to 16393.5 (-32768 to 32767 counts)',
      'toggle needs a digital signal, and "level" is not one',
      'ramp needs an analog signal, and "start" is not one',
      '"-5" is not a length of time; give one with its unit, such as 500ms',
      '0x0000 takes a whole number from -32768 to 65535, not "70000"',
      'the node refused to write 0x0100 (illegal area), with exception 4',
      'unknown fault "dealy"; did you mean "delay"?',
      'the node refused to force "pump", with exception 4',
    ]);
  });
});

describe('the instruments', () => {
  test('describe each channel', async () => {
    const { live } = await onPlant();
    const { modules } = live.panel.node();
    expect(modules.map(({ designations }) => designations)).toEqual([['DI0'], ['DI1'], ['DO0'], ['AI0'], ['AO0']]);
    expect(modules[0]!.channels[2]).toMatchObject({ key: 'DI0.2', alias: 'ready', owner: 'block relay', analog: null });
    expect(modules[3]!.channels[0]).toMatchObject({
      address: { table: 'input', wire: 0, manual: '30001' },
      analog: { unit: 'cm', scale: 0.5, offset: 10, range: [0, 4095] },
    });
    expect(live.configuration().mapping().modules[1]!.bits).toEqual({ input: '8-23', output: null, readBack: null });
    expect(live.configuration().catalogue()).toContainEqual(
      expect.objectContaining({ article: '750-1502', channels: { di: 8, do: 8, ai: 0, ao: 0 } }),
    );
  });

  test('count and trace requests, and keep a refusal through any amount of polling', async () => {
    const { live, master } = await startLive();
    const plc = await master();
    await plc.words(0x100);
    for (let count = 0; count < 2100; count++) plc.send('0001 0000 0006 01 04 0000 0001');
    await eventually(() => live.panel.diagnostics().requests).toBe(2101);
    const { trace, hand } = live.panel;
    expect(live.panel.diagnostics()).toMatchObject({ polled: true, exceptions: 1, statistics: { BadAddress: 1 } });
    expect(trace.query({ limit: 9999 }).entries).toHaveLength(2049);
    expect(trace.query({ only: 'exceptions' }).entries).toMatchObject([{ sequence: 1, exception: 2 }]);
    expect(trace.query({ search: 'ILLEGAL AREA', functionCode: 3 }).entries).toHaveLength(1);
    expect(trace.query({ after: 2099 }).entries.map(({ sequence }) => sequence)).toEqual([2100, 2101]);
    hand.resetStatistics(undefined);
    expect(live.panel.diagnostics().statistics).toMatchObject({ BadAddress: 0, ModTcpMessageCounter: 0 });
  });

  test("list and set the built-in PLC's variables, and outlive a fault of its program", async () => {
    const variables = 'divisor : INT := 1; hours : ARRAY[1..2] OF REAL;';
    const project = liveProject({ 'control.st': program('speed := 100 / divisor;', variables) });
    const { live, set, value } = await startLive(project, { program: [project.path('control.st')] });
    const listed = (search: string) =>
      live.panel.plcVariables.view(search).variables.map(({ path, text }) => `${path} ${text}`);
    expect(listed('HOURS')).toEqual(['Main.hours[1] 0', 'Main.hours[2] 0']);
    expect(listed('delay.')).toEqual(expect.arrayContaining(['Main.delay.Q FALSE', 'Main.delay.ET 0 ms']));
    set('plc.Main.divisor', 4);
    await eventually(() => value('AO0.0')).toBe(25);

    set('plc.Main.divisor', 0);
    await eventually(() => live.host.errors.join()).toMatch(/^the plant and the built-in PLC are stopped: .*PLC fault/);
    await live.configuration().restart();
    await eventually(() => value('AO0.0')).toBe(100);
    for (let count = 0; count < 3; count++) live.configuration().setNames({ 'DI0.5': `spare${count}` });
    expect([live.host.errors, live.panel.diagnostics().connections]).toEqual([[], 1]);
  });
});
