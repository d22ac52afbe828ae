import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MILLISECOND, SECOND } from '../../src/core/clock.ts';
import { UserError } from '../../src/core/errors.ts';
import { listenError } from '../../src/protocols/listen.ts';
import { ModbusTcpServer } from '../../src/protocols/modbus/index.ts';
import { SMALL_NODE, TestNode } from '../support/modbus-node.ts';
import { bytes, eventually, frame, LOOPBACK, probe, probeReply, serve } from '../support/modbus-wire.ts';

describe('connections', () => {
  test('split and pipelined requests are answered in order', async () => {
    const master = await (await serve()).master();
    expect(await master.ask(probe(1) + probe(2).slice(0, 14))).toBe(probeReply(1));
    expect(await master.ask(probe(2).slice(14) + probe(3))).toBe(probeReply(2));
    expect(await master.reply()).toBe(probeReply(3));
  });

  test('15 masters are served, the 16th is refused, and a freed slot is used again', async () => {
    const { door, master, history } = await serve();
    const masters = [];
    for (let count = 0; count < 15; count++) masters.push(await master());
    const surplus = await master();
    await eventually(() => surplus.closed).toBe(true);
    expect(history().at(-1)).toBe('refused: all 15 connections are in use');
    for (const each of masters) expect(await each.ask(frame('03 102a 0001'))).toBe(frame('03 02 000f'));

    masters[0]!.socket.end();
    await eventually(() => door.connections).toBe(14);
    expect(await (await master()).ask(probe())).toBe(probeReply());
  });

  test('a fault refuses new masters and keeps the old ones', async () => {
    const { door, master, history } = await serve();
    const old = await master();
    door.refusesConnections = true;
    const refused = await master();
    await eventually(() => refused.closed).toBe(true);
    expect(await old.ask(probe())).toBe(probeReply());
    expect(history()).toEqual(['opened', 'refused: a fault refuses new connections']);
    expect(door.connections).toBe(1);
  });

  test('a master that resets in mid-frame frees its slot and disturbs no other', async () => {
    const { door, master, events } = await serve();
    const [rude, other] = [await master(), await master()];
    await rude.ask(probe() + frame('06 0000 1111').slice(0, 20));
    const peer = `${LOOPBACK}:${rude.socket.localPort}`;
    rude.socket.resetAndDestroy();
    await eventually(() => events.at(-1)).toEqual({ state: 'closed', peer, reason: 'reset by the master' });
    expect(door.connections).toBe(1);
    expect(await other.ask(frame('03 0200 0001'))).toBe(frame('03 02 0000'));
  });

  test('close() ends every connection, and lets go of the door', async () => {
    const { door, server, master, history } = await serve();
    const connection = await master();
    await server.close();
    await eventually(() => connection.closed).toBe(true);
    expect(history()).toEqual(['opened', 'closed: the server stopped']);
    expect(door.connections).toBe(0);
    expect(door.listenerCount('closeConnections')).toBe(new TestNode().door.listenerCount('closeConnections'));
  });

  test('a restart is answered, then closes every connection; requests behind it are not served', async () => {
    const { node, master, history } = await serve();
    const [first, second] = [await master(), await master()];
    expect(await first.ask(frame('06 2040 aa55') + frame('06 0000 1111'))).toBe(frame('06 2040 aa55'));
    await eventually(() => first.closed && second.closed).toBe(true);
    expect(history().slice(2)).toEqual(['closed: closed by the device', 'closed: closed by the device']);
    expect([first.unread, node.outputs]).toEqual(['', [0, 0, 0]]);
    expect(await (await master()).ask(probe())).toBe(probeReply());
  });
});

describe('the idle timeout', () => {
  test('closes a silent connection, not early, and leaves the outputs; a new value is for later ones', async () => {
    const { node, master, history } = await serve();
    const earlier = await master();
    await earlier.ask(frame('06 0000 0008'));
    await earlier.ask(frame('06 1030 0001'));
    const start = performance.now();
    const later = await master();
    await eventually(() => later.closed).toBe(true);
    expect(performance.now() - start).toBeGreaterThanOrEqual(100);
    expect(history().at(-1)).toBe('closed: idle for 100 ms');
    expect(node.outputs).toEqual([8, 0, 0]);
    expect(await earlier.ask(probe())).toBe(probeReply());
  });

  test.each([
    ['counts from the last request', '60s', 0],
    ['is off at 0', '0', 1],
  ])('%s', async (_, timeout, connectionsLeft) => {
    const { door, master } = await serve(`${SMALL_NODE}\nidle_timeout: ${timeout}`);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const connection = await master();
    for (let round = 0; round < 3; round++) {
      expect(await connection.ask(probe())).toBe(probeReply());
      vi.advanceTimersByTime(59_999);
    }
    expect(door.connections).toBe(1);
    vi.advanceTimersByTime(2);
    expect(door.connections).toBe(connectionsLeft);
  });
});

