import { once } from 'node:events';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Browsers } from '../../src/web/browsers.ts';
import { eventually, LOOPBACK } from '../support/modbus-wire.ts';

afterEach(() => void vi.useRealTimers());

async function twoBrowsers() {
  const browsers = new Browsers();
  const server = new WebSocketServer({ host: LOOPBACK, port: 0 });
  onTestFinished(() => {
    browsers.close();
    server.close();
  });
  await once(server, 'listening');
  const open = async () => {
    const client = new WebSocket(`ws://${LOOPBACK}:${(server.address() as { port: number }).port}`);
    const heard: string[] = [];
    client.on('message', (data) => heard.push(String(data).slice(0, 5)));
    const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
    browsers.add(socket, { readOnly: false, loggedIn: () => true });
    onTestFinished(() => client.terminate());
    return { client, heard, socket: socket as WebSocket };
  };
  return { browsers, lively: await open(), stalled: await open() };
}

it('holds little for a browser that stops reading, and gives it the whole picture when it reads again', async () => {
  const { browsers, lively, stalled } = await twoBrowsers();
  const change = 'delta'.padEnd(200_000);
  stalled.client.pause();
  for (let round = 0; round < 150; round++) {
    browsers.broadcast([change], () => ['whole']);
    await once(lively.client, 'message');
  }
  expect(stalled.socket.bufferedAmount).toBeGreaterThan(0);
  expect(stalled.socket.bufferedAmount).toBeLessThan(500_000);
  expect(lively.heard).toEqual(['whole', ...Array(149).fill('delta')]);

  stalled.client.resume();
  await eventually(() => stalled.socket.bufferedAmount).toBe(0);
  browsers.broadcast(['later'], () => ['again']);
  await eventually(() => [lively.heard.at(-1), stalled.heard.at(-1)]).toEqual(['later', 'again']);
});

it('drops a browser that answers no ping', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const { browsers, lively, stalled } = await twoBrowsers();
  stalled.client.pause();
  vi.advanceTimersByTime(20_000);
  await once(lively.socket, 'pong');
  vi.advanceTimersByTime(20_000);
  await once(stalled.socket, 'close');
  expect(browsers.count).toBe(1);
});
