import { describe, expect, it } from 'vitest';
import { block } from '../../src/protocols/profinet/blocks.ts';
import { join, padded, u16, u32, zeros } from '../../src/protocols/profinet/bytes.ts';
import { datagramsOf, encodePacket } from '../../src/protocols/profinet/rpc-packet.ts';
import { repeat } from '../support/modbus-node.ts';
import * as messages from './messages.ts';
import { Rig, RUN } from './rig.ts';

const { alarmPdu, connectBlocks, control, frameLayout, iocrBlock, record, relationBlock, write } = messages;

describe('DCE/RPC', () => {
  it.each([false, true])('connects a node of 120 modules in fragments, little-endian: %s', (littleEndian) => {
    const rig = new Rig(`modules: [${repeat('DI_8, DO_8, AI_2, AO_2', 30)}]`);
    rig.littleEndian = littleEndian;
    rig.start();
    expect([rig.get('DO0.0'), rig.input(119)]).toEqual([1, '00000000 good']);
    const { status, blocks } = rig.call(2, record(9, [0, 0, 0xf000], 4000));
    expect([status, blocks.length]).toEqual(['OK', 64 + 14 + 26 + 120 * 14]);
  });

  it('writes the integers of a little-endian header low byte first', () => {
    const rig = new Rig();
    rig.littleEndian = true;
    const header = encodePacket(rig.packet(2, zeros(0))).toString('hex');
    expect(header.slice(48, 80)).toBe('0100a0de976cd111827100a02442df7d');
    expect(header.slice(120, 152)).toBe('01000000010000000200ffffffff1400');
  });

  it('joins fragments in any order, acknowledges them, and carries out a repeated request once', () => {
    const rig = new Rig();
    const request = rig.packet(0, join(...connectBlocks(rig.project)));
    const [first, second, last] = [0, 1, 2].map((fragment) => {
      const body = request.body.subarray(200 * fragment, fragment === 2 ? undefined : 200 * (fragment + 1));
      return encodePacket({ ...request, flags: fragment === 2 ? 0x06 : 0x04, fragment, body });
    });
    const ping = encodePacket({ ...request, type: 1, body: zeros(0) });
    const replies = rig.send(last!, first!, first!, ping, second!, second!, ping);
    expect(replies.map(({ type, fragment }) => `${type}/${fragment}`).join(' ')).toBe(
      '9/65535 9/0 9/0 5/0 2/0 2/0 2/0',
    );
    expect(rig.counters.connects).toBe(1);
  });

  it('rejects other interfaces and operations', () => {
    const rig = new Rig();
    const strange = [rig.packet(0, zeros(0), { interface: 'e1'.repeat(16) }), rig.packet(6, zeros(0))];
    const replies = rig.send(...strange.map(encodePacket));
    expect(replies.map(({ type, body }) => `${type} ${body.toString('hex')}`)).toEqual(['6 1c010003', '6 1c010002']);
  });

  it('keeps at most 64 KiB of each of 16 unfinished requests', () => {
    const rig = new Rig();
    const huge = datagramsOf(rig.packet(0, zeros(70_000)));
    expect([rig.send(...huge), rig.counters.malformed]).toEqual([[], 4]);
    const halves = (activity: number) =>
      datagramsOf(rig.packet(5, zeros(2000), { activity: activity.toString(16).padStart(32, '0') }));
    const requests = Array.from({ length: 17 }, (_, activity) => halves(activity));
    rig.send(...requests.map(([first]) => first!));
    expect([rig.send(requests[1]![1]!).length, rig.send(requests[0]![1]!).length]).toEqual([1, 0]);
  });
});

