import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { zeroCounters } from '../../src/protocols/binding.ts';
import { ComliSession, type ComliSettings } from '../../src/protocols/comli/session.ts';
import { COMLI_COUNTERS } from '../../src/protocols/counters.ts';
import { bytewise, comli, LineSession, lay } from '../support/line-session.ts';
import { LARGE_NODE, TestNode } from '../support/modbus-node.ts';
import { bytes } from '../support/modbus-wire.ts';

function slaveOf(settings: Partial<ComliSettings> = {}, yaml?: string, traced = true) {
  const counters = zeroCounters(COMLI_COUNTERS);
  const all = { id: 1, mode: 'binary', counters, ...settings } as const;
  const line = new LineSession(new TestNode(yaml), (door, output) => new ComliSession(door, output, all), traced);
  return Object.assign(line, { counters });
}

const ACK = comli('00 1 1', '06');
const ascii = (text: string) => Buffer.from(text).toString('hex');

describe('frames', () => {
  test('a request that the AL175 driver sent gets the reply that it accepted', () => {
    const slave = slaveOf({ id: 0x14, starts: { ai: 16 } });
    slave.node.door.device.image.inputs.set([5400, 5640]);
    expect(slave.send('02 31 34 31 32 34 31 30 30 30 38 03 08')).toBe(
      '02 30 30 31 30 34 31 30 30 30 38 a8 18 68 10 00 00 00 00 03 c7',
    );
    expect(slave.trace).toEqual([
      'REQ COMLI id=20 stamp=1 type 2 Request Block: 0x4100 registers 16..19 (AI0.0..AI0.3)',
      'RSP COMLI id=20 stamp=1 type 2 Request Block: 0x1518 0x1608 0x0000 0x0000',
    ]);
  });

  test('a BCC that equals STX ends its frame, also when the bytes come one by one', () => {
    const slave = slaveOf({ starts: { ai: 5 } }, undefined, false);
    slave.node.set('AI0.0', 0x1234);
    expect(slave.send(...bytewise('02 30 31 31 32 34 30 35 30 30 32 03 02'))).toBe(
      '02 30 30 31 30 34 30 35 30 30 32 48 2c 03 65',
    );
  });

  test('a transfer is acknowledged with its stamp', () => {
    const slave = slaveOf({ starts: { ao: 5 } });
    expect(slave.send('02 30 31 32 30 34 30 35 30 30 32 00 40 03 43')).toBe('02 30 30 32 31 06 03 06');
    expect(slave.node.get('AO0.0')).toBe(2);
  });

  test('single bits are asked for and set', () => {
    const reading = slaveOf();
    reading.node.set('DI0.8', 1);
    expect(reading.send('02 30 31 31 34 30 30 30 38 30 30 03 0f')).toBe('02 30 30 31 33 30 30 30 38 30 31 31 03 39');
    const writing = slaveOf({ starts: { di: 100, do: 7 } });
    expect(writing.send('02 30 31 32 33 30 30 30 38 30 31 31 03 3b')).toBe('02 30 30 32 31 06 03 06');
    expect(writing.node.readBits(0x200, 8)).toBe('01000000');
    writing.send(comli('01 1 3 0008 01', '30'));
    expect(writing.node.readBits(0x200, 8)).toBe('00000000');
  });
});

