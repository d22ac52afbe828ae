import { createSocket } from 'node:dgram';
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Listeners, type ListenOptions } from '../../src/bench/listeners.ts';
import { planBindings } from '../../src/bench/listeners-plan.ts';
import { Rack } from '../../src/bench/rack.ts';
import { MILLISECOND } from '../../src/core/clock.ts';
import { parseYaml } from '../../src/files/yaml.ts';
import { comli, lay, rtu } from '../support/line-session.ts';
import { SMALL_NODE } from '../support/modbus-node.ts';
import {
  bytes,
  eventually,
  frame,
  LOOPBACK,
  probe,
  probeReply,
  RawMaster,
  serve,
  spaced,
  TestSession,
} from '../support/modbus-wire.ts';
import { benchProject, Project, refusalOf } from '../support/project.ts';

const READ = frame('04 0000 0001');
const READ_REPLY = frame('04 02 0000');

const rackOf = (...nodes: string[]) =>
  new Rack(nodes.map((yaml, index) => ({ name: `n${index}`, entry: parseYaml(yaml, `n${index}.yaml`) })));

async function listen(options: ListenOptions, ...nodes: string[]) {
  const listeners = await Listeners.open(rackOf(...(nodes.length > 0 ? nodes : [SMALL_NODE])), options);
  onTestFinished(() => listeners.close());
  const portOf = (index = 0) => listeners.listening[index]!.port!;
  const master = (index = 0) => new RawMaster(connect({ host: LOOPBACK, port: portOf(index), noDelay: true }));
  return { listeners, portOf, master, door: listeners.rack.nodes[0]!.door };
}

function udpMaster(port: number) {
  const socket = createSocket('udp4');
  onTestFinished(() => void socket.close());
  const received: string[] = [];
  socket.on('message', (datagram) => received.push(spaced(datagram)));
  return { received, send: (text: string) => socket.send(bytes(text), port, LOOPBACK) };
}

describe('wire faults over TCP', () => {
  test.each([
    [{ type: 'offline', unit: 1 }, frame('84 0b')],
    [{ type: 'exception', code: 6 }, frame('84 06')],
    [{ type: 'corrupt', how: 'garbled' }, 'ff 01 00 00 00 05 01 44 02 00 00'],
  ] as const)('%o gives %s', async (fault, reply) => {
    const { door, master } = await serve();
    lay(door, fault);
    expect([await (await master()).ask(READ), door.lastExchange]).toEqual([reply, -Infinity]);
  });

  test('among pipelined requests only the struck one goes unanswered', async () => {
    const { door, master, trace } = await serve();
    lay(door, { type: 'no_reply', lose: 'reply', table: 'input' });
    const connection = await master();
    connection.send([probe(1), READ, frame('03', 2), probe(3)].join(' '));
    const replies = [await connection.reply(), await connection.reply(), await connection.reply()];
    expect(replies).toEqual([probeReply(1), frame('83 03', 2), probeReply(3)]);
    expect(trace.slice(2, 5).map((line) => line.slice(0, 3))).toEqual(['REQ', 'FAU', 'RAW']);
  });

  test('a split reply comes in two parts, and counts once it is whole', async () => {
    const { door, master } = await serve();
    lay(door, { type: 'split', gap: 60 * MILLISECOND });
    const connection = await master();
    const start = performance.now();
    const first = new Promise((resolve) => connection.socket.once('data', (chunk) => resolve(spaced(chunk))));
    expect([await connection.ask(READ), door.lastExchange]).toEqual([READ_REPLY, 0]);
    expect(await first).toMatch(/^00 01 00 00 00/);
    expect(performance.now() - start).toBeGreaterThanOrEqual(60);
  });

  test('a reset ends the connection with an error, and the request is not carried out', async () => {
    const { node, door, master, history } = await serve();
    lay(door, { type: 'reset' });
    const connection = await master();
    const error = new Promise((resolve) => connection.socket.on('error', resolve));
    connection.send(frame('06 0000 0007'));
    expect(await error).toMatchObject({ code: 'ECONNRESET' });
    expect([node.outputs, history(), door.connections]).toEqual([[0, 0, 0], ['opened', 'closed: reset by a fault'], 0]);
  });

  test.each([
    ['asked again', (master: RawMaster) => master.send(probe(2))],
    ['closed its end', (master: RawMaster) => master.socket.end()],
  ])('a late reply is no exchange for a master that has %s', async (_, giveUp) => {
    const { door, master } = await serve();
    lay(door, { type: 'delay', time: 100 * MILLISECOND });
    const connection = await master();
    connection.send(READ);
    giveUp(connection);
    expect([await connection.reply(), door.lastExchange]).toEqual([READ_REPLY, -Infinity]);
  });

  test("a lost write to the outputs' second addresses cuts off every output until it is repeated", async () => {
    const { node, door, master } = await serve();
    const connection = await master();
    const silences = () => ['DO0.0', 'AO0.1'].map((code) => door.silenceOf(node.channel(code)) / MILLISECOND);
    const fault = { fault: { type: 'exception', code: 4, address: 0x202 }, random: () => 0, struck: 0 } as const;
    door.wire.add({ ...fault });
    await connection.ask(frame('06 0202 0001'));
    door.wire.remove(door.wire.laid[0]!);
    node.pass(500 * MILLISECOND);
    await connection.ask(READ);
    expect(silences()).toEqual([500, 500]);
    await connection.ask(frame('06 0202 0001'));
    expect([silences(), door.wire.any]).toEqual([[0, 0], false]);
  });
});

