import { writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { BENCH, FOLLOWER } from '../../support/project.ts';
import {
  alert,
  button,
  card,
  downloadFrom,
  enter,
  eventually,
  field,
  goTo,
  inChromium,
  rowsOf,
  statusBar,
  toggle,
} from './support.ts';

const serve = inChromium();

const FILES = {
  'plant.yaml': BENCH,
  'control.st': FOLLOWER,
  'long.yaml': `
    name: long
    include: plant.yaml
    sequence:
      - set: start = ON
      - assert: { valve: ON, within: 10s, label: the valve opens }
      - assert: { valve: ON, for: 1h, label: it stays open }
    `,
  'asking.yaml': `
    name: asking
    node: node.yaml
    plc: none
    variables: { count: 0 }
    sequence:
      - set: { count: 1 }
      - { prompt: Is the lamp lit?, confirm: true, timeout: 1h }
      - assert: { count: 1, label: the count was left alone }
    `,
};
const ARGS = ['serve', '--scenario', 'plant.yaml'];

async function start(page: Page, name: string): Promise<void> {
  await goTo(page, 'Scenario');
  await page.getByRole('radio', { name }).check();
  await button(page, 'Start').click();
  await card(page, 'Run').getByText('Running', { exact: true }).waitFor();
}

const verdictOf = (page: Page): Promise<string> => card(page, 'Run').getByRole('status').innerText();

test('a running scenario keeps its signals and its modules, and an abort is an ERROR', async () => {
  const served = await serve(FILES, ARGS);
  const [page, other] = await served.openTwo();
  await start(page, 'long');
  await eventually(() => rowsOf(page, 'Checks', 'Verdict', 'Check')).toEqual([['PASS', 'the valve opens']]);
  await eventually(() => card(page, 'Run').innerText()).toMatch(/Current step .*long\.yaml:6/);

  await toggle(other, 'DI0.0 start').click();
  await alert(other, /"start" is driven by .* cannot be changed while the scenario runs/).waitFor();
  expect(await toggle(other, 'DI0.0 start').innerText()).toBe('ON');
  await goTo(other, 'Configuration');
  await button(other, 'Remove DO_8 in slot 1').click();
  await alert(other, /scenario long/).waitFor();
  expect(await rowsOf(other, 'Modules', 'Article')).toHaveLength(4);
  expect(await verdictOf(page)).toBe('Running');
  expect(await rowsOf(page, 'Checks', 'Verdict')).toEqual([['PASS']]);

  await button(page, 'Abort').click();
  await eventually(() => verdictOf(page)).toBe('ERROR');
  await statusBar(other).getByText('ERROR').waitFor();
});

test('a prompt shows on every page of every browser, and the answer goes into the report', async () => {
  const served = await serve(FILES);
  const [page, witness] = await Promise.all([served.open(), served.open('traffic', 'witness')]);
  await start(page, 'asking');
  await card(witness, 'Prompt').getByText('Is the lamp lit?').waitFor();
  expect(await card(witness, 'Prompt').getByRole('button').count()).toBe(0);

  await goTo(page, 'Trends');
  await enter(field(page, 'Your name'), 'Night shift');
  await button(page, 'Yes').click();
  await card(witness, 'Prompt').waitFor({ state: 'detached' });
  await goTo(page, 'Scenario');
  await eventually(() => verdictOf(page)).toBe('PASS');
  await goTo(witness, 'Scenario');
  const report = await downloadFrom(button(witness, 'report.html'));
  expect(report.name).toBe('report.html');
  expect(report.text).toContain('Night shift');

  await start(page, 'asking');
  expect(await field(page, 'Your name').inputValue()).toBe('Night shift');
  await button(page, 'No, fail the step').click();
  await eventually(() => verdictOf(witness)).toBe('FAIL');
});

test('under run, a value can be set while a prompt asks for it, and at no other time', async () => {
  const asking = `
    node: node.yaml
    plc: none
    sequence:
      - { prompt: Fill the tank, until: { level: '> 100' }, timeout: 1h }
      - assert: { level: 200, for: 1h }
    `;
  const served = await serve({ 'fill.yaml': asking }, ['run', 'fill.yaml', '--real-time']);
  const page = await served.open();
  await card(page, 'Prompt').waitFor();
  await enter(field(page, 'AI0.0 level'), '200');
  await card(page, 'Prompt').waitFor({ state: 'detached' });
  expect(await field(page, 'AI0.0 level').isEditable()).toBe(false);
  await goTo(page, 'Scenario');
  await eventually(() => rowsOf(page, 'Checks', 'Verdict', 'Check')).toEqual([['PASS', 'Fill the tank']]);
});

test('what is done by hand downloads as a scenario that passes', async () => {
  const served = await serve(FILES, ARGS);
  const page = await served.open('scenario');
  await button(page, 'Start recording').click();
  await statusBar(page).getByText('Recording').waitFor();
  await goTo(page, 'Overview');
  await toggle(page, 'DI0.0 start').click();
  await eventually(() => toggle(page, 'DO0.0 pump').innerText()).toBe('ON');
  await goTo(page, 'Scenario');
  await button(page, 'Stop recording').click();
  await button(page, 'Start recording').waitFor();

  const { name, text } = await downloadFrom(button(page, 'Download scenario'));
  expect(name).toBe('recording.yaml');
  writeFileSync(served.project.path(name), text);
  const { verdict, checks } = await served.project.run({}, name);
  expect(verdict).toBe('PASS');
  const expected = checks.map((check) => check.expected).join();
  for (const output of ['valve', 'pump']) expect(expected).toMatch(new RegExp(`${output} (RISING|ON)`));
});
