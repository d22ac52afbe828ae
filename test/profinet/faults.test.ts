import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ascii, join, u16, u32, zeros } from '../../src/protocols/profinet/bytes.ts';
import { encodePacket } from '../../src/protocols/profinet/rpc-packet.ts';
import * as messages from './messages.ts';
import { Rig } from './rig.ts';

const { alarmPdu, connectBlocks, control, dcpBlock, dcpPayload, record, write } = messages;
const readIm0 = (rig: Rig) => rig.send(encodePacket(rig.packet(5, record(9, [0, 1, 0xaff0], 60))));

describe('faults', () => {
  it.each(['cable', 'offline'])('is deaf and silent during %s, and connects again after it', (type) => {
    const rig = new Rig().start();
    if (type === 'offline') rig.lay({ type });
    else rig.door.cablePulled = true;
    rig.wait(2);
    rig.sent.length = 0;
    rig.wait(40);
    expect([rig.sent, readIm0(rig), rig.get('DO0.0'), rig.silence()]).toEqual([[], [], 0, Infinity]);
    rig.door.cablePulled = false;
    rig.door.wire.reset();
    rig.wait(2);
    expect(rig.start().get('DO0.0')).toBe(1);
  });

  it('lets no input cross that was set after the cable was pulled', () => {
    const rig = new Rig().start();
    rig.door.cablePulled = true;
    rig.set('DI0.0', 1);
    rig.data.set(2, [3]);
    rig.receive(rig.outputFrame());
    rig.engine.advance(rig.now + 8);
    expect(rig.input(1)).toBe('00 good');
  });

  it('loses a share of its own frames, and counts them', () => {
    const rig = new Rig().start();
    const laid = rig.lay({ type: 'no_reply', lose: 'reply', probability: 0.25 });
    rig.lay({ type: 'corrupt', how: 'garbled', probability: 0 });
    rig.sent.length = 0;
    rig.wait(3216);
    expect(laid.struck).toBeGreaterThan(70);
    expect(laid.struck).toBeLessThan(130);
    expect(Math.abs(rig.frames(0x8001).length + laid.struck - 402)).toBeLessThanOrEqual(2);
    expect([rig.door.wire.struck, rig.abortStatus]).toEqual([laid.struck, undefined]);
  });

  it("trips the watchdog when the controller's frames are lost", () => {
    const rig = new Rig().start();
    rig.lay({ type: 'no_reply', lose: 'request' });
    rig.wait(40);
    expect([rig.abortStatus, rig.silence()]).toEqual(['CF81FD05', Infinity]);
  });

  it.each([
    ['garbled', 64, 1],
    ['truncated', 32, 0x80],
  ] as const)('sends %s frames', (how, length, lastByte) => {
    const rig = new Rig().start();
    rig.lay({ type: 'corrupt', how });
    rig.wait(8);
    expect([rig.sent.at(-1)!.length, rig.sent.at(-1)!.at(-1), readIm0(rig)]).toEqual([length, lastByte, []]);
  });

  it('delays inputs and answers, and lets no old inputs follow new ones', () => {
    const rig = new Rig().start();
    const laid = rig.lay({ type: 'delay', time: 100_000 });
    rig.set('DI0.0', 1);
    expect(readIm0(rig)).toEqual([]);
    rig.wait(96);
    expect([rig.input(1), rig.datagrams.length]).toEqual(['00 good', 0]);
    rig.set('DI0.1', 1);
    rig.wait(16);
    expect([rig.input(1), rig.datagrams.length]).toEqual(['01 good', 1]);
    rig.door.wire.remove(laid);
    rig.set('DI0.2', 1);
    rig.wait(200);
    expect(rig.input(1)).toBe('07 good');
  });

  it('marks as bad the modules whose data the node refuses', () => {
    const rig = new Rig().start();
    const statuses = () => [1, 2, 3, 4].map((slot) => rig.input(slot).split(' ').at(-1)).join(' ');
    rig.lay({ type: 'exception', code: 4, table: 'coil' });
    rig.wait(200);
    expect([statuses(), rig.silence() > 150, rig.silence('AO0.0') <= 24]).toEqual(['good bad good good', true, true]);
    rig.door.wire.reset();
    rig.door.setBusFault(true);
    rig.wait(200);
    expect([statuses(), rig.get('DO0.0'), rig.silence() >= 200]).toEqual(['bad bad bad bad', 0, true]);
  });

  it('aborts on a reset, and refuses a new connection when told to', () => {
    const rig = new Rig().start();
    rig.lay({ type: 'reset' });
    rig.wait(24);
    rig.door.refusesConnections = true;
    expect([rig.abortStatus, rig.connect().status, rig.silence()]).toEqual(['CF81FD0D', 'DB814004', Infinity]);
  });

  it("aborts when the node's own watchdog is made to expire, which a new connection recovers", () => {
    const rig = new Rig().start();
    rig.door.device.expireWatchdog!();
    rig.wait(2);
    expect([rig.abortStatus, rig.get('DO0.0'), rig.silence()]).toEqual(['CF81FD05', 0, Infinity]);
    expect(rig.start().get('DO0.0')).toBe(1);
  });
});

