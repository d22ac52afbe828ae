import { expect, test } from 'vitest';
import { z } from 'zod';
import { Clock } from '../../src/core/clock.ts';
import { UserError } from '../../src/core/errors.ts';
import { nodeSchema, readNode } from '../../src/devices/index.ts';
import { Entry } from '../../src/files/entry.ts';
import { Door } from '../../src/io/door.ts';
import { nodeFrom, repeat, TestNode, transaction } from '../support/modbus-node.ts';

function mistakeIn(yaml: string): string {
  try {
    nodeFrom(yaml);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
  return 'accepted';
}

test('a node has a name, a device and a place to listen', () => {
  const node = nodeFrom(`name: north
description: The north station
device: wago-750-362
listen: { host: 127.0.0.2, port: 502 }
modules: [DI_8]`);
  expect(node).toMatchObject({ name: 'north', device: 'wago-750-362', listen: { host: '127.0.0.2', port: 502 } });
});

test('by default it is a 750-362 named after its file', () => {
  const at = { file: 'plant/south.yaml', line: 4 };
  const node = readNode(Entry.of({ modules: ['DI_8'] }, at));
  expect(node).toMatchObject({ name: 'south', device: 'wago-750-362', listen: undefined, at });
});

test('two devices from one definition share nothing', () => {
  const { create } = nodeFrom('modules: [AO_2]');
  const [first, second] = [new Door(new Clock(1), create), new Door(new Clock(1), create)];
  for (const writeAddress of [0, 0x1037]) {
    first.serve(transaction({ functionCode: 6, writeAddress, writeCount: 1, written: [8] }));
  }
  expect([first, second].map(({ device, replyDelay }) => [device.image.outputs[0], replyDelay])).toEqual([
    [8, 8000],
    [0, 0],
  ]);
});

test.each([
  ['750-430', '750-430'],
  ['430', '750-430'],
  ['750430', '750-430'],
  ['750 430', '750-430'],
  ['0750-0430', '750-430'],
  ['WAGO 750-430', '750-430'],
  ['7501415', '750-1415'],
  ['753-430', '753-430'],
  ['750-430/025-000', '750-430/025-000'],
  ['0750-0430/0040-0000', '750-430/040-000'],
  ['di8', 'DI_8'],
  ['{ article: 430 }', '750-430'],
])('%s is the article %s', (written, article) => {
  const { channels } = new TestNode(`modules: [${written}]`).door.device;
  expect(channels.map((channel) => channel.article)).toEqual(Array(8).fill(article));
});

test.each([
  ['module: [DI_8]', '1: unknown key "module" in the node; did you mean "modules"?'],
  ['name: lonely', '1: "modules" is missing'],
  ['modules: []', '1: modules must be a list of at least 1, not a list of 0'],
  ['- DI_8', '1: the node must be a map of keys and values, not a list of 1'],
  ['modules: [DI_8]\ndevice: wago-750-326', '2: unknown device "wago-750-326"; did you mean "wago-750-362"?'],
  [
    'modules: [DI_8]\ndevice: 362',
    '2: unknown device "362"; expected one of wago-750-362, wago-750-352, beckhoff-bk9000, adam-4000, register-map',
  ],
  ['modules:\n- DI_8\n- 750-4300', '3: unknown article "750-4300"; did you mean "750-400"?'],
  ['modules:\n- names: [a]\n  article: DI_9', '3: unknown article "DI_9"; did you mean "DI_8"?'],
  [
    'modules: [750-461/000-200]',
    '1: unknown article "750-461/000-200"; a variant may differ in its process data, so write 750-461 only if this one does not',
  ],
  ['modules:\n- { article: DI_8, name: a }', '2: unknown key "name" in modules; did you mean "names"?'],
  ['modules:\n- { names: [a] }', '2: "article" is missing'],
  ['modules:\n- article: AI_2\n  names: [a, b, c]', '3: too many names: AI_2 takes 2, not 3'],
  [
    'modules:\n- { article: DI_8, names: [run] }\n- { article: DO_8, names: [~, run] }',
    '3: the name "run" is given twice, to DI0.0 and DO0.1',
  ],
  ['modules: [{ article: DI_8, names: [DI0.1] }]', '1: "DI0.1" is the I/O code of a channel, so it cannot be a name'],
  [
    'modules: [{ article: DI_8, names: [a b] }]',
    '1: names must be a name that starts with a letter and has no spaces or operators, not "a b"',
  ],
  ['modules: [{ article: 750-455, range: 0-10V }]', '1: 750-455 (4 analog inputs, 4-20 mA) has no "range" to set'],
  ['modules: [{ article: 750-622, size: 3 }]', '1: size of 750-622 must be one of 2, 4, 6, 8, not "3"'],
  [
    `modules: [${repeat('750-496', 127)}, 750-455,\n  DI_8]`,
    '2: with this DI_8 the inputs take 1021 words; the coupler has room for 1020',
  ],
  [
    `modules: [${repeat('DO_16', 128)}]`,
    '1: with this DO_16 the outputs take 2048 bits; the coupler has room for 2040',
  ],
  [`modules: [${repeat('750-400', 256)}]`, '1: a node has at most 255 modules with process data'],
  ['modules: [DI_8]\nwatchdog: { tiem: 1s }', '2: unknown key "tiem" in watchdog; did you mean "time"?'],
  ['modules: [DI_8]\nwatchdog: { type: fast }', '2: type must be one of standard, alternative, not "fast"'],
  [
    'modules: [DI_8]\nwatchdog: { time: 250ms }',
    '2: time must be a multiple of 100 ms, up to 1 h 49 min 13.5 s, not "250ms"',
  ],
  [
    'modules: [DI_8]\nwatchdog: { time: 10 }',
    '2: time must be a duration with its unit, such as 250ms, 2s, 10min, 1h or 28d, not 10',
  ],
  ['modules: [DI_8]\nresponse_delay: 50ms', '2: response_delay must be a multiple of 1 ms, up to 32 ms, not "50ms"'],
  ['modules: [DI_8]\nmac: 00:30:DE', '2: mac must be six bytes such as 00:30:DE:00:00:01, not "00:30:DE"'],
  ['modules: [DI_8]\nidentity: { description: Köln }', '2: description must be plain ASCII text, not "Köln"'],
  ['modules: [DI_8]\nlisten: { port: 70000 }', '2: port must be at most 65535, not 70000'],
])('mistake %#', (yaml, message) => {
  expect(mistakeIn(yaml)).toBe(`node.yaml:${message}`);
});

test('the JSON Schema describes every key, and allows no others', () => {
  const objects: z.core.JSONSchema.BaseSchema[] = [];
  JSON.stringify(z.toJSONSchema(nodeSchema, { io: 'input' }), (_, value) => {
    if (value?.type === 'object' && value.properties) objects.push(value);
    return value;
  });
  expect(new Set(objects.map(({ additionalProperties }) => additionalProperties))).toEqual(new Set([false]));
  const keys = objects.flatMap(({ properties }) => Object.entries(properties!));
  expect(keys.filter(([, key]) => typeof key !== 'object' || !key.description)).toEqual([]);
});
