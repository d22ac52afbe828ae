import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ADAM_CATALOGUE } from '../../src/devices/adam/catalogue.ts';
import beckhoff from '../../src/devices/beckhoff/catalogue.json' with { type: 'json' };
import { CATALOGUE } from '../../src/devices/wago/catalogue.ts';
import { TestNode } from '../support/modbus-node.ts';

const pageOf = (name: string) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const page = pageOf('node-files');

test("the manual's node file loads", () => {
  const [, yaml] = /```yaml\r?\n(.*?)```/s.exec(page)!;
  expect(new TestNode(yaml).channel('DI0.3').name).toBe('estop_ok');
});

test('the manual lists every row and format of the catalogue', () => {
  const rows = [
    ...CATALOGUE.modules.map((row) => `| ${row.articles.join(', ').replaceAll('750-', '')} | ${row.description}`),
    ...Object.entries(CATALOGUE.formats).map(
      ([name, { min, max, step }]) => `| ${name} | ${min} to ${max} | ${step} |`,
    ),
  ];
  expect(rows.filter((row) => !page.includes(row))).toEqual([]);
});

test.each(['node-files', 'devices', 'register-maps'])('every node file in %s.md loads', (name) => {
  const nodes = [...pageOf(name).matchAll(/```yaml\r?\n(.*?)```/gs)].map(([, yaml]) => new TestNode(yaml));
  expect(Math.min(...nodes.map(({ door }) => door.device.channels.length), nodes.length)).toBeGreaterThan(0);
});

test('the manual lists every Beckhoff terminal and ADAM module', () => {
  const rows = [...beckhoff.modules, ...ADAM_CATALOGUE.modules].map(
    (row) => `| ${row.articles.join(', ')} | ${row.description} |`,
  );
  expect(rows.filter((row) => !pageOf('devices').includes(row))).toEqual([]);
});
