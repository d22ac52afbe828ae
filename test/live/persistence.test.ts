import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editYaml } from '../../src/files/edit-yaml.ts';
import { parseYaml } from '../../src/files/yaml.ts';
import { eventually } from '../support/modbus-wire.ts';
import { liveProject, NODE, refusal, startLive } from './support.ts';

/** A bench with a module less, a name, a DIP switch and a watchdog time, none of them saved. */
async function edited(project = liveProject(), options = {}) {
  const bench = await startLive(project, options);
  const pages = bench.live.configuration();
  pages.setModules(pages.modules().modules.slice(0, -1));
  pages.setNames({ 'DI1.0': 'gate' });
  pages.setNetwork({ dip: 33, port: { gateway: '192.168.1.254' } });
  pages.setCoupler({ watchdog: { timeMs: 2500 } });
  return { ...bench, pages };
}

describe('the state file', () => {
  test('is not written by a bench that nobody changes', async () => {
    const { project, set, live, stop } = await startLive(undefined, { factoryReset: true });
    set('start', 1);
    await live.configuration().restart();
    await stop();
    expect(readdirSync(project.folder)).toEqual(['node.yaml']);
  });

  test('brings everything back, which run never sees, until a factory reset', async () => {
    const { project, stop } = await edited(
      liveProject({ 'test.yaml': 'node: node.yaml\nplc: none\nsequence: [{ assert: { AO0.0: 0, link: any } }]' }),
    );
    await stop();
    expect([project.read('node.yaml'), JSON.parse(project.read('node.state.json')).formatVersion]).toEqual([NODE, 1]);
    expect((await project.run()).verdict).toBe('PASS');

    const again = await startLive(project);
    const pages = again.live.configuration();
    const seen = () => [
      again.articles().length,
      pages.names()['DI1.0'],
      pages.network().address,
      pages.coupler().watchdog.timeMs,
    ];
    expect(seen()).toEqual([4, 'gate', '192.168.1.33', 2500]);
    expect(pages.summary).toMatchObject({ unsaved: true, restartRequired: false });
    await pages.factoryReset();
    expect(seen()).toEqual([5, undefined, '127.0.0.1', 10_000]);
    expect(JSON.parse(project.read('node.state.json'))).toEqual({ formatVersion: 1, nodes: {} });
  });

  test('can be one for several nodes', async () => {
    const options = { nodes: ['node.yaml', 'b.yaml'], state: 'both.json' };
    const { live, project, stop } = await startLive(liveProject({ 'b.yaml': 'modules: [DI_8]' }), options);
    live.configuration('rack').setNetwork({ dip: 1 });
    live.configuration('b').setNetwork({ dip: 2 });
    await stop();
    const again = await startLive(project, options);
    expect(['rack', 'b'].map((name) => again.live.configuration(name).network().dip)).toEqual([1, 2]);
  });

  test.each(['', '{ "formatVersion": 1, "nodes": { "node.y', '{ "formatVersion": 2, "nodes": {} }', '\0\0\0'])(
    'that holds %j is reported, and never overwritten',
    async (damaged) => {
      const project = liveProject({ 'node.state.json': damaged });
      await expect(startLive(project)).rejects.toThrow(
        /node.state.json(:1)?: the state file is damaged \(.*\); mend it/,
      );
      const { log, live } = await startLive(project, { factoryReset: true });
      expect([log, project.read('node.state.json.damaged')]).toEqual([
        ['the damaged state file is now node.state.json.damaged'],
        damaged,
      ]);

      writeFileSync(project.path('node.state.json'), damaged);
      live.configuration().setNetwork({ dip: 5 });
      expect(log[1]).toMatch(
        /^warning: this change will be lost when the bench stops: node.state.json(:1)?: the state file is damaged/,
      );
      expect(project.read('node.state.json')).toBe(damaged);
    },
  );

  test('whose edits make no node is reported', async () => {
    const { project, stop } = await edited();
    await stop();
    writeFileSync(project.path('node.state.json'), project.read('node.state.json').replace('AI_2', 'AI_3'));
    await expect(startLive(project)).rejects.toThrow(
      /node.state.json: the state file's edits are damaged \(unknown article/,
    );
  });
});

describe('a master', () => {
  test('retains the watchdog with 0x100B, restarts with 0x2040, and resets with 0x2043', async () => {
    const { live, master, project, log, articles, pages } = await edited();
    const plc = await master();
    const stored = () => JSON.parse(project.read('node.state.json')).nodes['node.yaml'];
    await plc.write(0x1000, 70);
    await plc.write(0x102b, 1);
    await eventually(() => log).toContain('rack: local bus read again through register 0x102B');
    expect([stored().retained, project.read('node.yaml')]).toEqual([{ watchdogTime: 25 }, NODE]);
    await plc.write(0x100b, 0xaa55);
    await eventually(() => stored().retained).toEqual({ watchdogTime: 70 });

    expect(await plc.write(0x2040, 0xaa55)).toBe('done');
    await eventually(() => pages.network().address).toBe('192.168.1.33');
    const next = await master();
    expect(await next.write(0x2043, 0x55aa)).toBe('done');
    await eventually(articles).toHaveLength(5);
    expect([stored(), await next.words(0x1000)]).toEqual([undefined, [100]]);
    expect(live.configuration().network()).toMatchObject({ dip: 0, restartRequired: true });
  });
});