describe('Connect', () => {
  it('answers with its frame IDs, alarm reference and name', () => {
    expect(new Rig().connect({ rtClass: 1 }).blocks.toString('hex')).toBe(
      `8101001e01000001${'a1'.repeat(16)}00010200000001028892` +
        '810200080100000100018001' +
        '81020008010000020002c000' +
        '8103000801000001000100c8' +
        '810600100100000970756d702d6e6f6465000000',
    );
  });

  it.each([
    [{ type: 0x10 }, 'DB810104', 'connections of type 0x0010 are not supported'],
    [{ activityTimeout: 0 }, 'DB81010A', 'a bad activity timeout'],
    [{ rtClass: 3 }, 'DB810207', 'only RT is supported, not IRT or RT over UDP'],
    [{ length: 1441 }, 'DB810208', 'a cyclic frame cannot hold 1441 bytes'],
    [{ outputId: 0xfe01 }, 'DB810209', '0xFE01 is not the ID of an RT frame'],
    [{ cycleMs: 0 }, 'DB81020B', 'the update time must be 1 to 512 ms, not 0'],
    [{ holdFactor: 241 }, 'DB810210', 'the watchdog must be one cycle to 1920 ms, not 1928'],
    [{ retries: 0 }, 'DB810408', 'alarms take 3 to 15 retries, not 0'],
    [
      { length: 40, submodules: [[1, 1, 5, 1, 40, 0] as const] },
      'DB810218',
      'the bytes of slot 1 overlap others or lie outside the frame',
    ],
  ])('refuses %j', (changes, status, reason) => {
    const rig = new Rig();
    expect([rig.connect(changes).status, rig.told, rig.door.connections]).toEqual([status, [`refused: ${reason}`], 0]);
  });

  it('refuses blocks that are missing, unknown, cut short or at odds', () => {
    const rig = new Rig();
    const blocks = connectBlocks(rig.project);
    const noRoom = iocrBlock(rig.project, 1, { ...frameLayout(rig.project, 1), data: [] });
    const requests = [
      blocks.slice(1),
      blocks.toSpliced(1, 1),
      blocks.toSpliced(3, 1),
      [...blocks, block(0x0109, [])],
      [blocks[0]!.subarray(0, 20)],
      blocks.slice(0, -1),
      [...blocks, blocks.at(-1)!],
      blocks.with(1, noRoom),
    ];
    expect(requests.map((request) => rig.call(0, ...request).status).join(' ')).toBe(
      'DB810100 DB814002 DB814003 DB814001 DB814000 DB810216 DB81030A DB810215',
    );
  });

  it('serves one controller, which may connect anew', () => {
    const rig = new Rig().start();
    expect([rig.connect({ mac: '020000000009' }).status, rig.connect({ retries: 0 }).status]).toEqual([
      'DB814004',
      'DB810408',
    ]);
    expect(rig.get('DO0.0')).toBe(1);
    expect([rig.connect().status, rig.abortStatus, rig.get('DO0.0'), rig.door.connections]).toEqual([
      'OK',
      'CF81FD0E',
      0,
      1,
    ]);
  });

  it('reports the modules that differ, and connects all the same', () => {
    const rig = new Rig();
    const [device, , , input, output] = rig.project.submodules;
    const { status, blocks } = rig.connect({
      submodules: [
        device!,
        [0, 0x8002, 1, 9, 0, 0],
        [1, 1, 99, 1, 1, 0],
        [2, 1, output![2], 1, 0, 2],
        [9, 1, 99, 1, 1, 0],
      ],
    });
    const modules = [
      join(u16(0), u32(1), u16(2, 1, 0x8002), u32(0), u16(0x9800)),
      join(u16(1), u32(input![2]), u16(1, 1, 1), u32(1), u16(0x9000)),
      join(u16(2), u32(output![2]), u16(2, 1, 1), u32(1), u16(0x9000)),
      join(u16(9), u32(0), u16(0, 0)),
    ];
    expect(status).toBe('OK');
    expect(blocks.toString('hex')).toContain(block(0x8104, [u16(1, 0, 0, 4), ...modules]).toString('hex'));
    expect(rig.told.slice(1)).toEqual([
      'PROFINET: the controller expects another module in slot 0, 1, 2, 9',
      "PROFINET: the controller's project leaves out slot 3, 4",
    ]);
  });
});

describe('the life of a connection', () => {
  it('gives good inputs after the parameters, and takes outputs only once it is confirmed', () => {
    const rig = new Rig();
    rig.connect();
    rig.sending = RUN;
    rig.data.set(2, [1]);
    rig.wait(40);
    expect(rig.input(1)).toBe('00 bad');
    expect(rig.call(4, control(0x0110, 1)).blocks).toEqual(control(0x8110, 8));
    rig.wait(40);
    expect([rig.input(1), rig.get('DO0.0'), rig.silence()]).toEqual(['00 good', 0, Infinity]);
    expect(rig.call(4, control(0x0110, 1)).status).toBe('DD814006');
  });

  it('gives up on a controller that stalls, refuses or never sends data', () => {
    const ending = (stall: (rig: Rig) => unknown) => {
      const rig = new Rig();
      rig.connect({ activityTimeout: 60 });
      stall(rig);
      rig.wait(6010);
      return `${rig.abortStatus} ${rig.datagrams.length}`;
    };
    expect(ending(() => {})).toBe('CF81FD06 0');
    expect(ending((rig) => rig.confirm())).toBe('CF81FD06 0');
    expect(ending((rig) => rig.confirm(0x0110, { type: 6 }))).toBe('CF81FD18 0');
    expect(ending((rig) => rig.confirm(0x0110, { type: 4 }))).toBe('CF81FD18 4');
    expect(ending((rig) => rig.confirm(0x0110, { sequence: 9 }))).toBe('CF81FD18 4');
  });

  it.each([
    ['released by the controller', (rig: Rig) => rig.call(1, control(0x0114, 4))],
    [
      'the controller aborted with status CF81FD05',
      (rig: Rig) => rig.receive(rig.frame(0xfe01, alarmPdu(0x14, 1, 0, 0, u32(0xcf81fd05)))),
    ],
    ['the node was stopped or rebuilt', (rig: Rig) => rig.station.close()],
    ['the node was reset', (rig: Rig) => rig.door.closeConnections()],
  ])('ends with its outputs off and no PLC alive: %s', (reason, end) => {
    const rig = new Rig().start();
    end(rig);
    rig.sent.length = 0;
    rig.wait(40);
    expect([rig.told.at(-1), rig.events]).toEqual([
      `closed: ${reason}`,
      expect.arrayContaining(['outputs cleared by lost PLC']),
    ]);
    expect([rig.get('DO0.0'), rig.silence(), rig.door.connections, rig.frames(0x8001)]).toEqual([0, Infinity, 0, []]);
  });

  it('heeds neither a stranger nor an earlier connection', () => {
    const rig = new Rig().start();
    const abort = alarmPdu(0x14, 1, 0, 0, u32(1));
    rig.receive(rig.frame(0xfe01, abort, { source: '020000000009' }));
    rig.receive(rig.frame(0xfe01, join(u16(2), abort.subarray(2))));
    rig.station.hear({ type: 'expired', session: 0 });
    const statuses = [
      rig.call(1, control(0x0114, 4, 'b2'.repeat(16))),
      rig.call(1, control(0x0110, 1)),
      rig.call(4, control(0x0118, 64)),
    ];
    expect([statuses.map(({ status }) => status), rig.door.connections]).toEqual([
      ['DC814005', 'DC814001', 'DD814006'],
      1,
    ]);
  });
});