describe('delayed replies', () => {
  test('register 0x1037 holds a reply back', async () => {
    const master = await (await serve()).master();
    await master.ask(frame('06 1037 001e'));
    const start = performance.now();
    expect(await master.ask(probe())).toBe(probeReply());
    expect(performance.now() - start).toBeGreaterThanOrEqual(30);
  });

  test('a later reply does not overtake one that is held', async () => {
    const { door, master } = await serve();
    const connection = await master();
    door.wire.add({ fault: { type: 'delay', time: 150 * MILLISECOND }, random: Math.random, struck: 0 });
    connection.send(probe(1));
    await eventually(() => door.requests).toBe(1);
    door.wire.reset();
    expect([await connection.ask(probe(2)), await connection.reply()]).toEqual([probeReply(1), probeReply(2)]);
  });

  test.each([
    ['a master that has finished sending', probe(), probeReply(), true],
    ['a restart', frame('06 2040 55aa'), frame('06 2040 55aa'), false],
  ])('%s still gets its reply before the close', async (_, request, reply, ends) => {
    const connection = await (await serve(`${SMALL_NODE}\nresponse_delay: 20ms`)).master();
    connection.send(request);
    if (ends) connection.socket.end();
    await eventually(() => connection.closed).toBe(true);
    expect(connection.unread).toBe(reply);
  });
});

describe('memory stays bounded', () => {
  const REQUESTS = 400_000;
  const REPLY_SIZE = 259;
  const flood = () => Buffer.alloc(REQUESTS * 12, bytes(frame('03 0000 007d')));

  /** The count of requests served, once it has stopped rising. */
  async function plateau(count: () => number): Promise<number> {
    await eventually(count).toBeGreaterThan(0);
    let before = 0;
    while (count() > before) {
      before = count();
      await sleep(100);
    }
    return before;
  }

  test('a master that never reads is not read from either, until it does', async () => {
    const { door, server, master } = await serve(SMALL_NODE, { traced: false });
    const deaf = new Socket().connect(server.address);
    onTestFinished(() => void deaf.destroy());
    deaf.write(flood());
    // The system's own socket buffers take some megabytes of the 100.
    expect((await plateau(() => door.requests)) * REPLY_SIZE).toBeLessThan(40e6);
    expect(await (await master()).ask(probe())).toBe(probeReply());

    deaf.resume();
    await eventually(() => deaf.bytesRead).toBe(REQUESTS * REPLY_SIZE);
  });

  test('no more requests are taken while the queue of delayed replies is full', async () => {
    const { door, master } = await serve(SMALL_NODE, { traced: false });
    door.wire.add({ fault: { type: 'delay', time: 60 * SECOND }, random: Math.random, struck: 0 });
    (await master()).socket.write(flood());
    expect((await plateau(() => door.requests)) * REPLY_SIZE).toBeLessThan(2e6);
  });
});

describe('a pulled cable', () => {
  test('is silence with the socket open, past the idle timeout too', async () => {
    const { node, door, master } = await serve(`${SMALL_NODE}\nidle_timeout: 100ms`);
    door.cablePulled = true;
    const connection = await master();
    connection.send(frame('06 0000 1111'));
    await sleep(300);
    expect([connection.unread, connection.closed, door.requests, node.outputs]).toEqual(['', false, 0, [0, 0, 0]]);
  });

  test('loses the replies that fall due meanwhile, and serves again afterwards', async () => {
    const { door, master } = await serve(`${SMALL_NODE}\nresponse_delay: 5ms`);
    const connection = await master();
    const observe = () => {
      door.cablePulled = true;
    };
    door.observer = { observe };
    connection.send(probe(1));
    await eventually(() => door.requests).toBe(1);
    await sleep(50);
    door.observer = undefined;
    door.cablePulled = false;
    expect(await connection.ask(probe(2))).toBe(probeReply(2));
  });

  test('hides that the watchdog closed the connection, until the master is heard again', async () => {
    const { door, master } = await serve(`${SMALL_NODE}\nwatchdog: { close_on_timeout: true }`);
    const connection = await master();
    door.cablePulled = true;
    door.device.expireWatchdog!();
    await sleep(50);
    expect(connection.closed).toBe(false);
    door.cablePulled = false;
    connection.send(probe());
    await eventually(() => connection.closed).toBe(true);
    expect([connection.unread, door.connections]).toEqual(['', 0]);
  });
});

describe('a listener that cannot start', () => {
  test('a busy port', async () => {
    const { door, server } = await serve();
    await expect(ModbusTcpServer.listen(door, server.address)).rejects.toEqual(
      new UserError(
        `cannot listen on 127.0.0.1:${server.address.port}: the port is in use; stop the program that holds it, or choose another port`,
      ),
    );
  });

  test('an impossible port', async () => {
    await expect(ModbusTcpServer.listen(new TestNode().door, { host: LOOPBACK, port: 70_000 })).rejects.toEqual(
      new UserError('cannot listen on 127.0.0.1:70000: a port is a whole number from 0 to 65535'),
    );
  });

  // These depend on the user's rights and on the network, so the system's errors are made up here.
  test.each([
    [{ code: 'EACCES' }, 'bench', 502, 'ports below 1024 need administrator rights; choose a higher one, such as 5020'],
    [{ code: 'EACCES' }, 'bench', 5020, 'the system reserves or forbids this port; choose another'],
    [
      { code: 'EADDRNOTAVAIL' },
      'bench',
      502,
      'this machine has no such address; give one of its own, or 0.0.0.0 for all of them',
    ],
    [
      { code: 'ENOTFOUND', syscall: 'getaddrinfo' },
      'bnech',
      502,
      'the host name "bnech" is unknown; give an address of this machine',
    ],
  ])('%o on %s:%d', (error, host, port, advice) => {
    expect(listenError(error, { host, port }).message).toBe(`cannot listen on ${host}:${port}: ${advice}`);
  });
});
