import { describe, expect, it } from 'vitest';
import { Transaction } from '../../src/io/transaction.ts';
import { join, zeros } from '../../src/protocols/profinet/bytes.ts';
import { repeat } from '../support/modbus-node.ts';
import { alarmPdu, record } from './messages.ts';
import { Rig, RUN, STOP } from './rig.ts';

describe('cyclic data', () => {
  it('carries bits from the lowest, and words with the high byte first', () => {
    const rig = new Rig('modules: [750-400, DO_16, AI_2, AO_2, DI_16]').start();
    rig.data.set(2, [0x02, 0x80]).set(4, [0x12, 0x34, 0xff, 0xfe]);
    for (const [code, raw] of Object.entries({ 'DI0.1': 1, 'DI1.0': 1, 'DI1.9': 1, 'AI0.1': 0xabcd }))
      rig.set(code, raw);
    rig.wait(16);
    expect([1, 2, 3, 5].map((slot) => rig.input(slot))).toEqual(['02 good', 'good', '0000abcd good', '0102 good']);
    expect(rig.outputs).toEqual([0x1234, 0xfffe, 0x8002]);
    expect(rig.silence()).toBeLessThanOrEqual(24);
    expect(rig.trace).toContain('PROFINET RT inputs of slot 1, status good: DI0.0=0 DI0.1=1');
  });

  it('reaches every word of a node that takes several requests', () => {
    const rig = new Rig(`modules: [${repeat('750-496, 750-597', 34)}]`).start();
    rig.data.set(68, Array(16).fill(0x11));
    rig.set('AI33.7', 0x2222);
    rig.wait(16);
    expect([rig.get('AO33.7'), rig.get('AO32.7'), rig.input(67).slice(-9)]).toEqual([0x1111, 0, '2222 good']);
  });

  it.each([
    ['device: beckhoff-bk9000\nmodules: [KL1408, KL2408]'],
    ['device: adam-4000\nmodules: [{ article: ADAM-4051, unit_id: 1 }, { article: ADAM-4068, unit_id: 2 }]'],
    [
      'device: register-map\npoints: [{ name: a, unit_id: 1, type: di, table: discrete, address: 9 }, { name: b, unit_id: 2, type: do, table: coil, address: 5 }]',
    ],
  ])('presents other devices too, case %#', (yaml) => {
    const rig = new Rig(yaml).start();
    const [input, output] = ['di', 'do'].map(
      (type) => rig.door.device.channels.find((each) => each.type === type)!.code,
    );
    rig.set(input!, 1);
    rig.wait(16);
    expect([rig.input(1).replace('00', ''), rig.input(2), rig.get(output!)]).toEqual(['01 good', 'good', 1]);
  });

  it('keeps to its cycle, and counts the cycles that either side misses', () => {
    const rig = new Rig().start();
    rig.sent.length = 0;
    rig.wait(16);
    rig.now += 16;
    rig.counter += 2 * 256;
    rig.receive(rig.outputFrame());
    rig.wait(32);
    const counters = rig.frames(0x8001).map((frame) => frame.readUInt16BE(40) / 256);
    expect(counters.map((counter) => counter - counters[0]!)).toEqual([0, 1, 3, 4, 5, 6, 7]);
    expect(rig.sent[0]!.toString('hex', 12, 20)).toBe('8100c00088928001');
    expect(rig.counters).toMatchObject({ frames_missed: 2, cycles_skipped: 1 });
  });

  it('leaves a force in place, and gives back what the controller commands, or 0 once it is gone', () => {
    const rig = new Rig().start();
    const [first, second] = [rig.channel('DO0.0'), rig.channel('DO0.1')];
    rig.door.forces.hold(first, 0, () => {});
    rig.door.forces.hold(second, 1, () => {});
    rig.wait(40);
    expect(rig.outputs[2]).toBe(0b10);
    rig.door.forces.release(first);
    expect(rig.outputs[2]).toBe(0b11);
    rig.sending = undefined;
    rig.wait(40);
    expect(rig.outputs[2]).toBe(0b10);
    rig.door.forces.releaseAll();
    expect(rig.outputs[2]).toBe(0);
  });
});

