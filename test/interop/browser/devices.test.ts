import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  alert,
  button,
  card,
  downloadFrom,
  enter,
  eventually,
  goTo,
  inChromium,
  masterOf,
  rowsOf,
  statusBar,
  toggle,
  uploadTo,
} from './support.ts';

const serve = inChromium();

const METER = `
  name: meter
  device: register-map
  points:
    - { name: voltage, unit_id: 1, type: ai, table: holding, reference: 40101, format: float32, order: CDAB, unit: V }
    - { name: start, unit_id: 2, type: do, table: coil, address: 16, momentary: true }
  `;

test('each node of a bench has its own rail, list and master', async () => {
  const nodes = {
    'adam.yaml': '{ name: radar, device: adam-4000, modules: [{ article: ADAM-4055, unit_id: 31 }] }',
    'beckhoff.yaml': '{ name: south, device: beckhoff-bk9000, modules: [KL1408, KL2408] }',
    'meter.yaml': `${METER}  - { name: ready, unit_id: 2, type: di, table: holding, address: 3, bit: 5 }`,
  };
  const args = ['node.yaml', ...Object.keys(nodes)].flatMap((file) => ['--node', file]);
  const page = await (await serve(nodes, ['serve', ...args])).open();
  const choose = async (node: string, device: string, unit?: number) => {
    await page.getByRole('combobox', { name: 'Node' }).selectOption(node);
    await statusBar(page).getByText(device).waitFor();
    return masterOf(page, unit);
  };
  const listed = () => rowsOf(page, 'Channels', 'Code', 'Unit ID', 'Table', 'Wire', 'Manual');
  const rack = await masterOf(page);

  const radar = await choose('radar', 'adam-4000', 31);
  expect(await card(page, 'DIN rail').locator('.designation').allInnerTexts()).toEqual(['DI0', 'DO0']);
  expect(await listed()).toContainEqual(['DO0.0', '31', 'coil', '16', '00017']);
  await toggle(page, 'radar.DI0.1').click();
  await eventually(() => radar.read('coil', 0, 2)).toEqual([0, 1]);

  const south = await choose('south', 'beckhoff-bk9000');
  await toggle(page, 'south.DI0.0').click();
  await eventually(() => south.read('discrete', 0, 2)).toEqual([1, 0]);
  expect(await rack.read('discrete', 0, 2)).toEqual([0, 0]);

  const meter = await choose('meter', 'register-map');
  await enter(page.getByRole('textbox', { name: 'voltage' }), '230.5');
  await eventually(() => meter.read('holding', 100, 2)).toEqual([0x8000, 0x4366]);
  expect(await listed()).toContainEqual(['DI0.0', '2', 'holding', '3.5', '40004.5']);
  // A float without a range is never out of it.
  const bar = () => page.locator('.gauge .bar-fill').getAttribute('style');
  await eventually(bar).toBe('height: 23.1%;');
  expect(await page.getByText('Over range').count()).toBe(0);

  await goTo(page, 'Diagnostics');
  await eventually(() => rowsOf(page, 'Nodes', 'Node', 'Device')).toEqual([
    ['rack', 'wago-750-362'],
    ['radar', 'adam-4000'],
    ['south', 'beckhoff-bk9000'],
    ['meter', 'register-map'],
  ]);
});

async function fillPoint(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(fields)) {
    const control = page.getByRole('dialog').getByLabel(label, { exact: true });
    await (['Type', 'Table', 'Format'].includes(label) ? control.selectOption(value) : control.fill(value));
  }
  await button(page, 'Apply').click();
}

test('points are edited, and survive export and import whole', async () => {
  const page = await (await serve({ 'node.yaml': METER })).open('config');
  const master = await masterOf(page);
  const points = () => rowsOf(page, 'Points', 'Name', 'Unit ID', 'Wire', 'Manual', 'Format', 'Scaling', 'Unit');
  const voltage = ['voltage', '1', '100', '40101', 'float32 CDAB', '', 'V'];
  const start = ['start', '2', '16', '00017', 'momentary', '', ''];
  expect(await points()).toEqual([voltage, start]);

  await button(page, 'Add point').click();
  await fillPoint(page, { Name: 'current', 'Wire address': '101', Scale: '0,1', 'Initial value': '12.5' });
  await alert(page, 'voltage').waitFor();
  await fillPoint(page, { 'Manual address': '40103' });
  await eventually(() => points()).toHaveLength(3);
  expect(await master.read('holding', 102)).toEqual([125]);
  await button(page, 'Edit current').click();
  await fillPoint(page, { 'Engineering unit': 'A' });
  const whole = [voltage, start, ['current', '1', '102', '40103', '', '× 0.1', 'A']];
  await eventually(points).toEqual(whole);

  const exported = await downloadFrom(button(page, 'Export CSV'));
  await button(page, 'Remove voltage').click();
  await eventually(points).toHaveLength(2);
  await expect(master.read('holding', 100)).rejects.toThrow('Illegal data address');
  await uploadTo(button(page, 'Import table'), exported.name, exported.text);
  await eventually(points).toEqual(whole);
  expect((await downloadFrom(button(page, 'Export CSV'))).text).toBe(exported.text);
});
