import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isDigital, isInput } from '../../src/io/channel.ts';
import { hex } from '../../src/io/hex.ts';
import { Outcome } from '../../src/io/transaction.ts';
import { LARGE_NODE, repeat, TestNode, transaction } from '../support/modbus-node.ts';

/** The runs of addresses that pass a test. */
function ranges(passes: (address: number) => boolean): string[] {
  const found = [];
  for (let address = 0; address <= 0xffff; address++) {
    const first = address;
    while (address <= 0xffff && passes(address)) address++;
    if (address > first) found.push(`${hex(first)}-${hex(address - 1)}`);
  }
  return found;
}

describe('the legal addresses, out of all 65536', () => {
  const WORD_AREAS = ['0x0000-0x00FF', '0x0200-0x02FF', '0x6000-0x62FB', '0x7000-0x72FB'];
  const BIT_AREAS = ['0x0000-0x03FF', '0x8000-0x85F7', '0x9000-0x95F7'];

  test.each([
    [1, BIT_AREAS],
    [2, BIT_AREAS],
    [5, BIT_AREAS],
    [15, BIT_AREAS],
    [3, WORD_AREAS],
    [4, WORD_AREAS],
    [6, WORD_AREAS],
    [16, WORD_AREAS],
    [22, WORD_AREAS],
    [23, WORD_AREAS],
  ])('function %d', (functionCode, areas) => {
    const { door } = new TestNode();
    const counts = { readCount: +(functionCode <= 4 || functionCode === 23), writeCount: +(functionCode > 4) };
    const request = transaction({ functionCode, ...counts });
    const legal = ranges((address) => {
      request.readAddress = request.writeAddress = address;
      return door.device.isProcessData(request) && door.serve(request) === Outcome.Ok;
    });
    expect(legal).toEqual(areas);
  });
});

test('a run that leaves its area is refused, and nothing of it is written', () => {
  const node = new TestNode(LARGE_NODE);
  for (const last of [0x00ff, 0x01ff, 0x02ff, 0x5fff, 0x62fb, 0x72fb]) {
    expect([node.read(last, 2), node.write(last, 1, 1)]).toEqual(['exception 2', 'exception 2']);
  }
  for (const last of [0x01ff, 0x03ff, 0x7fff, 0x85f7, 0x95f7]) {
    expect([node.readBits(last, 2), node.writeBits(last, '11')]).toEqual(['exception 2', 'exception 2']);
  }
  expect(node.outputs.some(Boolean)).toBe(false);
});

test('at one address, a write sets the output and a read gives the input', () => {
  const node = new TestNode();
  node.set('AI0.1', 0x1110);
  node.set('DI0.1', 1);
  node.write(1, 0x2220);
  node.writeBits(0, '1');
  expect([node.read(1, 1, 3), node.read(1, 1, 4), node.read(0x201, 1, 4)]).toEqual([[0x1110], [0x1110], [0x2220]]);
  expect([node.readBits(0, 2, 1), node.readBits(0, 2, 2), node.readBits(0x200, 2, 2)]).toEqual(['01', '01', '10']);
});

test('mirrors can be written too', () => {
  const node = new TestNode(LARGE_NODE);
  node.write(0x0201, 11);
  node.write(0x7001, 22);
  node.writeBits(0x0201, '1');
  node.writeBits(0x9001, '1');
  expect(['AO0.1', 'AO32.1', 'DO0.1', 'DO32.1'].map((code) => node.get(code))).toEqual([11, 22, 1, 1]);
});

test('word functions reach the digital bits, in the words after the analog ones', () => {
  const node = new TestNode();
  node.set('DI0.0', 1);
  node.set('DI0.15', 1);
  expect(node.read(4)).toEqual([0x8001]);
  node.write(2, 0x0081);
  expect(node.readBits(0x200, 8)).toBe('10000001');
});