describe('a dead PLC proves nothing', () => {
  it('is not stood in for by a Modbus master that reads the node', () => {
    const rig = new Rig().start();
    rig.sending = STOP;
    rig.wait(16);
    rig.door.serve(new Transaction('network', { functionCode: 2, readCount: 8 }));
    expect(rig.silence()).toBe(Infinity);
    rig.sending = RUN;
    rig.wait(16);
    expect(rig.silence()).toBeLessThanOrEqual(24);
  });

  it('expires the watchdog after the agreed cycles, and no sooner', () => {
    const rig = new Rig().start();
    rig.sending = undefined;
    rig.wait(24);
    expect(rig.get('DO0.0')).toBe(1);
    rig.wait(2);
    expect([rig.get('DO0.0'), rig.abortStatus, rig.silence()]).toEqual([0, 'CF81FD05', Infinity]);
    expect([rig.events, rig.counters.watchdog_expiries]).toEqual([['outputs cleared by watchdog'], 1]);
  });

  it.each<[string, (rig: Rig, last: number) => Buffer]>([
    ['a frozen counter', (rig, last) => Object.assign(rig, { counter: last - 256 }).outputFrame(RUN)],
    ['a counter that goes back', (rig, last) => Object.assign(rig, { counter: last - 512 }).outputFrame(RUN)],
    ['invalid data', (rig) => rig.outputFrame(RUN & ~4)],
    ['the ignore bit', (rig) => rig.outputFrame(RUN | 0x80)],
    ['a bad transfer status', (rig) => rig.outputFrame(RUN, 1)],
    ['another length', (rig) => join(rig.outputFrame(RUN), zeros(1))],
    ['another sender', (rig) => rig.outputFrame(RUN).fill(9, 11, 12)],
    ['another frame ID', (rig) => rig.outputFrame(RUN).fill(9, 15, 16)],
  ])('takes no frame with %s', (_, frame) => {
    const rig = new Rig().start();
    const last = rig.counter;
    rig.sending = undefined;
    rig.data.set(2, [0xff]);
    for (let count = 0; count < 4; count++) {
      rig.receive(frame(rig, last));
      expect(rig.get('DO0.7')).toBe(0);
      rig.wait(8);
    }
    rig.wait(20);
    expect([rig.abortStatus, rig.silence(), rig.counters.frames_rejected]).toEqual(['CF81FD05', Infinity, 4]);
  });

  it.each([STOP, RUN & ~1])('drives nothing with data status %i, but keeps giving inputs', (status) => {
    const rig = new Rig().start();
    rig.sending = status;
    rig.set('DI0.0', 1);
    rig.wait(100);
    expect([rig.get('DO0.0'), rig.silence(), rig.input(1), rig.door.connections]).toEqual([0, Infinity, '01 good', 1]);
    expect(rig.told.at(-1)).toBe('PROFINET: the controller is in STOP, and drives no output');
    rig.writeBits(0, '1');
    rig.wait(40);
    expect(rig.get('DO0.0'), 'another master may take over').toBe(1);
    rig.sending = RUN;
    rig.wait(8);
    expect(rig.silence()).toBeLessThan(8);
  });

  it('does not count a stopped controller of a node without outputs', () => {
    const rig = new Rig('modules: [DI_8]').start();
    expect(rig.silence('DI0.0')).toBeLessThanOrEqual(24);
    rig.sending = STOP;
    rig.wait(40);
    expect(rig.silence('DI0.0')).toBe(Infinity);
  });

  it('switches off the module whose provider status is bad, and trusts none until it is good', () => {
    const rig = new Rig().start();
    rig.data.set(4, [0, 7]);
    rig.badSlots.add(2);
    rig.wait(100);
    expect([rig.get('DO0.0'), rig.get('AO0.0'), rig.silence()]).toEqual([0, 7, Infinity]);
    rig.badSlots.clear();
    rig.wait(8);
    expect([rig.get('DO0.0'), rig.silence() < 8]).toEqual([1, true]);
  });

  it('does not count a controller that expects another output module', () => {
    const rig = new Rig();
    rig.project.submodules = rig.project.submodules.with(4, [2, 1, 99, 1, 0, 1]);
    rig.start();
    expect([rig.get('DO0.0'), rig.input(2), rig.input(1), rig.silence()]).toEqual([0, 'bad', '00 good', Infinity]);
  });
});

