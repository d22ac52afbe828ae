import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  alert,
  button,
  card,
  enter,
  eventually,
  field,
  goTo,
  inChromium,
  masterOf,
  rowsOf,
  statusBar,
  toggle,
} from './support.ts';

const serve = inChromium();

const SCALED = {
  'plant.yaml': `
    node: node.yaml
    inputs:
      depth: { type: ai, channel: 1, scale: 0.5, offset: 10, unit: cm }
    `,
};
const ARGS = ['serve', '--scenario', 'plant.yaml'];

const onRail = (page: Page, name: string | RegExp): Locator =>
  card(page, 'DIN rail').getByRole('button', { name, exact: true });
const boxOf = async (locator: Locator) => (await locator.boundingBox())!;

test('the list and the rail show the node as configured', async () => {
  const [page, other] = await (await serve()).openTwo();
  const slots = await page.locator('.module').evaluateAll((modules) => modules.map((module) => module.ariaLabel));
  expect(slots).toEqual(
    ['750-430', '750-530', 'AI_2', 'AO_2', 'DI_16', '750-600'].map((article, slot) => `Slot ${slot}: ${article}`),
  );
  expect(await page.locator('button.designation').allInnerTexts()).toEqual(['DI0', 'DO0', 'AI0', 'AO0', 'DI1']);

  const listed = () => rowsOf(page, 'Channels', 'Code', 'Name', 'Module', 'Table', 'Wire', 'Manual');
  expect((await listed()).slice(0, 3)).toEqual([
    ['DI0.0', 'start', '750-430', 'discrete', '0', '10001'],
    ['DI0.1', 'stop', '750-430', 'discrete', '1', '10002'],
    ['DI0.2', 'DI 2', '750-430', 'discrete', '2', '10003'],
  ]);
  await other.getByText('Named', { exact: true }).click();
  await eventually(() => rowsOf(other, 'Channels', 'Code', 'Name', 'Wire')).toEqual([
    ['DI0.0', 'start', '0'],
    ['DI0.1', 'stop', '1'],
    ['DO0.0', 'pump', '0'],
    ['AI0.0', 'level', '0'],
  ]);
  await page.getByRole('searchbox').fill('LEVEL');
  await eventually(listed).toEqual([['AI0.0', 'level', 'AI_2', 'input', '0', '30001']]);
  await page.getByRole('searchbox').fill('DI1.15');
  await eventually(listed).toEqual([['DI1.15', 'DI 15', 'DI_16', 'discrete', '23', '10024']]);
  await page.getByRole('searchbox').fill('nothing');
  await page.getByText('No channel matches').waitFor();

  // Thin housings, columns of eight, the number under its lamp, and the designation at the lower left.
  const housing = await boxOf(page.getByRole('listitem', { name: 'Slot 4: DI_16' }));
  const [first, eighth, ninth] = await Promise.all(
    ['DI1.0', 'DI1.7', 'DI1.8'].map((code) => boxOf(onRail(page, code))),
  );
  expect(housing.height / housing.width).toBeGreaterThan(5);
  expect([eighth!.x, ninth!.y]).toEqual([first!.x, first!.y]);
  expect(ninth!.x).toBeGreaterThan(first!.x);
  expect(await onRail(page, 'DI1.8').innerText()).toBe('8');
  const tops = (within: Locator, ...parts: string[]) =>
    Promise.all(parts.map(async (part) => (await boxOf(within.locator(part))).y));
  const lamp = await tops(onRail(page, 'DI1.8'), '.lamp', '.channel-number');
  const gauge = await tops(
    page.locator('.gauge').first(),
    '.channel-number >> nth=0',
    '.over',
    '.bar',
    '.under',
    '.channel-number >> nth=1',
  );
  for (const stack of [lamp, gauge]) expect(stack).toEqual([...new Set(stack)].sort((a, b) => a - b));
  const designation = await boxOf(onRail(page, 'DI1'));
  expect(designation.y).toBeGreaterThan(eighth!.y + eighth!.height);
  expect(designation.x - housing.x).toBeLessThan(3);
});

test('two browsers and a master agree, whichever of them writes', async () => {
  const served = await serve();
  const [one, other] = await Promise.all([served.open(), served.open()]);
  const master = await masterOf(one);

  await onRail(one, 'DO0.0 pump').click();
  await eventually(() => toggle(other, 'DO0.0 pump').innerText()).toBe('ON');
  expect(await master.read('coil', 0x200, 2)).toEqual([1, 0]);

  await master.write('coil', 0, 0);
  await master.write('coil', 1, 1);
  await master.write('holding', 1, 1234);
  for (const page of [one, other]) {
    await eventually(() => field(page, 'AO0.1').inputValue()).toBe('1234');
    expect(await onRail(page, 'DO0.0 pump').getAttribute('aria-pressed')).toBe('false');
    expect(await onRail(page, 'DO0.1').getAttribute('aria-pressed')).toBe('true');
  }

  await toggle(other, 'DI0.1 stop').click();
  await eventually(() => onRail(one, 'DI0.1 stop').getAttribute('aria-pressed')).toBe('true');
  expect(await master.read('discrete', 0, 3)).toEqual([0, 1, 0]);
});

