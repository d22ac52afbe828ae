import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/modbus-wire.ts';
import { liveProject, refusal, startLive } from './support.ts';

const METER = {
  'node.yaml': '# The feeder\nname: meter\ndevice: register-map\npoints: points.csv # from the maker\n',
  'points.csv': `name,type,table,address,format,scale,unit
voltage,ai,input,0,float32,,V
limit,ao,holding,10,float32,,A
current,ai,input,2,int16,0.1,A
`,
};

test("a register map's points are set in their own units, edited, and carried through an export", async () => {
  const { live, set, value, master, project } = await startLive(liveProject(METER));
  const pages = live.configuration();
  const plc = await master();
  set('voltage', 230.5);
  set('current', -1.5);
  set('limit', 2);
  expect([await plc.words(10, 2), await plc.request('04 0000 0003')]).toEqual([
    [0x4000, 0],
    Buffer.from('43668000fff1', 'hex'),
  ]);
  expect(pages.summary.pages).toEqual(['points', 'network', 'mapping']);
  for (const act of [
    () => pages.coupler(),
    () => live.panel.hand.resetStatistics(undefined),
    () => pages.setModules([]),
  ]) {
    expect(refusal(project, act)).toMatch(/^a register.map has/);
  }

  pages.setPoints([{ name: 'run', type: 'di', address: 0 }, ...pages.points().toReversed()]);
  const key = live.panel.channels.all.find(({ channel }) => channel.name === 'voltage')!.key;
  expect(value(key)).toBe(230.5);
  const other = await startLive();
  other.live.configuration().import(JSON.parse(JSON.stringify(pages.export())));
  expect(other.live.configuration().points()).toEqual(pages.points());
  pages.save();
  expect(project.read('node.yaml')).toMatch(
    /^# The feeder\n.*- { name: run, type: di, address: 0 }\n.*from the maker/s,
  );
});

test('a file of points that was edited by hand wins over live edits', async () => {
  const { live, project, stop } = await startLive(liveProject(METER));
  live.configuration().setPoints(live.configuration().points().slice(1));
  await stop();
  appendFileSync(project.path('points.csv'), 'power,ai,input,3,int16,,W\n');
  const again = await startLive(project);
  expect([again.live.configuration().points().length, again.log[0]]).toEqual([
    4,
    expect.stringContaining('node.yaml.unsaved'),
  ]);
});

test('a master that writes what is not a number stops the plant, but not the node', async () => {
  const plant = 'node: node.yaml\noutputs: { most: { type: ao, code: limit } }';
  const { live, master } = await startLive(liveProject({ ...METER, 'plant.yaml': plant }), { scenario: 'plant.yaml' });
  const plc = await master();
  await plc.request('10 000a 0002 04 7fc0 0000');
  await eventually(() => live.host.errors.join()).toMatch(/"most" to NaN, which is not a number/);
  expect(await plc.words(10)).toEqual([0x7fc0]);
  expect(Object.values(live.panel.readings())).toContainEqual([null, null, 0]);
});

test.each([
  ['beckhoff-bk9000', { article: 'KL1408' }, { article: 'KL3054' }],
  ['adam-4000', { article: 'ADAM-4051', unit_id: 1 }, { article: 'ADAM-4017+', unit_id: 2 }],
])('a %s takes modules, names and ranges, and keeps them', async (device, first, second) => {
  const project = liveProject({ 'node.yaml': `device: ${device}\nmodules:\n  - ${JSON.stringify(first)}\n` });
  const { live, stop } = await startLive(project);
  const pages = live.configuration();
  pages.setModules([second, first]);
  pages.setNames({ 'DI0.1': 'door', 'AI0.1': 'level' });
  pages.setRanges({ 'AI0.1': [0, 100] });
  pages.save();
  await stop();
  const again = (await startLive(project)).live.configuration();
  expect([again.names(), again.ranges()['AI0.1']]).toEqual([{ 'DI0.1': 'door', 'AI0.1': 'level' }, [0, 100]]);
  expect(again.summary).toMatchObject({ unsaved: false, pages: ['modules', 'network', 'mapping'] });
});

test("a counter's field input is a channel like any other", async () => {
  const { live, set, value, master } = await startLive(liveProject({ 'node.yaml': 'modules: [750-404]' }));
  const contacts = live.panel.node().modules[0]!.channels.filter(({ type }) => type === 'di');
  expect(contacts.map(({ address }) => address)).toEqual([null, null]);
  set('SM0.count', 70_000);
  expect([value('SM0.count'), await (await master()).words(1, 2)]).toEqual([70_000, [70_000 - 65_536, 1]]);
});