describe('alarms', () => {
  it('pulls a module, and plugs it once the controller has given it parameters', () => {
    const rig = new Rig().start();
    rig.door.setModuleFault('pull_module', 1, true);
    expect([rig.get('DO0.0'), rig.takeAlarm()]).toEqual([0, 'type 3, slot 2, 0000']);
    rig.wait(3000);
    expect([rig.get('DO0.0'), rig.input(2), rig.input(1)]).toEqual([0, 'bad', '00 good']);
    expect([rig.silence() > 3000, rig.silence('AO0.0') <= 24]).toEqual([true, true]);
    rig.door.setModuleFault('pull_module', 1, false);
    expect(rig.takeAlarm()).toBe('type 4, slot 2, 0001');
    rig.wait(40);
    expect(rig.get('DO0.0')).toBe(0);
    expect(rig.confirm(0x0111).toString('hex')).toBe(`0113001c01000000${'a1'.repeat(16)}0001000100020000`);
    rig.wait(24);
    expect([rig.get('DO0.0'), rig.input(2), rig.silence() <= 24]).toEqual([1, 'good', true]);
    const sequences = rig.frames(0xfe01).map((pdu) => pdu.toString('hex', 4, 10));
    expect(sequences).toEqual(['1111fffffffe', '1301ffffffff', '11110000ffff', '130100000000']);
  });

  it('shows a swapped module as pulled and then wrong, even to a controller that connects later', () => {
    const rig = new Rig().start();
    rig.door.setModuleFault('wrong_module', 0, true);
    expect([rig.takeAlarm(), rig.takeAlarm()]).toEqual(['type 3, slot 1, 0000', 'type 10, slot 1, 0001']);
    expect(rig.connect().blocks.toString('hex')).toContain('00010000ffff00010001');
    expect(rig.confirm().toString('hex', 32, 34)).toBe('8104');
  });

  it('raises and clears a diagnosis, which the records show meanwhile', () => {
    const rig = new Rig().start();
    const diagnoses = () => rig.call(2, record(9, [0, 0, 0xf80c], 100)).blocks.toString('hex', 64);
    rig.door.device.setDiagnosis!({ module: 2, channel: 1, value: 6 });
    expect(rig.takeAlarm()).toBe('type 1, slot 3, a8008000000108000006');
    rig.wait(8);
    expect([diagnoses(), rig.frames(0x8001).at(-1)![42]]).toEqual([
      '0010001601010000000000030001800008008000000108000006',
      0x15,
    ]);
    rig.door.device.setDiagnosis!({ module: 40, channel: 0, value: 9 });
    expect([rig.takeAlarm(), rig.takeAlarm()]).toEqual([
      'type 12, slot 3, 00018000000110000006',
      'type 1, slot 0, a8028000000008000009',
    ]);
    rig.door.device.setDiagnosis!({ module: 0, channel: 0, value: 0 });
    expect([rig.takeAlarm().slice(0, 7), diagnoses()]).toEqual(['type 12', '']);
  });

  it('takes a diagnosis away with its module', () => {
    const rig = new Rig().start();
    rig.door.device.setDiagnosis!({ module: 2, channel: 1, value: 6 });
    rig.takeAlarm();
    rig.door.setModuleFault('pull_module', 2, true);
    expect(rig.takeAlarm()).toBe('type 3, slot 3, 0001');
    rig.wait(40);
    expect(rig.counters.alarms).toBe(2);
  });

  it('repeats an alarm until its receipt is confirmed, and aborts if it never is', () => {
    const [heard, deaf] = [new Rig().start(), new Rig().start()];
    for (const rig of [heard, deaf]) {
      rig.door.setModuleFault('pull_module', 0, true);
      rig.wait(150);
      if (rig === heard) rig.receive(rig.frame(0xfe01, alarmPdu(0x13, 1, 0xfffe, 0xffff)));
      rig.wait(300);
    }
    expect([heard.frames(0xfe01).length, heard.abortStatus]).toEqual([2, undefined]);
    expect([deaf.frames(0xfe01).length, deaf.abortStatus]).toEqual([5, 'CF81FD08']);
  });
});