describe('the default map', () => {
  test('has inputs from bit 0, the lowest in bit 0 of a byte, and zeros beyond them', () => {
    const slave = slaveOf();
    for (const code of ['DI0.0', 'DI0.2', 'DI0.15']) slave.node.set(code, 1);
    expect(slave.send(comli('01 0 2 0000 03'))).toBe(comli('00 0 0 0000 03', '05 80 00'));
    expect(slave.trace[1]).toMatch(/: 10100000 00000001 00000000$/);
  });

  test('has outputs from bit 4096 and register 1024, which read back', () => {
    const slave = slaveOf();
    expect(slave.send(comli('01 1 0 1000 02', '85 ff'), comli('01 1 0 8000 04', '48 2c 00 80'))).toBe(`${ACK} ${ACK}`);
    expect(slave.node.outputs).toEqual([0x1234, 1, 0x85]);
    expect(slave.send(comli('01 1 2 1000 01'))).toBe(comli('00 1 0 1000 01', '85'));
    expect(slave.send(comli('01 1 2 8000 04'))).toBe(comli('00 1 0 8000 04', '48 2c 00 80'));
  });

  test('allows half a register, and keeps the other half', () => {
    const slave = slaveOf();
    slave.node.write(0, 0x1234, 0x5678);
    expect(slave.send(comli('01 1 2 8008 02'))).toBe(comli('00 1 0 8008 02', '2c 6a'));
    slave.send(comli('01 1 0 8008 01', 'ff'));
    expect(slave.node.outputs).toEqual([0x12ff, 0x5678, 0]);
  });

  test("reaches across the gap between a large coupler's two address areas", () => {
    const slave = slaveOf({}, LARGE_NODE);
    slave.node.door.device.image.inputs.set([0x8000, 0x0001], 255);
    expect(slave.send(comli('01 1 2 4ff0 04'))).toBe(comli('00 1 0 4FF0 04', '01 00 00 80'));
    expect(slave.send(comli('01 1 0 11F8 02', '80 01'))).toBe(ACK);
    expect([slave.node.get('DO31.15'), slave.node.get('DO32.0')]).toEqual([1, 1]);
  });

  test('reads as zeros where nothing is mapped, which shows no exchange', () => {
    const slave = slaveOf();
    for (let address = 0x5000; address < 0x6100; address += 16) {
      const header = `${address.toString(16).toUpperCase()} 02`;
      expect(slave.send(comli(`01 1 2 ${header}`))).toBe(comli(`00 1 0 ${header}`, '00 00'));
    }
    expect([slave.counters.unmapped, slave.node.door.lastExchange]).toEqual([272, -Infinity]);
  });
});

test('ASCII mode carries the same bytes as hexadecimal text, and counts its characters', () => {
  const slave = slaveOf({ mode: 'ascii' });
  expect(slave.send(comli('01 1 0 8000 04', ascii('482c')))).toBe(ACK);
  expect(slave.node.get('AO0.0')).toBe(0x1234);
  expect(slave.send(comli('01 2 2 8000 04'))).toBe(comli('00 2 0 8000 04', ascii('482C')));
  expect(slave.send(comli('01 1 0 8000 04', ascii('48zz')), comli('01 1 2 8000 03'))).toBe('');
  expect(slave.counters.refused).toBe(2);
});

test.each([
  ['01 1 0 4000 02', '00 00', 'inputs cannot be written'],
  ['01 1 0 9000 02', '00 00', 'no output is there'],
  ['01 1 2 4000 00', '', 'the quantity is 0, not 1 to 64'],
  ['01 1 2 4000 41', '', 'the quantity is 65, not 1 to 64'],
  ['01 1 2 0003 01', '', 'a block starts at a multiple of 8, not at 0x0003'],
  ['01 1 2 3FF8 02', '', 'the block runs past its area'],
  ['01 1 2 FFF0 04', '', 'the block runs past its area'],
  ['01 1 4 4000 00', '', '0x4000 is not an I/O bit'],
  ['01 1 3 1000 01', '01', 'the data must be the one character 0 or 1'],
  ['01 1 < 0000 02', '', 'a slave serves only types 0, 2, 3 and 4'],
  ['01 1 1', '06', 'a slave serves only types 0, 2, 3 and 4'],
])('"%s" %s gets no reply: %s', (header, data, why) => {
  const slave = slaveOf();
  expect([slave.send(comli(header, data)), slave.counters.refused, slave.node.outputs]).toEqual(['', 1, [0, 0, 0]]);
  expect(slave.trace.at(-1)).toContain(`no reply (${why})`);
});

const PROBE = comli('01 1 2 4000 02');
const ANSWER = comli('00 1 0 4000 02', '00 00');