test('analog values are entered in engineering units, or by a click on a bar', async () => {
  const [page, other] = await (await serve(SCALED, ARGS)).openTwo();
  const master = await masterOf(page);
  const depth = field(page, 'AI0.1 depth');
  const counts = async (address: number) => (await master.read('input', address))[0]!;

  await enter(depth, '110,5');
  await eventually(() => counts(1)).toBe(201);
  await eventually(() => field(other, 'AI0.1 depth').inputValue()).toBe('110.5');
  for (const [typed, refusal] of [
    ['1,000', 'can be read in two ways'],
    ['deep', 'is not a number'],
    ['99999', /99999/],
  ] as const) {
    await enter(depth, typed);
    await alert(page, refusal).waitFor();
  }
  await depth.press('Escape');
  await eventually(() => depth.inputValue()).toBe('110.5');
  expect(await counts(1)).toBe(201);

  const bar = onRail(page, /^AI0.0/);
  const { width, height } = await boxOf(bar);
  await bar.click({ position: { x: width / 2, y: height / 4 } });
  await eventually(() => counts(0)).toBeGreaterThan(0);
  expect((await counts(0)) / 4095).toBeCloseTo(0.75, 1);
  await eventually(async () => (await boxOf(bar.locator('.bar-fill'))).height / height).toBeCloseTo(0.75, 1);

  const meter = page.locator('.gauge .meter').first();
  for (const [typed, limit, word] of [
    ['4096', 'over', 4096],
    ['-2', 'under', 0xfffe],
    ['4095', null, 4095],
  ] as const) {
    await enter(field(page, 'AI0.0 level'), typed);
    await eventually(() => meter.getAttribute('data-limit')).toBe(limit);
    expect(await page.getByText(/^(Over|Under) range$/).count()).toBe(limit ? 1 : 0);
    expect(await counts(0)).toBe(word);
  }
});

test('pulse, ramp and force reach the master, and the trend draws them', async () => {
  const page = await (await serve()).open();
  const master = await masterOf(page);
  const dialog = page.getByRole('dialog');

  await button(page, 'Pulse, ramp or force DI0.0 start').click();
  await enter(field(dialog, 'For'), '1h');
  await eventually(() => master.read('discrete', 0)).toEqual([1]);
  await enter(field(dialog, 'For'), '50ms');
  await eventually(() => master.read('discrete', 0)).toEqual([0]);
  await enter(field(dialog, 'For'), 'soon');
  await alert(page, 'is not a length of time').waitFor();
  await page.keyboard.press('Escape');

  await button(page, 'Pulse, ramp or force AI0.0 level').click();
  await field(dialog, 'Ramp to').fill('3000');
  await enter(field(dialog, 'Over'), '1h');
  await eventually(() => dialog.locator('.lane-value').innerText()).toMatch(/^\d\d?\.\d+$/);
  await enter(field(dialog, 'Over'), '100ms');
  await eventually(() => master.read('input', 0)).toEqual([3000]);
  await enter(field(dialog, 'Force to'), '12');
  await dialog.getByText('PLC sees 12').waitFor();
  expect(await master.read('input', 0)).toEqual([12]);
  await page.keyboard.press('Escape');

  await goTo(page, 'Trends');
  const lane = card(page, 'AI0.0 level');
  await eventually(() => lane.locator('.lane-value').innerText()).toBe('3000');
  const hasLines = (canvas: HTMLCanvasElement) => {
    const pixels = new Uint32Array(
      canvas.getContext('2d')!.getImageData(0, 0, canvas.width || 1, canvas.height || 1).data.buffer,
    );
    return [pixels.includes(0xffd68a2b), pixels.includes(0xff2b82d9)];
  };
  await eventually(() => lane.locator('canvas').evaluate(hasLines)).toEqual([true, true]);
  await enter(page.getByLabel('Signal'), 'AO0.1');
  await button(page, 'Remove AI0.0 level').click();
  await page.reload();
  await card(page, 'AO0.1').waitFor();
  expect(await lane.count()).toBe(0);

  await statusBar(page).getByText('1 force').click();
  await eventually(() => rowsOf(page, 'Forces', 'Signal', 'Forced to')).toEqual([['AI0.0 level', '12']]);
  await button(page, 'Release').click();
  await eventually(() => master.read('input', 0)).toEqual([3000]);
});

test('64 modules are worked from the keyboard, with a few stops for the Tab key', async () => {
  const page = await (await serve({ 'node.yaml': `modules: [${Array(63).fill('DI_16')}, AI_2]` })).open();
  const master = await masterOf(page);
  const focused = () => page.evaluate(() => document.activeElement!.ariaLabel ?? document.activeElement!.tagName);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await button(page, 'Log out').focus();
  const stops = [];
  for (let stop = 0; stop < 6; stop++) stops.push(await press('Tab').then(focused));
  expect(stops).toEqual(['DI0.0', 'Search channels', 'INPUT', 'DI0.0', 'Pulse, ramp or force DI0.0', 'A']);

  await press(...Array(5).fill('Shift+Tab'), 'ArrowRight', 'ArrowDown', 'Space');
  await eventually(() => master.read('discrete', 16, 2)).toEqual([0, 1]);
  await press('End', 'Enter');
  await page.getByRole('dialog', { name: 'AI0.0' }).waitFor();
  await page.keyboard.type('77\n');
  await eventually(() => master.read('input', 0)).toEqual([77]);
  await press('Escape');
  await eventually(focused).toBe('AI0.0');

  // Far past the rows that were drawn at first.
  await press('Tab', 'Tab', 'Tab', ...Array(12).fill('PageDown'), 'ArrowDown', 'Space');
  expect(await focused()).toBe('DI6.1');
  await eventually(() => master.read('discrete', 96, 2)).toEqual([0, 1]);

  await press('/');
  await page.keyboard.type('ai0.1');
  await press('Tab', 'Tab');
  await page.keyboard.type('5\n');
  await eventually(() => master.read('input', 1)).toEqual([5]);
});
