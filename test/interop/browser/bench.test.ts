import { expect, test } from 'vitest';
import { BENCH, FOLLOWER } from '../../support/project.ts';
import {
  alert,
  button,
  card,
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
} from './support.ts';

const serve = inChromium();

test('diagnostics are live, the statistics reset, and the trace filters', async () => {
  const [page, other] = await (await serve()).openTwo('diagnostics');
  const master = await masterOf(page);
  expect(await fact(page, 'Watchdog')).toBe('inactive');
  await expect(master.read('holding', 0x5000)).rejects.toThrow('Illegal data address');
  await master.write('holding', 0x1000, 6000);
  await master.write('holding', 0x1003, 1);
  await eventually(() => fact(page, 'Watchdog')).toBe('running');
  await eventually(() => fact(other, 'Bad address')).toBe('1');

  await button(card(page, 'Statistics'), 'Reset').click();
  for (const each of [page, other]) await eventually(() => fact(each, 'Bad address')).toBe('0');
  expect(await master.read('holding', 0x1029, 8)).toEqual(Array(8).fill(0));

  await goTo(page, 'Traffic');
  const traffic = () => rowsOf(page, 'Transactions', 'From', 'FC', 'Outcome', 'Reply');
  await eventually(async () => (await traffic()).length).toBeGreaterThan(3);
  await page.getByText('Exceptions', { exact: true }).click();
  await eventually(traffic).toEqual([['network', '3', 'Exception 2', expect.stringContaining('BadAddress')]]);
  await page.getByText('All', { exact: true }).click();
  await page.getByRole('searchbox').fill('0x1003');
  await eventually(traffic).toEqual([['network', '6', 'OK', 'done']]);
});

test('faults of the node, the wire and a sensor are injected and cleared', async () => {
  const page = await (await serve()).open('forces');
  const master = await masterOf(page);
  const form = card(page, 'Inject a fault');
  const inject = async (type: string, fields: Record<string, string>) => {
    await form.getByLabel('Fault', { exact: true }).selectOption(type);
    for (const [name, text] of Object.entries(fields)) {
      const control = form.locator(`[name="${name}"]`);
      await (type === 'exception' ? control.selectOption(text) : control.fill(text));
    }
    await form.getByRole('button').click();
    await page.getByRole('table', { name: 'Faults' }).getByText(type, { exact: true }).waitFor();
  };

  await inject('led', { code: '4', argument: '2' });
  await inject('stuck', { signal: 'level', value: '321' });
  expect(await master.read('holding', 0x1020, 2)).toEqual([4, 2]);
  expect(await master.read('input', 0)).toEqual([321]);
  await inject('exception', { code: '6' });
  await expect(master.read('input', 0)).rejects.toThrow('busy');
  await statusBar(page).getByText('3 faults').waitFor();

  await button(page.getByRole('row', { name: 'exception' }), 'Clear').click();
  await statusBar(page).getByText('2 faults').waitFor();
  expect(await master.read('input', 0)).toEqual([321]);
  await button(page, 'Clear all').click();
  await page.getByText('No fault is injected').waitFor();
  expect(await master.read('input', 0)).toEqual([0]);

  await field(page, 'Wire address').fill('0x0001');
  await enter(field(page, 'Raw value'), '55');
  await eventually(() => master.read('holding', 0x201)).toEqual([55]);
});

test("the built-in PLC's variables are watched and set", async () => {
  const control = FOLLOWER.replace('delay : TON;', 'delay : TON; bias : INT; share : REAL := 0.4;').replace(
    ':= level',
    ':= level + bias',
  );
  const page = await (
    await serve({ 'plant.yaml': BENCH, 'control.st': control }, ['serve', '--scenario', 'plant.yaml'])
  ).open('plc');
  await enter(field(page, 'Main.bias'), '42');
  await page.getByRole('searchbox').fill('speed');
  await eventually(() => rowsOf(page, 'Variables', 'Variable', 'Type', 'Value')).toEqual([['Main.speed', 'INT', '42']]);
  await page.getByRole('searchbox').fill('share');
  await eventually(() => rowsOf(page, 'Variables', 'Value')).toEqual([['0.4']]);
});

