import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  alert,
  button,
  card,
  downloadFrom,
  enter,
  eventually,
  fact,
  field,
  goTo,
  inChromium,
  logIn,
  masterOf,
  rowsOf,
  statusBar,
  toggle,
  uploadTo,
} from './support.ts';

const serve = inChromium();

const articles = async (page: Page): Promise<string> => (await rowsOf(page, 'Modules', 'Article')).join(' ');

async function confirm(page: Page, label: string): Promise<void> {
  await button(page, label).click();
  await button(page.getByRole('dialog'), label).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

test('modules are dragged, moved, inserted and removed, and a master and another browser follow', async () => {
  const served = await serve();
  const [page, other] = await served.openTwo('config', 'config/mapping');
  const master = await masterOf(page);
  const row = (article: string) => page.getByRole('row', { name: article });
  expect(await master.read('holding', 0x1022, 4)).toEqual([32, 32, 8, 24]);

  await row('DI_16').dragTo(row('750-430'));
  await eventually(() => articles(page)).toBe('DI_16 750-430 750-530 AI_2 AO_2 750-600');
  await button(page, 'Move 750-530 in slot 2 down').press('Enter');
  await eventually(() => articles(page)).toBe('DI_16 750-430 AI_2 750-530 AO_2 750-600');
  await button(page, 'Move 750-530 in slot 3 down').and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Enter');
  await eventually(() => articles(page)).toBe('DI_16 750-430 AI_2 AO_2 750-530 750-600');

  await button(page, 'Remove AO_2 in slot 3').click();
  await eventually(() => fact(page, 'Analog outputs')).toBe('0 bits');
  await page.getByLabel('Module', { exact: true }).selectOption('750-455');
  expect(await page.getByLabel('Place').locator(':checked').innerText()).toBe('Before slot 4 (750-600)');
  await page.getByLabel('Place').selectOption('2');
  await button(page, 'Insert').click();
  await eventually(() => articles(page)).toBe('DI_16 750-430 750-455 AI_2 750-530 750-600');
  await eventually(() => card(page, 'Reconfiguration log').getByRole('listitem').count()).toBe(5);
  expect(await master.read('holding', 0x1022, 4)).toEqual([0, 96, 8, 24]);
  expect((await master.read('holding', 0x2030, 4))[3]).toBe(455);
  await eventually(() => rowsOf(other, 'Mapping', 'Article', 'Bits in (RO)')).toContainEqual(['750-430', '16-23']);

  await statusBar(other).getByText('Not saved').waitFor();
  await button(page, 'SAVE CONFIG').click();
  await statusBar(other).getByText('Not saved').waitFor({ state: 'detached' });
  expect(served.project.read('node.yaml')).toMatch(/# The cabinet by the door.*DI_16.*750-430.*750-455/s);
  await goTo(other, 'Overview');
  await toggle(other, 'DI1.0 start').click();
  await eventually(() => master.read('discrete', 16)).toEqual([1]);
});

test('an alias by module stays, one by pool shifts, and one that loses its module is reported', async () => {
  const plant = {
    'plant.yaml': `
      node: node.yaml
      inputs:
        door: { type: di, module: 1, channel: 9 }
        gate: { type: di, channel: 10 }
      `,
  };
  const [page, other] = await (await serve(plant, ['serve', '--scenario', 'plant.yaml'])).openTwo('config', '');
  const aliases = async () =>
    (await rowsOf(other, 'Channels', 'Name', 'Code', 'Module')).filter(([name]) => /door|gate/.test(name!)).join(' ');
  const insert = async (article: string, slot: number) => {
    await page.getByLabel('Module', { exact: true }).selectOption(article);
    await page.getByLabel('Place').selectOption(String(slot));
    await button(page, 'Insert').click();
    await button(page, `Remove ${article} in slot ${slot}`).waitFor();
  };
  await other.getByText('Named', { exact: true }).click();
  await eventually(aliases).toBe('gate,DI1.2,DI_16 door,DI1.9,DI_16');

  await insert('750-402', 0);
  await button(page, 'Remove 750-430 in slot 1').click();
  await eventually(aliases).toBe('gate,DI1.6,DI_16 door,DI1.9,DI_16');

  await button(page, 'Remove DI_16 in slot 4').click();
  await card(page, 'Modules').getByRole('alert').getByText('door').waitFor();
  await eventually(aliases).toBe('');
});

test('names and ranges are edited, exported and imported', async () => {
  const page = await (await serve()).open('config/names');
  await enter(field(page, 'Name of DI0.2'), 'door_closed');
  await page.getByRole('searchbox').fill('AI0');
  await enter(field(page, 'Display range of AI0.0'), '5 to 5');
  await page.getByRole('alert').waitFor();
  await enter(field(page, 'Display range of AI0.0'), '-100 to 100');
  await eventually(() => rowsOf(page, 'Names', 'In engineering units')).toEqual([['-100 to 100'], ['0 to 4095']]);
  const exported = await downloadFrom(button(page, 'Export'));
  expect(exported.name).toMatch(/^rack.*\.json$/);

  await confirm(page, 'Factory reset');
  await eventually(() => field(page, 'Display range of AI0.0').inputValue()).toBe('0 to 4095');
  await uploadTo(button(page, 'Import'), 'notes.json', 'modules: []');
  await alert(page, 'notes.json is not JSON').waitFor();
  await uploadTo(button(page, 'Import'), 'wrong.json', exported.text.replace('750-530', '750-9999'));
  await alert(page, '750-9999').waitFor();
  // As PowerShell saves it.
  await uploadTo(button(page, 'Import'), exported.name, Buffer.from(`\ufeff${exported.text}`, 'utf16le'));
  await eventually(() => field(page, 'Display range of AI0.0').inputValue()).toBe('-100 to 100');

  await goTo(page, 'Overview');
  await toggle(page, 'DI0.2 door_closed').waitFor();
  await enter(field(page, 'AI0.0 level'), '-50');
  await eventually(() => page.locator('.gauge .bar-fill').first().getAttribute('style')).toBe('height: 25%;');
});

test('the DIP switch gives the address after a restart, is kept, and is cleared by a factory reset', async () => {
  const served = await serve();
  const [page, other] = await served.openTwo('config/network', '');
  const addresses = () =>
    Promise.all(['Address in effect', 'Address after a restart'].map((label) => fact(page, label)));
  const flip = async (...poles: number[]) => {
    for (const pole of poles) {
      const control = toggle(page, `DIP ${pole}`);
      const before = await control.isChecked();
      await control.press('Space');
      await eventually(() => control.isChecked()).toBe(!before);
    }
  };

  await enter(field(page, 'IP address'), '127.0.0.300');
  await alert(page, 'IPv4').waitFor();
  await enter(field(page, 'IP address'), '127.0.0.9');
  await eventually(addresses).toEqual(['127.0.0.1', '127.0.0.9']);
  await flip(1, 6);
  expect(await addresses()).toEqual(['127.0.0.1', '192.168.1.33']);
  await page.getByRole('main').getByText('Restart required').waitFor();
  await statusBar(other).getByText('Restart required').waitFor();
  await confirm(page, 'Restart node');
  await eventually(addresses).toEqual(['192.168.1.33', '192.168.1.33']);
  for (const each of [page, other]) await eventually(() => each.getByText('Restart required').count()).toBe(0);

  await served.process.kill('SIGTERM');
  await served.start();
  await logIn(page);
  await eventually(() => fact(page, 'Switch value')).toBe('33 (host number)');
  await flip(2, 3, 4, 5, 7, 8);
  expect(await addresses()).toEqual(['192.168.1.33', await field(page, 'DHCP address').inputValue()]);

  await confirm(page, 'Factory reset');
  await eventually(() => fact(page, 'Switch value')).toBe('0 (stored port settings)');
  expect(await field(page, 'IP address').inputValue()).toBe('127.0.0.1');
});

test('the Modbus settings are the registers, with their rules', async () => {
  const [page, other] = await (await serve()).openTwo('config/modbus', 'diagnostics');
  const master = await masterOf(page);
  const timeout = field(page, 'Timeout (ms)');

  await enter(timeout, '600000');
  await eventually(() => master.read('holding', 0x1000)).toEqual([6000]);
  await master.write('holding', 0x1030, 77);
  await eventually(() => field(page, 'Idle time limit (ms)').inputValue()).toBe('7700');

  await master.write('holding', 0x1003, 1);
  await card(page, 'Modbus watchdog').getByText('running').waitFor();
  await enter(timeout, '5000');
  await alert(page, 'locked while the watchdog is active').waitFor();
  expect(await master.read('holding', 0x1000)).toEqual([6000]);
  await eventually(() => fact(other, 'Bad data')).toBe('1');
  await expect(master.write('holding', 0x1000, 50)).rejects.toThrow('Illegal data value');
  await eventually(() => fact(other, 'Bad data')).toBe('2');
});