test('a repeated message is answered afresh, and counted as a retry', () => {
  const slave = slaveOf();
  slave.send(PROBE);
  slave.node.set('AI0.0', 1);
  expect(slave.send(PROBE)).toBe(comli('00 1 0 4000 02', '00 80'));
  slave.send(comli('01 2 2 4000 02'));
  expect(slave.counters).toMatchObject({ requests: 3, retries: 1 });
});

test("other slaves' traffic, a bad BCC and noise get no reply, and are counted", () => {
  const slave = slaveOf();
  const noEtx = PROBE.replace(/03 (..)$/, '04 $1');
  expect(slave.send(comli('02 1 2 4000 02'), ANSWER, ACK, `${PROBE.slice(0, -2)}ee`)).toBe('');
  expect([slave.pause().send(noEtx), slave.pause().send(`02 7a ${PROBE}`)]).toEqual(['', ANSWER]);
  expect(slave.counters).toMatchObject({ other_slaves: 3, bad_checksum: 1, bad_frames: 2, requests: 1 });
});

test('a broken local bus, a pulled cable and a stopped session are silence', () => {
  const slave = slaveOf();
  const { door } = slave.node;
  door.setBusFault(true);
  expect([slave.send(PROBE), slave.trace.at(-1)]).toEqual(['', expect.stringContaining('no reply (DeviceFailure)')]);
  door.setBusFault(false);
  door.cablePulled = true;
  expect([slave.send(PROBE), door.lastExchange]).toEqual(['', -Infinity]);
  door.cablePulled = false;
  expect([slave.send(PROBE), door.lastExchange]).toEqual([ANSWER, 0]);
  slave.session.stop();
  expect(slave.send(PROBE)).toBe('');
});

test.each([
  [{ type: 'offline' }, '', 0],
  [{ type: 'exception', code: 4 }, '', 0],
  [{ type: 'no_reply', lose: 'reply' }, '', 1],
  [{ type: 'corrupt', how: 'garbled' }, '02 30 30 31 31 06 03 7a', 1],
  [{ type: 'corrupt', how: 'truncated' }, '02 30 30 31 31 06 03', 1],
] as const)('the fault %o gives "%s", which is no exchange', (fault, reply, output) => {
  const slave = slaveOf();
  lay(slave.node.door, fault);
  expect(slave.send(comli('01 1 3 1000 01', '31'))).toBe(reply);
  expect([slave.node.get('DO0.0'), slave.node.door.lastExchange]).toEqual([output, -Infinity]);
});

test('whatever came before, a message after a pause is answered', async () => {
  const hex = (digits: number) => fc.nat(16 ** digits - 1).map((value) => value.toString(16).padStart(digits, '0'));
  const address = fc.oneof(hex(4), fc.constantFrom('0000', '1000', '4008', '8000', '8008'));
  const message = fc
    .tuple(fc.constantFrom(...'012345<='), address, fc.uint8Array({ maxLength: 70, size: 'max' }), fc.nat(120))
    .map(([type, start, data, kept]) => {
      const header = `01 1 ${type} ${start} ${data.length.toString(16).padStart(2, '0')}`;
      return bytes(comli(header, '245<'.includes(type) ? '' : Buffer.from(data).toString('hex'))).subarray(0, kept);
    });
  const chunks = fc.array(fc.tuple(fc.oneof(fc.uint8Array({ maxLength: 300, size: 'max' }), message), fc.boolean()));
  const slaves = [slaveOf(), slaveOf({ mode: 'ascii' })];
  await fc.assert(
    fc.property(chunks, fc.boolean(), fc.nat(1), (noise, whole, which) => {
      const slave = slaves[which]!;
      for (const [chunk, pause] of noise) (pause ? slave.pause() : slave).send(chunk);
      const request = comli('01 2 4 0000 00');
      expect(slave.pause().send(...(whole ? [request] : bytewise(request)))).toContain(comli('00 2 3 0000 01', '30'));
      slave.trace.length = 0;
    }),
    { seed: 9, numRuns: 400 },
  );
});