describe('UDP', () => {
  test('answers each master, and a broken datagram does not spoil the next', async () => {
    const { portOf, door } = await listen({ udpPort: 0 });
    const [one, other] = [udpMaster(portOf()), udpMaster(portOf())];
    one.send(probe(1).slice(0, -3));
    one.send(probe(2));
    other.send(probe(3));
    await eventually(() => [one.received, other.received]).toEqual([[probeReply(2)], [probeReply(3)]]);
    expect(door.device.status.get('stats.BadLength')!()).toBe(1);
  });

  test("one master's delayed reply holds up no other", async () => {
    const { portOf, door } = await listen({ udpPort: 0 });
    lay(door, { type: 'delay', time: 60_000 * MILLISECOND, table: 'input' });
    lay(door, { type: 'split', gap: MILLISECOND, table: 'holding' });
    const [slow, quick] = [udpMaster(portOf()), udpMaster(portOf())];
    slow.send(READ);
    quick.send(probe());
    await eventually(() => quick.received).toEqual(['00 01 00 00 00', '05 01 03 02 12 34']);
    expect(slow.received).toEqual([]);
  });

  test('nothing is heard or counted with the cable out', () => {
    const { session, node, writes } = new TestSession();
    node.door.cablePulled = true;
    for (const datagram of [probe(), '00 01 00']) session.receiveDatagram(bytes(datagram), LOOPBACK);
    expect([writes, node.door.requests]).toEqual([[], 0]);
  });

  test('a port in use is one clear line', async () => {
    const udpPort = (await listen({ udpPort: 0 })).portOf();
    await expect(listen({ udpPort })).rejects.toThrow(`cannot listen on 127.0.0.1:${udpPort}: the port is in use`);
  });
});

test('one node speaks several protocols at once, over one image', async () => {
  const { listeners, master } = await listen({ port: 0, rtuPort: 0 }, `${SMALL_NODE}\nlisten: { comli_port: 0 }`);
  const [viaRtu, viaComli] = [master(1), master(2)];
  await master().ask(frame('06 0000 1234'));
  viaRtu.send(rtu('01 03 0200 0001'));
  viaComli.send(comli('01 1 2 8000 02'));
  await eventually(() => [viaRtu.unread, viaComli.unread]).toEqual([
    rtu('01 03 02 1234'),
    comli('00 1 0 8000 02', '48 2c'),
  ]);
  expect(listeners.listening).toMatchObject([
    { protocol: 'Modbus TCP' },
    { protocol: 'Modbus RTU over TCP', counters: { 'rtu.requests': 1 } },
    { protocol: 'COMLI over TCP', counters: { 'comli.requests': 1 } },
  ]);
});

describe('a rebuilt rack', () => {
  test('is served on the same connections, with the same counters', async () => {
    const { listeners, master, portOf, door } = await listen({ port: 0, udpPort: 0, comliPort: 0 });
    const [tcp, udp, viaComli] = [master(), udpMaster(portOf(1)), master(2)];
    await tcp.ask(READ);
    viaComli.send(comli('01 1 4 0000 00'));
    await eventually(() => viaComli.unread).not.toBe('');
    const rack = rackOf('modules: [AI_2]');
    const rebuilt = rack.nodes[0]!.door;
    rebuilt.device.image.inputs[0] = 0x1234;
    await listeners.rebind(rack);

    expect(await tcp.ask(READ)).toBe(frame('04 02 1234'));
    udp.send(READ);
    viaComli.send(comli('01 1 2 4000 02'));
    await eventually(() => [udp.received[0], viaComli.unread.slice(-11, -6)]).toEqual([frame('04 02 1234'), '48 2c']);
    expect([door.connections, rebuilt.connections, rebuilt.counters.get('comli')!.requests]).toEqual([0, 2, 2]);
  });

  test('that cannot listen leaves the old one served', async () => {
    const taken = (await listen({ port: 0 })).portOf();
    const { listeners, master, door } = await listen({ port: 0 });
    const connection = master();
    await connection.ask(READ);
    const rack = rackOf(`${SMALL_NODE}\nlisten: { rtu_port: ${taken} }`);
    await expect(listeners.rebind(rack)).rejects.toThrow('the port is in use');
    await connection.ask(READ);
    expect([door.requests, listeners.listening.length]).toEqual([2, 1]);
  });
});

