import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { zeroCounters } from '../../src/protocols/binding.ts';
import { RTU_COUNTERS } from '../../src/protocols/counters.ts';
import { RtuSession } from '../../src/protocols/modbus/rtu-session.ts';
import { bytewise, LineSession, lay, rtu } from '../support/line-session.ts';
import { TestNode } from '../support/modbus-node.ts';
import { bytes } from '../support/modbus-wire.ts';

function line({ unit = 1, yaml = undefined as string | undefined, traced = true } = {}) {
  const counters = zeroCounters(RTU_COUNTERS);
  const slave = new LineSession(
    new TestNode(yaml),
    (door, output) => new RtuSession(door, output, { unit, counters }),
    traced,
  );
  return Object.assign(slave, { counters });
}

const PROBE = rtu('01 03 2002 0001');
const ANSWER = rtu('01 03 02 1234');

test('a frame has its CRC low byte first', () => {
  expect(line().send('01 03 00 00 00 01 84 0a')).toBe('01 03 02 00 00 b8 44');
});

test.each([
  ['05 0000 ff00', '05 0000 ff00'],
  ['0f 0000 0003 01 05', '0f 0000 0003'],
  ['10 0000 0002 04 0001 0002', '10 0000 0002'],
  ['16 0000 00f2 0025', '16 0000 00f2 0025'],
  ['17 2002 0001 0000 0001 02 0007', '17 02 1234'],
  ['0b', '0b 0000 0000'],
  ['11', '91 01'],
  ['03 0100 0001', '83 02'],
])('%s is answered whole, byte by byte, and with a pause after every byte', (request, reply) => {
  const frame = rtu(`01 ${request}`);
  const slow = line();
  const paused = bytewise(frame).map((byte) => slow.pause().send(byte));
  expect([line().send(frame), line({ traced: false }).send(...bytewise(frame)), paused.join('')]).toEqual(
    Array(3).fill(rtu(`01 ${reply}`)),
  );
});

test.each([
  ['an unknown function', '41 0102', 'c1 01'],
  ['a request that is too long', '03 0000 0001 55', '83 03'],
  ['a byte count that disagrees', '10 0000 0002 02 0001', '90 03'],
])('%s gets its exception', (_, request, reply) => {
  expect(line().send(rtu(`01 ${request}`))).toBe(rtu(`01 ${reply}`));
});

describe('on a shared line', () => {
  test('only its own address is answered', () => {
    const slave = line({ unit: 17 });
    expect([slave.send(PROBE), slave.send(rtu('11 03 2002 0001'))]).toEqual(['', rtu('11 03 02 1234')]);
    expect([slave.counters, slave.node.door.requests]).toMatchObject([{ requests: 1, other_units: 1 }, 1]);
  });

  test.each(['02 03 04 0001 0002', '02 03 02 0001', '02 10 0000 0002', '02 83 02'])(
    "another slave's reply %s does not hide the request after it",
    (reply) => expect(line().send(`${rtu(reply)} ${PROBE}`)).toBe(ANSWER),
  );

  test('a broadcast write is carried out in silence, and a broadcast read is not', () => {
    const slave = line();
    expect(slave.send(rtu('00 06 0001 0007'), rtu('00 03 0000 0001'))).toBe('');
    expect([slave.node.outputs, slave.counters]).toMatchObject([[0, 7, 0], { broadcasts: 1, other_units: 1 }]);
    expect(slave.trace[0]).toMatch(/^REQ .*FC6/);
  });
});

test('a damaged write changes nothing, and is counted and traced once', () => {
  const slave = line();
  const damaged = rtu('01 06 0000 0007').replace('07', '06');
  expect([slave.send(damaged), slave.pause().send(damaged), slave.pause().send('ff ff ff ff ff')]).toEqual([
    '',
    '',
    '',
  ]);
  expect(slave.pause().send(PROBE)).toBe(ANSWER);
  expect([slave.node.outputs, slave.counters]).toMatchObject([[0, 0, 0], { bad_checksum: 2, bad_frames: 1 }]);
  expect(slave.trace[0]).toBe(`RAW ${damaged.toUpperCase()} (bad checksum)`);
});

test('a long request that broke off gives way to the retry, however that arrives', () => {
  for (const retry of [[PROBE], bytewise(PROBE)]) {
    const slave = line();
    slave.send('01 10 0000 0064 c8 0001');
    expect([slave.pause().send(...retry), slave.counters.bad_frames]).toEqual([ANSWER, 1]);
  }
});

test('data that looks like a request is not taken for one', () => {
  const slave = line();
  const write = rtu(`01 10 0000 0004 08 ${rtu('01 05 0000 ff00')}`);
  expect(slave.send(...bytewise(write))).toBe(rtu('01 10 0000 0004'));
  expect(slave.counters.requests).toBe(1);
});

test('nothing is heard with the cable out, or once stopped', () => {
  const slave = line();
  slave.node.door.cablePulled = true;
  expect(slave.send(PROBE)).toBe('');
  slave.node.door.cablePulled = false;
  expect(slave.send(PROBE)).toBe(ANSWER);
  slave.session.stop();
  expect(slave.send(PROBE)).toBe('');
});

test.each([
  [{ type: 'offline', unit: 1 }, ''],
  [{ type: 'exception', code: 11 }, rtu('01 83 0b')],
  [{ type: 'exception', code: 6 }, rtu('01 83 06')],
  [{ type: 'corrupt', how: 'garbled' }, '01 03 02 12 34 b5 cc'],
  [{ type: 'corrupt', how: 'truncated' }, '01 03 02 12 34 b5'],
  [{ type: 'reset' }, ''],
] as const)('the fault %o gives "%s", which is no exchange', (fault, reply) => {
  const slave = line();
  lay(slave.node.door, fault);
  expect(slave.send(PROBE)).toBe(reply);
  slave.send(rtu('01 04 0000 0001'));
  expect([slave.node.door.lastExchange, slave.trace[1]]).toEqual([-Infinity, `FAULT ${fault.type}`]);
});

describe('whatever came before', () => {
  const pdu = fc.tuple(fc.constantFrom(1, 3, 6, 8, 15, 16, 22, 23, 43, 0x83), fc.uint8Array({ maxLength: 12 }));
  const framed = pdu.map(([code, rest]) => bytes(rtu(Buffer.of(1, code, ...rest).toString('hex'))));
  const longStart = fc.integer({ min: 1, max: 123 }).map((count) => Buffer.of(1, 16, 0, 0, 0, count, 2 * count));
  const chunks = fc.array(
    fc.tuple(fc.oneof(fc.uint8Array({ maxLength: 300, size: 'max' }), framed, longStart), fc.boolean()),
  );

  test('a request after a pause is answered', async () => {
    const slave = line();
    await fc.assert(
      fc.property(chunks, fc.boolean(), (noise, whole) => {
        for (const [chunk, pause] of noise) (pause ? slave.pause() : slave).send(chunk);
        expect(slave.pause().send(...(whole ? [PROBE] : bytewise(PROBE)))).toMatch(new RegExp(`${ANSWER}$`));
        slave.trace.length = 0;
      }),
      { seed: 6, numRuns: 400 },
    );
  });
});
