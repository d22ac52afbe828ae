import { describe, expect, test } from 'vitest';
import type { LiveBench } from '../../src/bench/live/index.ts';
import { eventually } from '../support/modbus-wire.ts';
import { liveProject, NODE, refusal, startLive } from './support.ts';

/** Changes the rail as the browser does: by sending all of it. */
function splice(live: LiveBench, slot: number, removed: number, ...articles: string[]): void {
  const { modules } = live.configuration().modules();
  live.configuration().setModules(modules.toSpliced(slot, removed, ...articles.map((article) => ({ article }))));
}

describe('changing the modules', () => {
  test('rebuilds the image under a master that stays connected, and the field stays with its module', async () => {
    const { live, master, set, log } = await startLive();
    const plc = await master();
    set('DI1.3', 'ON');
    live.panel.hand.act('AI0.1', { action: 'force', value: 77 });
    splice(live, 0, 1);
    expect([await plc.words(0x1025), await plc.words(0x2030, 3)]).toEqual([[16], [362, 0x9001, 0x8802]]);
    expect([await plc.bit(3), await plc.bit(11), await plc.words(1)]).toEqual([1, 0, [77]]);
    expect(live.configuration().modules().log).toMatchObject([
      {
        description: 'DI_8 unplugged from slot 0',
        sizes: { analogOut: 32, analogIn: 32, digitalOut: 8, digitalIn: 16 },
      },
    ]);
    expect(log).toContain('rack: DI_8 unplugged from slot 0');
  });

  test('changes nothing if any part is wrong', async () => {
    const { live, project, articles } = await startLive();
    const { bench } = live;
    const pages = live.configuration();
    const acts = [
      () => splice(live, 0, 1, '750-43O'),
      () => pages.setModules('DI_8'),
      () => pages.setNames({ 'DI0.2': 'fine', 'DI0.3': 'start' }),
      () => pages.setNames({ 'DI9.0': 'x' }),
      () => pages.setRanges({ 'AI0.0': [5, 5] }),
      () => pages.setPoints([]),
    ];
    for (const act of acts) expect(refusal(project, act)).not.toMatch(/not refused|node\.yaml/);
    expect(refusal(project, acts[2]!)).toBe('the name "start" is given twice, to DI0.0 and DI0.3');
    expect([live.bench === bench, articles().length, pages.summary.unsaved]).toEqual([true, 5, false]);
  });

  test('names and ranges leave the outputs, the watchdog and the faults as they are', async () => {
    const { live, master, set } = await startLive();
    const plc = await master();
    const pages = live.configuration();
    await plc.write(0, true);
    await plc.write(0x1003, 1);
    live.panel.hand.fault({ type: 'led', code: 3 });
    pages.setNames({ 'di1.2': 'gate', 'DI0.1': null });
    pages.setRanges({ 'AI0.1': [-100, 100], 'AO0.0': [0, 4095] });
    set('gate', 'ON');
    expect([await plc.bit(0x200), await plc.bit(10), await plc.words(0x1006), await plc.words(0x1020)]).toEqual([
      1,
      1,
      [1],
      [3],
    ]);
    expect(pages.names()).toEqual({ 'DI0.0': 'start', 'DI1.2': 'gate', 'DO0.0': 'pump' });
    expect(pages.ranges()).toMatchObject({ 'AI0.0': [0, 4095], 'AI0.1': [-100, 100] });
    expect(pages.modules().modules.slice(3)).toEqual([
      { article: 'AI_2', ranges: [null, [-100, 100]] },
      { article: 'AO_2' },
    ]);
  });
});

