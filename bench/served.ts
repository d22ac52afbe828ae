// `wago-sim serve` in a process of its own, and the clients of its web server.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from 'playwright-core';
import { WebSocket } from 'ws';
import { inRepository, scratch } from './command.ts';

export interface Usage {
  /** Bytes on and beside the heap, after a collection. */
  readonly held: number;
  readonly resident: number;
  readonly handles: number;
}

const TELL_USAGE = `data:text/javascript,process.on("message",()=>{gc();const m=process.memoryUsage();
  process.send({held:m.heapUsed+m.external,resident:m.rss,handles:process.getActiveResourcesInfo().length})})`;
const LOGIN = { username: 'admin', password: 'simu' };

export async function ask<Answer>(child: ChildProcess): Promise<Answer> {
  child.send('tell');
  return (await once(child, 'message'))[0];
}

/** Serves from the scratch folder. Asked, the process tells its `Usage`. */
export async function startServer(args: readonly string[]) {
  const server = fork(inRepository('dist/cli/bin.js'), ['serve', ...args, '--port', '0', '--web-port', '0'], {
    cwd: scratch,
    execArgv: ['--expose-gc', '--import', TELL_USAGE],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  process.on('exit', () => server.kill('SIGKILL'));
  // A signal would skip that.
  process.on('SIGTERM', () => process.exit(1));
  let printed = '';
  for await (const text of server.stdout!.iterator({ destroyOnReturn: false })) {
    printed += text;
    if (printed.includes('to watch only') && (!args.includes('--opcua-port') || printed.includes('opc.tcp'))) break;
  }
  server.stdout!.resume();
  const portOf = (protocol: string) => Number(new RegExp(`${protocol} listening on \\S+:(\\d+)`).exec(printed)![1]);
  return { server, portOf, url: /http:\S+/.exec(printed)![0] };
}

/** Returns the session's cookie. */
export async function logIn(url: string): Promise<string> {
  const { headers } = await fetch(`${url}api/auth/login`, { method: 'POST', body: JSON.stringify(LOGIN) });
  return headers.getSetCookie()[0]!.split(';')[0]!;
}

export async function openSockets(url: string, cookie: string, count: number): Promise<WebSocket[]> {
  const sockets = Array.from({ length: count }, () => new WebSocket(`${url}api/ws`, { headers: { cookie } }));
  await Promise.all(sockets.map((socket) => once(socket, 'open')));
  return sockets;
}

/** Chromium, logged in on the overview page. Close it through the page's context. */
export async function openOverview(url: string): Promise<Page> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(url);
  await page.fill('[name=username]', LOGIN.username);
  await page.fill('[name=password]', LOGIN.password);
  await page.keyboard.press('Enter');
  await page.waitForSelector('.led', { state: 'attached' });
  return page;
}
