import { expect, it } from 'vitest';
import { eventually, frame } from '../support/modbus-wire.ts';
import { Project } from '../support/project.ts';
import { NODE, serveProject } from './support.ts';

const RAIL = 'PUT /api/config/modules';

it('rebuilds the image when a module goes, tells the browsers, and saves with the comments', async () => {
  const project = new Project({ 'node.yaml': NODE });
  const { admin, master } = await serveProject(project);
  const screen = await admin.watch();
  const { modules } = await admin.call('GET /api/config/modules');
  const after = await admin.call(RAIL, { modules: modules.slice(0, 4), origins: [0, 1, 2, 3] });
  expect(after.log).toMatchObject([{ description: 'DI_16 unplugged from slot 4', sizes: { digitalIn: 8 } }]);
  expect(await master().ask(frame('03 1025 0001'))).toBe(frame('03 02 0008'));
  expect((await admin.call('GET /api/config/mapping')).modules).toHaveLength(4);
  await eventually(() => screen.topics.bench?.nodes).toMatchObject([{ unsaved: true }]);
  await eventually(() => screen.readings['DI1.0']).toBeUndefined();

  expect(await admin.call('PUT /api/config/channel-names', { 'DO0.1': 'valve' })).toEqual({
    'DI0.0': 'start',
    'DO0.1': 'valve',
  });
  expect(await admin.call('PUT /api/config/channel-ranges', { 'AI0.1': [-5, 5] })).toMatchObject({
    'AI0.0': [0, 4095],
    'AI0.1': [-5, 5],
  });
  await admin.call('POST /api/config/save');
  expect(project.read('node.yaml')).toMatch(/^# The pump station.*# beside the door.*valve.*-5/s);
  expect(project.read('node.yaml')).not.toContain('DI_16');

  expect(await admin.refusal(RAIL, { modules: [{ article: '750-4300' }] })).toMatch(/^400 .*750-4300/);
  for (const origins of [[0, 0], [0, 9], [0]]) {
    expect(await admin.refusal(RAIL, { modules: modules.slice(0, 2), origins })).toMatch('400 "origins" must');
  }
  expect(await admin.call('GET /api/config/catalogue')).toContainEqual(expect.objectContaining({ article: '750-430' }));
});

it('keeps a module alias in its place when a module is inserted, and reports one that loses its module', async () => {
  const plant = 'node: node.yaml\ninputs:\n  far: { type: di, module: 1, channel: 1 }';
  const project = new Project({ 'node.yaml': NODE, 'plant.yaml': plant });
  const { admin } = await serveProject(project, ['--scenario', './plant.yaml']);
  const { modules } = await admin.call('GET /api/config/modules');
  expect((await admin.call(RAIL, { modules: ['DO_16', ...modules] })).errors).toEqual([]);
  expect((await admin.call('GET /api/node')).modules[5].channels[1].alias).toBe('far');
  expect((await admin.call(RAIL, { modules: modules.slice(0, 4) })).errors).toEqual([expect.stringContaining('far')]);
});

it('derives the address from the DIP switch, keeps it over a restart, and drops it at a factory reset', async () => {
  const project = new Project({ 'node.yaml': NODE });
  const first = await serveProject(project);
  const set = (body: object) => first.admin.call('PUT /api/config/network', body);
  expect((await set({ port: { address: '192.168.1.7' } })).addressAfterRestart).toBe('192.168.1.7');
  const byDhcp = await set({ dip: 255 });
  expect(byDhcp.addressAfterRestart).toBe(byDhcp.port.dhcpAddress);
  expect(await set({ dip: 33 })).toMatchObject({ addressAfterRestart: '192.168.1.33', restartRequired: true });
  await first.admin.call('POST /api/config/restart');
  const applied = { dip: 33, address: '192.168.1.33', restartRequired: false, dedicated: false };
  expect(await first.admin.call('GET /api/config/network')).toMatchObject(applied);
  await first.stop();

  const { admin } = await serveProject(project);
  expect(await admin.call('GET /api/config/network')).toMatchObject(applied);
  await admin.call('POST /api/config/factory-reset');
  expect((await admin.call('GET /api/config/network')).dip).toBe(0);
});

it('writes the watchdog settings as a master would, refusals and their count included', async () => {
  const { admin, master } = await serveProject(new Project({ 'node.yaml': NODE }));
  const plc = master();
  const settings = await admin.call('PUT /api/config/coupler', { watchdog: { timeMs: 60_000 } });
  expect(await admin.call('GET /api/config/coupler')).toEqual(settings);
  expect(await plc.ask(frame('03 1000 0001'))).toBe(frame('03 02 0258'));
  await plc.ask(frame('06 1003 0001'));
  const refusals = async () => (await admin.call('GET /api/diagnostics')).statistics.BadData;
  expect(await plc.ask(frame('06 1000 0005'))).toBe(frame('86 03'));
  expect(await refusals()).toBe(1);
  expect(await admin.refusal('PUT /api/config/coupler', { watchdog: { timeMs: 500 } })).toMatch(/^40[09] .*watchdog/);
  expect(await refusals()).toBe(2);
});

it('carries modules, names, ranges and settings to another bench in one file', async () => {
  const from = (await serveProject(new Project({ 'node.yaml': NODE }))).admin;
  await from.call('PUT /api/config/coupler', { idleTimeoutMs: 5000 });
  await from.call('PUT /api/config/channel-ranges', { 'AO0.0': [10, 20] });
  const exported = await from.send('GET /api/config/export');
  expect(exported.headers['content-disposition']).toContain('station.json');

  const to = (await serveProject(new Project({ 'node.yaml': 'modules: [DO_16]' }))).admin;
  await to.call('POST /api/config/import', `\ufeff${exported.text}`);
  for (const page of ['channel-names', 'channel-ranges', 'coupler', 'mapping']) {
    expect(await to.call(`GET /api/config/${page}`)).toEqual(await from.call(`GET /api/config/${page}`));
  }
});

it("edits a register map's points, and exports and imports them whole", async () => {
  const voltage = { name: 'voltage', type: 'ai', table: 'holding', address: 100, format: 'float32', order: 'CDAB' };
  const project = new Project({ 'node.yaml': JSON.stringify({ device: 'register-map', points: [voltage] }) });
  const { admin, master } = await serveProject(project);
  const run = { name: 'run', type: 'do', table: 'coil', address: 3, momentary: true, description: '=1+1, "twice"' };
  const { points } = await admin.call('PUT /api/config/points', { points: [voltage, run] });
  expect(points).toMatchObject([voltage, run]);
  const csv: string = await admin.call('GET /api/config/points/export');
  expect(csv).not.toMatch(/,"?=1/);

  await admin.call('PUT /api/config/points', { points: [run] });
  const upload = (text: string) => ({ format: 'csv', base64: Buffer.from(text).toString('base64') });
  await admin.call('POST /api/config/points/import', upload(csv));
  expect(await admin.call('GET /api/config/points')).toEqual({ points });
  await admin.call('POST /api/signals/voltage', { action: 'set', value: 230.5 });
  expect(await master().ask(frame('03 0064 0002'))).toBe(frame('03 04 8000 4366'));

  const broken = upload(csv.replace('float32', 'float33'));
  expect(await admin.refusal('POST /api/config/points/import', broken)).toMatch(/^400 upload.csv:2: .*float33/);
  expect(await admin.refusal('POST /api/config/points/import', { ...broken, format: 'xlsx' })).toMatch(/^400 /);
  expect(await admin.refusal('PUT /api/config/points', { points: 'node.yaml' })).toMatch(/^400 /);
});