describe('aliases', () => {
  const files = {
    'node.yaml': 'name: rack\nmodules: [DI_8, DI_8, 750-430, DO_8]',
    'plant.yaml': `node: node.yaml
inputs:
  by_module: { type: di, module: 2, channel: 1 }
  by_pool: { type: di, channel: 18 }
`,
    'test.yaml': 'include: plant.yaml\nplc: none\nsequence: [{ assert: { by_pool: OFF } }]',
  };
  const places = ({ panel }: LiveBench) =>
    panel
      .node()
      .modules.flatMap(({ slot, channels }) =>
        channels.flatMap(({ alias, code }) => (alias ? `${alias} ${code} slot ${slot}` : [])),
      );

  test('by module stay on their module while those by pool shift by the inserted channels', async () => {
    const { live, log } = await startLive(liveProject(files), { scenario: 'plant.yaml' });
    splice(live, 0, 0, 'AI_2');
    expect(places(live)).toEqual(['by_module DI2.1 slot 3', 'by_pool DI2.2 slot 3']);
    splice(live, 1, 1, 'DI_16');
    expect(places(live)).toEqual(['by_pool DI1.2 slot 2', 'by_module DI2.1 slot 3']);
    expect(log.filter((line) => line.startsWith('warning'))).toEqual([
      'warning: "by_pool" is now DI1.2 in slot 2, which is not the channel that it was',
    ]);
    splice(live, 0, 0, 'DI_8');
    expect(log).toContain('warning: "by_module" is now DI2.1 in slot 3, which is not the channel that it was');
  });

  test('of an unplugged module are errors, even where another module takes its number', async () => {
    const project = liveProject({ ...files, 'node.yaml': 'name: rack\nmodules: [DI_8, DI_8, 750-430, DI_16]' });
    const { live } = await startLive(project, { scenario: 'plant.yaml' });
    splice(live, 2, 1);
    const lost = 'plant.yaml:3: "by_module" has lost its channel: its 750-430 was unplugged from slot 2';
    expect(
      live
        .configuration()
        .modules()
        .errors.map((error) => project.local(error)),
    ).toEqual([lost, expect.stringContaining('by_pool')]);
    expect(places(live)).toEqual([]);
    expect(refusal(project, () => live.scenarios.start('test.yaml'))).toMatch(/plant.yaml:3: "by_module" has lost/);
    splice(live, 2, 0, '750-431');
    expect([live.host.errors, places(live).length]).toEqual([[], 2]);
    splice(live, 1, 3);
    expect(live.host.errors[0]).toMatch(/there is no DI module 2: rack has one DI module/);
  });
});

describe('the address', () => {
  test('follows the DIP switch and the port settings, at the next restart', async () => {
    const { live, master, project } = await startLive();
    const pages = live.configuration();
    const plc = await master();
    await plc.write(0, true);
    pages.setNetwork({ dip: 0b0010_0001, port: { address: '172.16.0.9' } });
    expect(pages.network()).toMatchObject({
      address: '127.0.0.1',
      addressAfterRestart: '192.168.1.33',
      restartRequired: true,
    });
    await pages.restart();
    await eventually(() => plc.closed).toBe(true);
    expect(pages.network()).toMatchObject({ address: '192.168.1.33', restartRequired: false, dedicated: false });
    expect([live.listeners.all[0]!.host, await (await master()).bit(0x200)]).toEqual(['127.0.0.1', 0]);

    const after = (change: object) => {
      pages.setNetwork(change);
      return pages.network().addressAfterRestart;
    };
    const changes = [
      { dip: 0 },
      { dip: 255 },
      { dip: 0, port: { source: 'bootp' } },
      { dip: 7, port: { baseNetwork: '172.16.4.0' } },
    ];
    expect(changes.map(after)).toEqual(['172.16.0.9', '192.168.1.100', '192.168.1.100', '172.16.4.7']);
    for (const wrong of [{ dip: 256 }, { port: { address: '0.0.0.0' } }, { port: { subnet: '255.0.255.0' } }]) {
      expect(refusal(project, () => after(wrong))).toMatch(/must be/);
    }
  });
});