describe('records', () => {
  const read = (rig: Rig, address: number[], length = 4000, api = 0) => {
    const { status, blocks } = rig.call(5, record(9, address, length, { api }));
    return status === 'OK' ? blocks.toString('hex', 64) : status;
  };

  it('gives I&M0 for every module, without a connection', () => {
    const im0 = Buffer.from(read(new Rig('modules: [750-430]'), [1, 1, 0xaff0]), 'hex');
    expect([im0.length, im0.toString('hex', 0, 8)]).toEqual([60, '002000380100feed']);
    expect(im0.toString('latin1', 8, 47)).toBe('750-430             020000000102-1  \0\x01V');
  });

  it('describes the station, and refuses what it lacks', () => {
    const rig = new Rig();
    const indices = [
      [0, 0, 0xf821],
      [0, 0, 0xf840],
      [0, 0, 0xf841],
      [0, 0x8000, 0x8080],
      [0, 0x8001, 0x802a],
      [1, 1, 0x8001],
      [0, 0, 0xe002],
    ];
    expect(indices.map((address) => read(rig, address).slice(0, 4)).join(' ')).toBe('001a 0030 0400 0240 020f 0013 ');
    expect(read(rig, [0, 0, 0xc001])).toBe(
      '0013002401010001000000000001' + '0000000000010003000100000001800000008000800100008001',
    );
    expect(read(rig, [0, 1, 0xaff0], 4)).toBe('00200038');
    const refused = [
      read(rig, [1, 1, 0x802a]),
      read(rig, [1, 2, 0xaff0]),
      read(rig, [9, 0, 0xc001]),
      read(rig, [1, 1, 0xaff0], 60, 7),
    ];
    expect([...refused, read(rig, [1, 1, 0xc001], 60, 7)]).toEqual([
      'DE80B000',
      'DE80B200',
      'DE80B200',
      'DE80B400',
      'DE80B200',
    ]);
  });

  it("accepts the port's settings, singly and together, and gives each write its own status", () => {
    const rig = new Rig();
    rig.connect();
    const writes = [write([0, 0x8001, 0x802b], zeros(5)), write([1, 1, 5], zeros(2)), write([0, 1, 0xaff0], zeros(60))];
    expect(writes.map((each) => rig.call(3, each).status)).toEqual(['OK', 'DF80B000', 'DF80B600']);
    const { status, blocks } = rig.call(
      3,
      write([0xffff, 0xffff, 0xe040], join(...writes.map((each) => padded(each, 4)))),
    );
    const statuses = [1, 2, 3].map((index) => blocks.toString('hex', 64 * index + 44, 64 * index + 48));
    expect([status, ...statuses]).toEqual(['DF80B000', '00000000', 'df80b000', 'df80b600']);
  });

  it('lets a tool read beside the controller', () => {
    const rig = new Rig().start();
    const id = 'c3'.repeat(16);
    const statuses = [
      rig.call(0, relationBlock({ ...rig.project, type: 6, id })),
      rig.call(2, record(9, [0, 1, 0xaff0], 60, { id })),
      rig.call(1, control(0x0114, 4, id)),
      rig.call(2, record(9, [0, 1, 0xaff0], 60, { id })),
    ];
    expect([statuses.map(({ status }) => status), rig.get('DO0.0')]).toEqual([['OK', 'OK', 'OK', 'DE814005'], 1]);
  });
});
