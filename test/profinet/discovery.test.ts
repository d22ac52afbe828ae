import { describe, expect, it } from 'vitest';
import { ascii, ipv4, join, u16, zeros } from '../../src/protocols/profinet/bytes.ts';
import { DCP_MULTICAST } from '../../src/protocols/profinet/dcp.ts';
import { identityOf, isStationName } from '../../src/protocols/profinet/identity.ts';
import { dcpBlock, dcpPayload } from './messages.ts';
import { Rig } from './rig.ts';

const hex = (text: string) => ascii(text).toString('hex');
const dataOf = (payload: Buffer | undefined) => payload?.toString('hex', 10, 10 + payload.readUInt16BE(8));

function identify(rig: Rig, filter: Buffer, factor = 0): string | undefined {
  rig.sent.length = 0;
  rig.receive(rig.frame(0xfefe, dcpPayload(5, filter, factor), { destination: DCP_MULTICAST }));
  return dataOf(rig.frames(0xfeff)[0]);
}

function ask(rig: Rig, service: number, data: Buffer): string | undefined {
  rig.receive(rig.frame(0xfefd, dcpPayload(service, data)));
  return dataOf(rig.frames(0xfefd).at(-1));
}

/** The error code of a Set. */
const set = (rig: Rig, option: number, value = zeros(0), qualifier = 0) =>
  Number.parseInt(ask(rig, 4, dcpBlock(option, join(u16(qualifier), value)))!.slice(12, 14), 16);
const setAddress = (rig: Rig, address: string, mask = '255.255.255.0') =>
  set(rig, 0x0102, join(ipv4(address), ipv4(mask), ipv4('198.51.100.1')));
const ALL = dcpBlock(0xffff, zeros(0));