describe('several nodes', () => {
  test('count up from the port of an option, round those that their files name', () => {
    const rack = rackOf(SMALL_NODE, SMALL_NODE, `${SMALL_NODE}\nlisten: { port: 5021 }`);
    const plan = planBindings(rack, { port: 5020, udpPort: 5020 });
    expect(plan.map(({ protocol, settings }) => settings[protocol.key])).toEqual([5020, 5020, 5022, 5021, 5021, 5022]);
  });

  test('each answer on their own port, and one can move to another address alone', async () => {
    const hosts = new Map<string, string>();
    const options = { port: 0, hostOf: (name: string) => hosts.get(name) };
    const { listeners, master } = await listen(options, SMALL_NODE, SMALL_NODE);
    const [first, second] = [master(0), master(1)];
    await second.ask(frame('06 0000 0007'));
    expect(await first.ask(frame('03 0200 0001'))).toBe(frame('03 02 0000'));
    hosts.set('n1', 'localhost');
    await listeners.relisten();
    await eventually(() => second.closed).toBe(true);
    expect(await first.ask(READ)).toBe(READ_REPLY);
  });

  test.each([
    [{}, ['port: 5020', 'port: 5020'], 'n1.yaml:1: n1 and an earlier node both listen on 127.0.0.1:5020'],
    [{ rtuSerial: 'line' }, ['', ''], 'n1.yaml:1: n1 and an earlier node both listen on line'],
    [{ port: 5020, comliPort: 5020 }, [''], 'n0.yaml:1: Modbus TCP and COMLI over TCP both listen on 127.0.0.1:5020'],
  ])('cannot share a place: %o %o', async (options, keys, message) => {
    const nodes = keys.map((each) => `${SMALL_NODE}\nlisten: { ${each} }`);
    await expect(listen(options, ...nodes)).rejects.toThrow(`${message}; give each its own`);
  });
});

describe('the command line', () => {
  const project = () => benchProject('sequence: [{ assert: { pump: OFF } }]');
  const run = ['run', './test.yaml', '--plc', 'external', '--out', './out', '--connect-timeout', '1ms'];

  test('takes an option before its environment variable, and serves only what is named', async () => {
    const env = { WAGO_SIM_COMLI_PORT: '0', WAGO_SIM_UDP_PORT: 'never read' };
    const { stdout } = await project().cli([...run, '--udp-port', '0'], { env });
    expect(stdout.match(/^rack: .* listening/gm)).toEqual([
      'rack: Modbus UDP listening',
      'rack: COMLI over TCP listening',
    ]);
  });

  test('names a variable that is wrong', async () => {
    const { status, stderr } = await project().cli(run, { env: { WAGO_SIM_COMLI_MODE: 'hex' } });
    expect([status, stderr]).toEqual([
      2,
      'wago-sim: error: WAGO_SIM_COMLI_MODE is "hex". Give one of binary, ascii.\n',
    ]);
  });

  test.each([
    [['--rtu-serial', './absent'], 'cannot open absent: there is no such device'],
    [['--comli-serial', './control.st'], 'cannot open control.st: it is not a serial device'],
    [
      ['--rtu-serial', './absent', '--serial-format', '7e1'],
      'Modbus RTU sends binary data, which needs 8 data bits, not the format 7E1',
    ],
  ])('refuses %o', async (flags, message) => {
    expect(await refusalOf(project(), [...run, ...flags])).toBe(message);
  });
});

describe('the COMLI map', () => {
  const projectOf = (map: string) =>
    new Project({ 'node.yaml': `modules: [750-400, 750-501, AI_2, AO_2]\nlisten: { comli_map: { ${map} } }` });

  test('is printed as the node file has changed it', async () => {
    const project = projectOf('do: 64, ai: 16');
    const { stdout } = await project.cli(['map', './node.yaml', '--format', 'comli']);
    expect(
      stdout
        .split('\n')
        .slice(1, 9)
        .map((row) => row.trim().split(/ +/).join(' ')),
    ).toEqual([
      'DI0.0 di bit 0 0 0x0000',
      'DI0.1 di bit 1 1 0x0001',
      'DO0.0 do bit 64 100 0x0040',
      'DO0.1 do bit 65 101 0x0041',
      'AI0.0 ai register 16 0x4100',
      'AI0.1 ai register 17 0x4110',
      'AO0.0 ao register 1024 0x8000',
      'AO0.1 ao register 1025 0x8010',
    ]);
    expect((await project.cli(['map', './node.yaml'])).stdout).toContain(stdout);
  });

  test.each([
    ['do: 1', 'the digital inputs reach I/O bit 1, and the digital outputs start at 1'],
    ['do: 16383', 'the digital outputs reach I/O bit 16384, past the last one'],
    ['ai: 3071', 'the input words reach register 3072, past the last one'],
  ])('refuses %s', async (map, problem) => {
    expect(await refusalOf(projectOf(map), ['map', './node.yaml'])).toBe(
      `node.yaml:1: in the COMLI map, ${problem}; move them with listen.comli_map`,
    );
  });
});