describe('no bytes crash or wedge the device', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 0x80, 0xff), fc.nat(255))), {
    maxLength: 4,
  });
  const damage = fc.record({
    pick: fc.nat(),
    edits,
    cut: fc.option(fc.nat(), { freq: 2 }),
    noise: fc.uint8Array({ maxLength: 120 }),
  });
  type Damage = typeof damage extends fc.Arbitrary<infer Value> ? Value : never;

  /** One of the good messages with some bytes changed and its end cut off, or plain noise. */
  function damaged(good: (() => Buffer)[], { pick, edits, cut, noise }: Damage): Buffer {
    const bytes = Buffer.from(good[pick % (good.length + 1)]?.() ?? noise);
    for (const [at, value] of edits) bytes[at % bytes.length] = value;
    return cut !== null && cut % 2 ? bytes.subarray(0, cut % bytes.length) : bytes;
  }

  const datagrams = (rig: Rig) =>
    [
      () => rig.packet(0, join(...connectBlocks(rig.project))),
      () => rig.packet(0, zeros(50), { flags: 0x04, fragment: 1 }),
      () => rig.packet(1, control(0x0114, 4)),
      () => rig.packet(2, record(9, [1, 1, 0xaff0], 60)),
      () => rig.packet(3, write([0xffff, 0xffff, 0xe040], write([0, 0x8001, 0x802b], zeros(8)))),
      () => rig.packet(4, control(0x0110, 1)),
      () => rig.packet(4, control(0x8112, 8), { type: 2 }),
    ].map((packet) => () => encodePacket(packet()));
  const frames = (rig: Rig) => [
    () => rig.outputFrame(0x35),
    () => rig.frame(0xfefe, dcpPayload(5, dcpBlock(0x0202, ascii('pump-node')), 4)),
    () => rig.frame(0xfefd, dcpPayload(3, u16(0x0102, 0x0202))),
    () =>
      rig.frame(0xfefd, dcpPayload(4, join(dcpBlock(0x0102, zeros(14)), dcpBlock(0x0202, ascii('\0\0north')))), {
        tag: 0,
      }),
    () => rig.frame(0xfe01, alarmPdu(0x11, 0x11, 0xffff, 0xffff, join(u16(0x8002, 18, 0x0100), zeros(16)))),
    () => rig.frame(0xfe01, alarmPdu(0x14, 1, 0, 0, u32(1))),
  ];

  it('does not pass off a bug of its own as a malformed message', () => {
    const rig = new Rig();
    rig.host.list = () => {
      throw new TypeError('a bug');
    };
    expect(() => rig.call(5, record(9, [0, 0, 0xf841], 200))).toThrow('a bug');
  });

  it.each(['datagrams', 'frames'])('survives damaged %s, and connects afterwards', async (kind) => {
    let malformed = 0;
    const property = fc.property(
      fc.boolean(),
      fc.boolean(),
      fc.array(damage, { minLength: 10, maxLength: 30 }),
      (connected, littleEndian, damages) => {
        const rig = Object.assign(new Rig(), { littleEndian });
        if (connected) rig.start();
        for (const each of damages) {
          if (kind === 'frames') rig.receive(damaged(frames(rig), each));
          else rig.send(damaged(datagrams(rig), each));
          rig.wait(2);
        }
        malformed += rig.counters.malformed;
        // A damaged Connect may be another controller's good one, which holds the device until its timeout.
        rig.sending = undefined;
        rig.now += 100_000;
        rig.wait(8);
        rig.sequence += 2 ** 30;
        rig.set('DI0.0', 1);
        rig.start();
        expect([rig.get('DO0.0'), rig.input(1), rig.door.connections]).toEqual([1, '01 good', 1]);
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 60 });
    expect(malformed).toBeGreaterThan(50);
  });
});