describe('DCP', () => {
  it('answers Identify only when every filter matches', () => {
    const rig = new Rig();
    const reply = identify(rig, dcpBlock(0x0202, ascii('pump-node')));
    expect(reply).toContain(`0202000b0000${hex('pump-node')}00020300060000feed0002`);
    expect(reply).toContain('0102000e0001c6336402ffffff0000000000');
    expect(identify(rig, ALL)).toBe(reply);
    expect(identify(rig, dcpBlock(0x0202, ascii('pump\x1b')))).toBeUndefined();
    expect(rig.trace.at(-1)).toBe('PROFINET DCP Identify "pump?": not this station');
    expect(identify(rig, join(dcpBlock(0x0202, ascii('pump-node')), dcpBlock(0x0203, u16(1, 2))))).toBeUndefined();
    expect(identify(rig, zeros(0))).toBeUndefined();
  });

  it('spreads its answers by its MAC address', () => {
    const rig = new Rig();
    expect(identify(rig, ALL, 100)).toBeUndefined();
    rig.wait(578);
    expect(rig.frames(0xfeff)).toHaveLength(0);
    rig.wait(2);
    expect(rig.frames(0xfeff)).toHaveLength(1);
  });

  it('answers Get within one frame, and says what it does not support', () => {
    const rig = new Rig();
    expect(ask(rig, 3, u16(0x0101, 0x0209, 0x0301))).toBe(
      '0101000800000200000001020504000302090200' + '0504000303010100',
    );
    expect(ask(rig, 3, u16(...Array(600).fill(0x0205)))!.length / 2).toBeLessThanOrEqual(1416);
    expect(set(rig, 0x0201)).toBe(2);
    ask(rig, 9, zeros(0));
    expect(rig.frames(0xfefd).at(-1)![1]).toBe(5);
  });

  it('takes no Set that is sent to everyone or to another station', () => {
    const rig = new Rig();
    const payload = dcpPayload(4, dcpBlock(0x0202, join(u16(0), ascii('other'))));
    for (const destination of [DCP_MULTICAST, '020000000909']) rig.receive(rig.frame(0xfefd, payload, { destination }));
    expect([rig.station.name, rig.sent.length]).toEqual(['pump-node', 0]);
  });

  it('takes a new name and announces it, except during data exchange', () => {
    const rig = new Rig();
    expect([set(rig, 0x0501), set(rig, 0x0503), set(rig, 0x0202, ascii('Bad_Name'))]).toEqual([0, 0, 3]);
    expect(set(rig, 0x0202, ascii('north'))).toBe(0);
    rig.wait(2);
    expect(rig.sent.at(-1)!.toString('latin1')).toContain('port-001.north');
    expect([set(rig, 0x0506, zeros(0), 2), rig.station.name]).toEqual([0, 'north']);
    expect([set(rig, 0x0506, zeros(0), 4), rig.station.name]).toEqual([0, '']);
    rig.wait(2);
    expect(rig.sent.at(-1)!.toString('latin1')).toContain('port-001.02-00-00-00-01-02');
    rig.start();
    expect([set(rig, 0x0202, ascii('south')), set(rig, 0x0505), setAddress(rig, '198.51.100.9')]).toEqual([6, 0, 6]);
  });

  it('accepts only an address that the interface has, and says once what to do about another', () => {
    const rig = new Rig();
    expect(setAddress(rig, '198.51.100.2')).toBe(0);
    expect(identify(rig, ALL)).toContain('c6336402ffffff00c6336401');
    expect([setAddress(rig, '198.51.100.9'), setAddress(rig, '198.51.100.9')]).toEqual([5, 5]);
    expect(rig.told).toEqual([
      'PROFINET: the controller assigns 198.51.100.9/24, which io0 does not have; run "sudo ip address add 198.51.100.9/24 dev io0", or give --profinet-ip accept',
    ]);
    expect(rig.host.subnets).toEqual([{ address: '198.51.100.2', prefix: 24 }]);
  });

  it("adds one address when allowed to, and never removes the host's own", () => {
    const rig = new Rig(undefined, true);
    const addresses = () => rig.host.subnets.map(({ address }) => address);
    expect([setAddress(rig, '203.0.113.5'), setAddress(rig, '203.0.113.6')]).toEqual([0, 0]);
    expect([addresses(), rig.adapter.ip().address]).toEqual([['198.51.100.2', '203.0.113.6'], '203.0.113.6']);
    const masks = ['255.0.255.0', '128.0.0.0'].map((mask) => setAddress(rig, '203.0.113.7', mask));
    expect([...masks, setAddress(rig, '127.0.0.2'), setAddress(rig, '224.0.0.1')]).toEqual([5, 5, 5, 5]);
    expect([setAddress(rig, '0.0.0.0'), addresses()]).toEqual([0, ['198.51.100.2']]);
    rig.host.refusal = 'EPERM';
    expect([setAddress(rig, '203.0.113.5'), rig.told.at(-1)]).toEqual([
      5,
      expect.stringContaining('cannot be added: EPERM'),
    ]);
  });

  it('drops a flood, and answers again after it', () => {
    const rig = new Rig();
    for (let count = 0; count < 150; count++) identify(rig, ALL);
    rig.wait(2);
    expect(rig.counters.frames_rejected).toBe(50);
    expect(identify(rig, ALL)).toBeDefined();
  });
});

it('sends LLDP every five seconds', () => {
  const rig = new Rig();
  rig.wait(10_002);
  expect(rig.sent).toHaveLength(3);
  expect(rig.sent[0]!.toString('hex', 0, 26)).toBe(`0180c200000e02000000010288cc020a07${hex('pump-node')}`);
});

it("makes a station name of any node's name, and a device ID that stays", () => {
  const names = ['Pumpe Süd_2', '北', 'port-001', `${'a'.repeat(62)} b`].map((name) => identityOf(name, {}).station);
  expect(names).toEqual(['pumpe-sud-2', 'wago-sim', 'wago-sim', 'a'.repeat(62)]);
  expect(['a.b-c', '1.2.3.4', '-a', 'A', 'a..b'].map(isStationName)).toEqual([true, false, false, false, false]);
  // FNV-1a of "a" is 0xE40C292C.
  expect(identityOf('a', {}).deviceId).toBe((0xe40c292c % 0xffff) + 1);
});
