import { describe, expect, test } from 'vitest';
import { CHANNEL_TYPES } from '../../src/io/channel.ts';
import { repeat, TestNode } from '../support/modbus-node.ts';

const channelsOf = (modules: string) => new TestNode(`modules: [${modules}]`).door.device.channels;

/** The codes of each type, in the order of their addresses. */
function codes(modules: string): Record<string, string> {
  const channels = channelsOf(modules);
  const ofType = (type: string) => channels.filter((channel) => channel.type === type).map(({ code }) => code);
  return Object.fromEntries(CHANNEL_TYPES.map((type) => [type, ofType(type).join(' ')]).filter(([, list]) => list));
}

describe('a mixed rail', () => {
  const RAIL = '750-430, 750-455, 750-530, 750-404, 750-554, 750-508, 750-402, 750-600';

  test('words come first, then bits without gaps, each in rail order', () => {
    const places: Record<string, number[]> = {};
    for (const { article, type, position } of channelsOf(RAIL)) {
      const key = `${article} ${type}`;
      places[key] = [places[key]?.[0] ?? position, position];
    }
    expect(places).toEqual({
      '750-430 di': [0, 7],
      '750-455 ai': [0, 3],
      '750-530 do': [0, 7],
      '750-404 ai': [4, 6],
      '750-404 ao': [0, 2],
      '750-554 ao': [3, 4],
      '750-508 di': [8, 9],
      '750-508 do': [8, 9],
      '750-402 di': [10, 13],
    });
  });

  test('the coupler reports its sizes and its modules', () => {
    const node = new TestNode(`modules: [${RAIL}]`);
    expect(node.read(0x1022, 4)).toEqual([80, 112, 10, 14]);
    expect(node.read(0x2030, 9)).toEqual([362, 0x8801, 455, 0x8802, 404, 554, 0x8203, 0x8401, 0]);
    expect([node.door.device.image.inputs.length, node.outputs.length]).toEqual([8, 6]);
  });

  test('diagnostic bits shift addresses, but not module or channel numbers', () => {
    const node = new TestNode(`modules: [${RAIL}]`);
    expect(node.channel('DI1.0')).toMatchObject({
      article: '750-402',
      slot: 6,
      module: 1,
      index: 0,
      auxiliary: false,
      word: 7,
      mask: 1 << 10,
      wire: { unit: 1, functionCode: 2, address: 10 },
      readBackAddress: undefined,
    });
    expect(node.channel('DO1.1.fault')).toMatchObject({
      type: 'di',
      module: 1,
      index: 1,
      auxiliary: true,
      position: 9,
    });
    expect(node.channel('DO1.1')).toMatchObject({ word: 5, wire: { functionCode: 15 }, readBackAddress: 0x209 });
    expect(node.channel('AO0.0')).toMatchObject({ word: 3, wire: { functionCode: 16 }, readBackAddress: 0x203 });
    expect(node.channel('SM0.in2')).toMatchObject({ auxiliary: true, format: { signed: false, max: 0xffff } });
  });
});

test.each([
  ['750-418', { di: 'DI0.0 DI0.1 DI0.0.diag DI0.1.diag', do: 'DI0.out0 DI0.out1 DI0.0.ack DI0.1.ack' }],
  ['750-506', { di: 'DO0.0.open DO0.0.short DO0.1.open DO0.1.short', do: 'DO0.0 DO0.1 DO0.out2 DO0.out3' }],
  ['750-523', { di: 'DO0.0.manual DO0.in1', do: 'DO0.0 DO0.out1' }],
  ['750-610, 750-602, 750-611, 750-400', { di: 'PS0.voltage PS0.fuse PS1.voltage PS1.fuse DI0.0 DI0.1' }],
  [
    '750-622, { article: 750-622, size: 4, direction: outputs }',
    { di: 'SP0.in0 SP0.in1', do: 'SP1.out0 SP1.out1 SP1.out2 SP1.out3' },
  ],
  ['750-491, { article: 750-464, channels: 2 }', { ai: 'AI0.0 AI0.0.supply AI1.0 AI1.1' }],
  ['750-630, 750-635, AI_2', { ai: 'SM0.in0 SM0.in1 SM1.in0 SM1.in1 AI0.0 AI0.1', ao: 'SM1.out0 SM1.out1' }],
])('the channels of %s', (modules, expected) => {
  expect(codes(modules)).toEqual(expected);
});

test('a module with inputs and outputs has a number among both', () => {
  const firstChannels = channelsOf('DO_8, 750-1502, DI_8, DO_8').filter(({ index }) => index === 0);
  expect(firstChannels.map(({ code, slot }) => `${slot} ${code}`)).toEqual([
    '0 DO0.0',
    '1 DI0.0',
    '1 DO1.0',
    '2 DI1.0',
    '3 DO2.0',
  ]);
});

test('names go to channels in order and pass over auxiliary data, unless there is nothing else', () => {
  const channels = channelsOf(`
    { article: 750-508, names: [pump] },
    { article: 750-455, names: [level, ~, flow] },
    { article: 750-638, names: [~, pulses] }`);
  const named = channels.filter(({ name }) => name).map(({ name, code }) => `${name} ${code}`);
  expect(named).toEqual(['pump DO0.0', 'level AI0.0', 'flow AI0.2', 'pulses SM0.in1']);
});

test('a full image is reachable to its last word and bit', () => {
  const words = new TestNode(`modules: [${repeat('750-496', 127)}, 750-455]`);
  words.set('AI127.3', 8);
  expect([words.channel('AI127.3').wire.address, words.read(0x62fb)]).toEqual([0x62fb, [8]]);
  const bits = new TestNode(`modules: [${repeat('750-597', 111)}, 750-555, ${repeat('DO_16', 127)}, DO_8]`);
  bits.writeBits(0x85f7, '1');
  expect([bits.get('DO127.7'), bits.readBits(0x95f6, 2), bits.read(0x72fb)]).toEqual([1, '01', [0x80]]);
});
