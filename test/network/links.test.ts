import { describe, expect, test } from 'vitest';
import { networkLinks } from '../../src/bench/network-links.ts';
import { Rack } from '../../src/bench/rack.ts';
import { Clock, MILLISECOND } from '../../src/core/clock.ts';
import { Entry } from '../../src/files/entry.ts';
import { parseYaml } from '../../src/files/yaml.ts';
import { FunctionCode, Outcome, Transaction } from '../../src/io/transaction.ts';
import { networkYaml, plc, poll, sensor } from './support.ts';

function connect(changes: object = {}, nodes = ['rack']) {
  const entry = Entry.of({ modules: ['AO_2'] }, { file: 'node.yaml' });
  const rack = new Rack(nodes.map((name) => ({ name, entry })));
  const clock = new Clock(10 * MILLISECOND);
  const network = networkLinks(parseYaml(networkYaml({ polls: [], ...changes }), 'net.yaml'), rack, clock, 0);
  const replies: [atMs: number, outcome: Outcome][] = [];
  const request = new Transaction('builtin');
  const send = (terms: Partial<Transaction>, link = network.links[0]!) =>
    link.send(Object.assign(request, { readCount: 0, writeCount: 0 }, terms), (outcome) => {
      replies.push([clock.now / MILLISECOND, outcome]);
    });
  return {
    ...network,
    rack,
    door: rack.nodes[0]!.door,
    request,
    replies,
    send,
    write(value: number) {
      request.written[0] = value;
      return send({ functionCode: FunctionCode.WriteSingleRegister, writeCount: 1 });
    },
    runTo(timeMs: number) {
      while (clock.now < timeMs * MILLISECOND) {
        clock.advance();
        rack.advance(clock.tick);
        network.tick();
      }
    },
  };
}

const READ_BACK = { functionCode: FunctionCode.ReadHoldingRegisters, readAddress: 0x200, readCount: 1 };
const longWay = { switches: { sw1: { latency: '25ms' } } };

describe('a link through the network', () => {
  test('brings a request to the device only when its frame arrives, and the reply later still', () => {
    const { door, write, runTo, replies } = connect(longWay);
    expect(write(7)).toBe(Outcome.Pending);
    runTo(20);
    expect([door.connections, door.requests]).toEqual([1, 0]);
    runTo(30);
    expect([door.requests, replies]).toEqual([1, []]);
    runTo(100);
    expect(replies).toEqual([[60, Outcome.Ok]]);
  });

  test('completes a chain of quick exchanges within one tick', () => {
    const { links, request, runTo, summary } = connect();
    Object.assign(request, READ_BACK, { readCount: 10 });
    let left = 50;
    const again = () => {
      if (left-- > 0) links[0]!.send(request, again);
    };
    again();
    runTo(10);
    expect(summary()).toMatchObject({ frames: 100, nodes: [{ name: 'rack', count: 50, maxUs: 27.83, timeouts: 0 }] });
  });

  test('carries a refusal in a frame of its own size', () => {
    const { send, runTo, replies, summary } = connect();
    send({ ...READ_BACK, readAddress: 0x5000, readCount: 100 });
    runTo(10);
    expect(replies).toEqual([[10, Outcome.BadAddress]]);
    // (78 + 75) x 0.16 + 0.15
    expect(summary()).toMatchObject({ nodes: [{ maxUs: 24.63 }] });
  });

  test('serves an abandoned request as it was sent, and drops its reply', () => {
    const { links, write, send, runTo, request, replies, summary } = connect(longWay);
    write(7);
    runTo(10);
    links[0]!.abandon();
    request.written[0] = 99;
    send(READ_BACK);
    runTo(200);
    expect([replies, request.read[0]]).toEqual([[[70, Outcome.Ok]], 7]);
    expect(summary()).toMatchObject({ nodes: [{ count: 1, timeouts: 1 }] });
  });

  test('gets nothing through a pulled cable, until TCP tries again after it is back', () => {
    const { door, write, runTo, replies } = connect();
    door.cablePulled = true;
    write(7);
    runTo(300);
    expect(door.requests).toBe(0);
    door.cablePulled = false;
    runTo(1000);
    expect([door.requests, replies]).toEqual([1, [[610, Outcome.Ok]]]);
  });

  test('holds a reply back by the delay of the door, and loses it if the cable is pulled meanwhile', () => {
    const { door, write, runTo, replies } = connect();
    door.wire.add({ fault: { type: 'delay', time: 35 * MILLISECOND }, random: Math.random, struck: 0 });
    write(7);
    runTo(100);
    write(8);
    runTo(110);
    door.cablePulled = true;
    runTo(1000);
    expect([door.requests, replies]).toEqual([2, [[40, Outcome.Ok]]]);
  });
});

describe('slaves and nodes', () => {
  const two = (slaves: object) => ({ slaves, links: [plc, sensor, { between: ['south', 'sw1'], speed: 10 }] });
  const NODES = ['south', 'north'];

  test('are paired by name or by "node", in the order of the rack', () => {
    const { links, send, runTo, rack, summary } = connect(two({ sensor: { node: 'north' }, south: {} }), NODES);
    send({ ...READ_BACK, readCount: 10 }, links[1]);
    runTo(10);
    expect(rack.nodes.map(({ door }) => door.requests)).toEqual([0, 1]);
    expect(summary()).toMatchObject({
      nodes: [
        { name: 'south', maxUs: null },
        { name: 'north', maxUs: 27.83 },
      ],
    });
  });

  const NO_LIMITS = 'only "wago-sim net" judges limits; leave them out of the network of a scenario';
  const cpu = { adapters: { cpu: {} }, links: [{ between: ['cpu', 'sensor'] }] };

  test.each([
    [two({ sensor: {}, south: {} }), '4: no slave stands for the node "north"; name one so, or give it "node: north"'],
    [two({ sensor: { node: 'nort' }, south: {} }), '4: no node is named "nort"; did you mean "north"?'],
    [two({ sensor: { node: 'south' }, south: {} }), '4: "sensor" already stands for the node "south"'],
    [cpu, '1: the built-in PLC needs an adapter: name one "plc", or add "master: NAME"'],
    [{ ...cpu, master: 'sensor' }, '7: "sensor" is a slave, not an adapter'],
    [{ polls: [poll], limits: { max: '1ms' } }, `7: ${NO_LIMITS}`],
    [{ polls: [{ ...poll, limits: { max: '1ms' } }] }, `6: ${NO_LIMITS}`],
  ])('%j is refused at line %s', (changes, message) => {
    expect(() => connect(changes, NODES)).toThrow(expect.objectContaining({ message: `net.yaml:${message}` }));
  });

  test('the PLC may be any adapter', () => {
    const { write, runTo, replies } = connect({ ...cpu, master: 'cpu' });
    write(1);
    runTo(10);
    expect(replies).toEqual([[10, Outcome.Ok]]);
  });
});