test('coupler settings obey the rules of their registers, and count as requests', async () => {
  const { live, master, project } = await startLive();
  const pages = live.configuration();
  const plc = await master();
  pages.setCoupler({ watchdog: { timeMs: 90_000, closeOnTimeout: true }, idleTimeoutMs: 0, mac: '00:30:de:00:00:01' });
  expect([await plc.words(0x1000), await plc.words(0x1009), await plc.words(0x1030)]).toEqual([[900], [1], [0]]);

  await plc.write(0x1003, 1);
  expect(await plc.write(0x1000, 5)).toBe('exception 3');
  expect(refusal(project, () => pages.setCoupler({ responseDelayMs: 5, watchdog: { timeMs: 500 } }))).toBe(
    'the node refused to write 0x1000 (watchdog time), with exception 3: the time and the masks are locked while the watchdog is active',
  );
  expect(refusal(project, () => pages.setCoupler({ responseDelayMs: 33 }))).toMatch(/0x1037.*exception 3$/);
  expect(live.panel.diagnostics().statistics).toMatchObject({ BadData: 3 });
  expect(pages.coupler()).toMatchObject({ watchdog: { timeMs: 90_000 }, responseDelayMs: 0 });

  pages.setCoupler({ mac: '02:00:00:00:00:09' });
  expect([await plc.words(0x1031, 3), await plc.words(0x1000)]).toEqual([[0x200, 0, 9], [900]]);
});

test('an export brings another bench to the same configuration, and a bad one changes nothing', async () => {
  const first = await startLive();
  first.live.configuration().setCoupler({ watchdog: { type: 'alternative', timeMs: 30_000 } });
  first.live.configuration().setRanges({ 'AI0.0': [-5, 5] });
  const exported = JSON.parse(JSON.stringify(first.live.configuration().export()));

  const own = '# Mine\nname: other\nmodules:\n  - DO_16\n';
  const { live, project, articles } = await startLive(liveProject({ 'node.yaml': own }));
  const pages = live.configuration();
  const wrong = [
    { ...exported, formatVersion: 2 },
    { ...exported, settings: { responseDelayMs: 99 } },
    { ...exported, node: { modules: ['DI_8', 'DI_9'] } },
    { ...exported, node: { device: 'register-map', points: '../../secret.csv' } },
  ];
  for (const each of wrong) expect(refusal(project, () => pages.import(each))).not.toMatch(/not refused|cannot read/);
  expect([articles(), project.read('node.yaml')]).toEqual([['DO_16'], own]);

  pages.import({ ...exported, node: { ...exported.node, name: 'x', listen: { host: '0.0.0.0' } } });
  expect(pages.export()).toEqual(exported);
  expect(pages.coupler().watchdog).toMatchObject({ type: 'alternative', timeMs: 30_000 });
  expect(project.read('node.yaml')).toMatch(
    /^# Mine\nname: other\nmodules:\n {2}- { article: DI_8, names: \[start, stop\] }\n/,
  );
  expect(project.read('node.yaml')).not.toContain('listen');
});

test('of several nodes each has its own port, names and configuration', async () => {
  const project = liveProject({ 'south.yaml': 'modules: [DI_8, DO_8]', 'twin.yaml': NODE });
  const { live, master, set, value } = await startLive(project, { nodes: ['node.yaml', 'south.yaml'] });
  const [north, south] = [await master(0), await master(1)];
  set('south.DI0.0', 'ON');
  await north.write(0, true);
  live.configuration('south').setModules([{ article: 'DI_16' }, { article: 'DI_8' }]);
  expect([await north.bit(0), await south.bit(16), value('rack.DO0.0')]).toEqual([0, 1, 1]);
  expect(refusal(project, () => live.configuration())).toBe('there are several nodes, so say which: rack, south');
  await expect(startLive(project, { nodes: ['node.yaml', 'twin.yaml'] })).rejects.toThrow('two nodes are named "rack"');
});