test('a wrong password is refused, and a witness watches but changes nothing', async () => {
  const served = await serve();
  const witness = await served.visit();
  await field(witness, 'User name').waitFor();
  await witness.keyboard.type('witness');
  await enter(witness.getByLabel('Password'), 'wrong');
  await alert(witness, /password/).waitFor();
  await logIn(witness, 'witness');
  await witness.getByRole('banner').getByText('Witness', { exact: true }).waitFor();

  const master = await masterOf(witness);
  await master.write('coil', 0, 1);
  await eventually(() => toggle(witness, 'DO0.0 pump').innerText()).toBe('ON');
  await toggle(witness, 'DO0.0 pump').click({ force: true });
  await alert(witness, 'a witness can watch, and change nothing').waitFor();
  expect(await master.read('coil', 0x200)).toEqual([1]);
  expect(await field(witness, 'AI0.0 level').isEditable()).toBe(false);
  await goTo(witness, 'Configuration');
  expect(await button(witness, 'SAVE CONFIG').isDisabled()).toBe(true);

  await button(witness, 'Log out').click();
  await button(witness, 'Log in').waitFor();
  await witness.reload();
  await button(witness, 'Log in').waitFor();
});

test('a silent bench shows no value, and the page comes back by itself', async () => {
  const served = await serve();
  const page = await served.open();
  await enter(field(page, 'AI0.0 level'), '500');
  await toggle(page, 'DI0.0 start').click();
  const shown = () => Promise.all([toggle(page, 'DI0.0 start').innerText(), field(page, 'AI0.0 level').inputValue()]);
  await eventually(shown).toEqual(['ON', '500']);

  // The socket stays open, as it would with a pulled cable.
  void served.process.kill('SIGSTOP');
  await alert(page, 'The connection to the bench is lost').waitFor();
  expect(await shown()).toEqual(['–', '–']);
  expect(await page.locator('[aria-pressed="true"]').count()).toBe(0);
  expect(await statusBar(page).innerText()).toMatch(/^Disconnected/);
  void served.process.kill('SIGCONT');
  await eventually(shown).toEqual(['ON', '500']);
  expect(await alert(page, 'lost').count()).toBe(0);

  await served.process.kill('SIGTERM');
  await served.start();
  await page.getByText('Your session has ended').waitFor();
  await logIn(page);
  await eventually(shown).toEqual(['OFF', '0']);
});

test('names and labels stay text on every page', async () => {
  const markup = '<img src=x onerror=alert(1)><b id=made>';
  const text = JSON.stringify(markup);
  const page = await (
    await serve(
      {
        'node.yaml': `{ name: ${text}, modules: [{ article: AI_2, names: [level] }] }`,
        'test.yaml': `
          name: ${text}
          description: ${text}
          node: node.yaml
          plc: none
          inputs: { depth: { type: ai, channel: 0, unit: ${text} } }
          sequence:
            - assert: { depth: 0, label: ${text} }
            - { prompt: ${text}, confirm: true, timeout: 1h }
          `,
      },
      ['serve', '--scenario', 'test.yaml'],
    )
  ).open();
  await card(page, 'Prompt').getByText(markup).waitFor();
  for (const links of [['Overview'], ['Trends'], ['Forces and faults'], ['Diagnostics'], ['Scenario']]) {
    await goTo(page, ...links);
    await page.getByRole('main').getByText(markup).first().waitFor();
    expect(await page.locator('#made, img[src="x"]').count()).toBe(0);
  }
  await goTo(page, 'Configuration', 'Names and ranges');
  await button(page, 'No, fail the step').click();
  await statusBar(page).getByText('FAIL').waitFor();
  await enter(field(page, 'Name of AI0.0'), markup);
  await alert(page, markup).waitFor();
  expect(await page.locator('#made, img[src="x"]').count()).toBe(0);
  expect(await page.title()).toContain(markup);
});