describe('SAVE CONFIG', () => {
  test('writes the edits into the node file, each comment with its module', async () => {
    const { live, project, stop } = await startLive();
    const pages = live.configuration();
    const [panel, switches, contactors, , drives] = pages.modules().modules;
    pages.setModules([switches, panel, contactors, { article: '750-455' }, drives]);
    pages.setNames({ 'DI0.1': 'gate', 'DO0.1': 'horn' });
    pages.setRanges({ 'AO0.0': [-10, 10] });
    pages.save();
    expect(project.read('node.yaml')).toBe(`# The pump's cabinet
name: rack
modules:
  - { article: DI_16, names: [~, gate] } # limit switches
  # Operator panel
  - { article: DI_8, names: [start, stop] }   # buttons
  - { article: DO_8, names: [pump, horn] } # contactors
  - 750-455
  - { article: AO_2, ranges: [[-10, 10]] } # drives
`);
    expect(pages.summary.unsaved).toBe(false);
    await pages.factoryReset();
    expect(pages.names()).toMatchObject({ 'DI0.1': 'gate' });
    await stop();
    expect((await startLive(project)).log).toEqual([]);
  });

  test('that was cut off before the state file was written loses nothing', async () => {
    const { project, pages, stop } = await edited();
    const before = project.read('node.state.json');
    pages.save();
    await stop();
    writeFileSync(project.path('node.state.json'), before);
    const { live, log } = await startLive(project);
    expect([log, live.configuration().summary.unsaved, live.configuration().coupler().watchdog.timeMs]).toEqual([
      [],
      false,
      2500,
    ]);
  });

  test('is refused where it would spoil a file', async () => {
    const project = liveProject({ 'inline.yaml': 'node: { name: n, modules: [DI_8] }' });
    writeFileSync(project.path('node.yaml'), Buffer.from(`# Düse\n${NODE}`, 'latin1'));
    const { pages } = await edited(project);
    expect(refusal(project, () => pages.save())).toBe(
      'node.yaml is not UTF-8, and saving would spoil its text; convert it',
    );
    const { live } = await startLive(project, { scenario: 'inline.yaml' });
    expect(refusal(project, () => live.configuration().save())).toBe(
      'n has no node file to save to; it is part of inline.yaml',
    );
  });

  test.each([
    ['four spaces and CRLF', 'modules:\r\n    - DI_8 # a\r\n', 'modules:\r\n    - DI_8 # a\r\n    - DO_8\r\n'],
    ['no indent', '---\nmodules:\n- DI_8\n\n# end\n', '---\nmodules:\n- DI_8\n- DO_8\n\n# end\n'],
    ['one line', 'modules: [DI_8] # all\n', 'modules: [DI_8, DO_8] # all\n'],
  ])('keeps the style of a file with %s', (_, before, after) => {
    expect(editYaml(before, 'n.yaml', { modules: ['DI_8', 'DO_8'] }, { modules: [0, null] })).toBe(after);
  });

  test('gives back the data and the comments of those kept, however the modules are shuffled', async () => {
    const text =
      'modules:\n  - &a { article: AI_2, names: [x] } # c0\n  - *a # c1\n  # c2\n  - article: DO_8\n    names: ["on"]\n  - DI_8 # c3\n';
    const { modules } = parseYaml(text, 'n').value as { modules: unknown[] };
    const orders = fc.shuffledSubarray([0, 1, 2, 3, null], { minLength: 1 });
    await fc.assert(
      fc.property(orders, (origins) => {
        const data = {
          modules: origins.map((origin) => modules[origin ?? -1] ?? { article: '750-455', names: [null, 'true'] }),
        };
        const saved = editYaml(text, 'n', data, { modules: origins });
        expect(parseYaml(saved, 'n').value).toEqual(data);
        expect(saved.match(/c\d/g) ?? []).toEqual(origins.flatMap((origin) => (origin === null ? [] : `c${origin}`)));
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe('a node file that was edited by hand', () => {
  const told = 'node.yaml was edited by hand, so it is used as it is; the unsaved changes are in node.yaml.unsaved';

  test('wins at the next start, and the unsaved edits are kept as a node file', async () => {
    const { project, stop } = await edited();
    await stop();
    appendFileSync(project.path('node.yaml'), '  - DO_16\n');
    const { live, log, articles } = await startLive(project);
    const pages = live.configuration();
    expect([log, articles().length, pages.network().dip, pages.coupler().watchdog.timeMs]).toEqual([
      [told],
      6,
      33,
      10_000,
    ]);
    expect(project.read('node.yaml.unsaved')).toContain('watchdogTime = 25');
    const kept = await startLive(project, { nodes: ['node.yaml.unsaved'] });
    expect(kept.live.configuration().names()).toMatchObject({ 'DI1.0': 'gate' });
  });

  test('is not written over by a save', async () => {
    const { project, pages, log, articles } = await edited();
    appendFileSync(project.path('node.yaml'), '  - DO_16\n');
    expect(refusal(project, () => pages.save())).toMatch(/^nothing was saved: node.yaml was edited by hand/);
    expect([project.read('node.yaml'), articles().length]).toEqual([`${NODE}  - DO_16\n`, 6]);
    expect(log).toContain(`warning: ${told}`);
  });

  test('is not one whose line ends alone have changed', async () => {
    const { project, stop } = await edited();
    await stop();
    writeFileSync(project.path('node.yaml'), `\uFEFF${NODE.replaceAll('\n', '\r\n')}`);
    expect((await startLive(project)).articles()).toHaveLength(4);
    expect(existsSync(project.path('node.yaml.unsaved'))).toBe(false);
  });
});