test('past the last module, reads give 0 and writes have no effect', () => {
  const node = new TestNode();
  node.door.device.image.inputs.fill(0xffff);
  expect([node.read(4, 3), node.readBits(14, 4)]).toEqual([[0xffff, 0, 0], '1100']);
  expect([node.write(1, 1, 0xff00, 3, 4), node.write(0x6000, 5), node.writeBits(7, '111')]).toEqual(['ok', 'ok', 'ok']);
  expect([node.writeBits(100, '1'), node.writeBits(0x8000, '1'.repeat(40))]).toEqual(['ok', 'ok']);
  expect([node.read(0x200, 5), node.read(0x7000), node.readBits(0x9000, 3)]).toEqual([[0, 1, 0x80, 0, 0], [0], '000']);
});

test('a node with inputs only accepts writes, to no effect', () => {
  const node = new TestNode('modules: [DI_8]');
  expect([node.write(0, 0xffff), node.writeBits(0, '1'), node.read(0x200)]).toEqual(['ok', 'ok', [0]]);
});

test('a mask write changes the output word, not the input at that address', () => {
  const node = new TestNode();
  node.set('AI0.0', 0xffff);
  node.write(0, 0x12);
  node.request({ functionCode: 22, writeAddress: 0, writeCount: 1, written: [0xf2, 0x25] });
  expect(node.outputs).toEqual([0x17, 0, 0]);
});

test('runs of bits land where a plain list of bits says, at any offset and length', async () => {
  const BIT_COUNT = 70;
  const node = new TestNode(`modules: [AO_2, ${repeat('750-501', BIT_COUNT / 2)}]`);
  const model = Array<string>(200).fill('0');
  const run = fc.tuple(fc.nat(90), fc.stringMatching(/^[01]{1,60}$/, { size: 'max' }));
  const property = fc.property(run, run, ([address, bits], [readAt, { length }]) => {
    node.writeBits(address, bits);
    for (const [offset, bit] of [...bits].entries()) if (address + offset < BIT_COUNT) model[address + offset] = bit;
    expect(node.readBits(0x200 + readAt, length)).toBe(model.slice(readAt, readAt + length).join(''));
    expect(node.outputs.slice(0, 2)).toEqual([0, 0]);
  });
  await fc.assert(property, { seed: 362, numRuns: 1000 });
});

test("every channel's wire address reaches that channel and no other", () => {
  const node = new TestNode(LARGE_NODE);
  const { channels, image } = node.door.device;
  for (const { type, code, wire, readBackAddress } of channels) {
    image.inputs.fill(0);
    image.outputs.fill(0);
    const { functionCode, address } = wire;
    if (isInput(type)) node.set(code, 1);
    else node.request({ functionCode, writeAddress: address, writeCount: 1, written: [1] });
    const seen = node.read(readBackAddress ?? address, 1, isInput(type) ? functionCode : isDigital(type) ? 1 : 3);
    expect([code, node.get(code), seen]).toEqual([code, 1, [1]]);
  }
  expect(new Set(channels.map(({ type, word, mask }) => `${isInput(type)} ${word} ${mask}`)).size).toBe(
    2 * (264 + 528),
  );
});

test.each([
  [0x0003, false, false, '%IW3 input word'],
  [0x0003, false, true, '%QW3 output word'],
  [0x6000, false, false, '%IW256 input word'],
  [0x72fb, false, false, '%QW1019 output word, read-back mirror'],
  [0x002e, true, false, '%IX5.6 input bit'],
  [0x9000, true, true, '%QX64.0 output bit, read-back mirror'],
  [0x1000, false, true, 'watchdog time'],
  [0x1000, true, true, 'illegal area'],
  [0x3000, false, false, 'illegal area'],
])('address %d (bits %s, write %s) is described as %s', (address, bits, write, meaning) => {
  expect(new TestNode().door.device.describeAddress(address, { bits, write })).toBe(meaning);
});
