import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { BenchEvent } from '../../src/index.ts';
import type { Readings, ServerMessage, Topics } from '../../src/web/api.ts';
import { eventually, LOOPBACK, RawMaster } from '../support/modbus-wire.ts';
import type { Project } from '../support/project.ts';

type Headers = Record<string, string>;

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  json: ReturnType<typeof JSON.parse>;
}

/** What a page knows from its WebSocket. */
export class Screen {
  readonly messages: ServerMessage[] = [];
  readonly topics: Partial<Topics> = {};
  readings: Readings = {};
  events: BenchEvent[] = [];
  closedWith: number | undefined;

  constructor(readonly socket: WebSocket) {
    onTestFinished(() => socket.terminate());
    socket.on('close', (code) => {
      this.closedWith = code;
    });
    socket.on('message', (data) => {
      const message: ServerMessage = JSON.parse(String(data));
      this.messages.push(message);
      if (message.type === 'values') this.readings = { ...(!message.full && this.readings), ...message.readings };
      else if (message.type === 'events') this.events = [...(message.full ? [] : this.events), ...message.events];
      else Object.assign(this.topics, { [message.type]: message.data });
    });
  }
}

/** A client with a cookie, which sends exactly the headers that it is given. */
export class Client {
  cookie = '';

  constructor(readonly port: number) {}

  /** `route` is `METHOD /path`. A body that is text goes as it is. */
  async send(route: string, body?: unknown, headers: Headers = {}): Promise<Reply> {
    const [method, path] = route.split(' ');
    const sent = request({
      host: LOOPBACK,
      port: this.port,
      method,
      path,
      headers: { cookie: this.cookie, ...headers },
    });
    sent.end(body === undefined || typeof body === 'string' ? body : JSON.stringify(body));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const text = String(await buffer(response));
    const json = response.headers['content-type']?.includes('json') && text ? JSON.parse(text) : undefined;
    return { status: response.statusCode!, headers: response.headers, text, json };
  }

  /** The reply to a request that must succeed. */
  async call(route: string, body?: unknown): Promise<Reply['json']> {
    const { status, json, text } = await this.send(route, body);
    if (status !== 200) throw new Error(`${route}: ${status} ${text}`);
    return json ?? text;
  }

  async refusal(route: string, body?: unknown, headers?: Headers): Promise<string> {
    const { status, json } = await this.send(route, body, headers);
    return `${status} ${json?.error}`;
  }

  async logIn(username = 'admin', password = 'simu'): Promise<this> {
    const { status, headers, text } = await this.send('POST /api/auth/login', { username, password });
    if (status !== 200) throw new Error(`login: ${status} ${text}`);
    this.cookie = headers['set-cookie']![0]!.split(';')[0]!;
    return this;
  }

  async watch(headers: Headers = {}, path = '/api/ws'): Promise<Screen> {
    const url = `ws://${LOOPBACK}:${this.port}${path}`;
    const screen = new Screen(new WebSocket(url, { headers: { cookie: this.cookie, ...headers } }));
    await once(screen.socket, 'open');
    await eventually(() => screen.messages.at(-1)).toBeDefined();
    await eventually(() => screen.messages.some(({ type }) => type === 'events')).toBe(true);
    return screen;
  }
}

/** A command with a web UI, running in this process until the test ends. */
export async function launch(project: Project, args: readonly string[], env: Headers = {}) {
  const stopping = new AbortController();
  let printed = '';
  const onOutput = (text: string) => {
    printed += text;
  };
  const ended = project.cli(args, { env, signal: stopping.signal, onOutput });
  const stop = () => {
    stopping.abort();
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  await Promise.race([ended, eventually(() => printed).toContain('log in as')]);
  const port = /Web UI.*:(\d+)\//.exec(printed)?.[1];
  if (!port) throw new Error(`no web UI: ${printed}`);
  const master = (node = '\\w+') => {
    const modbusPort = new RegExp(`${node}: Modbus TCP listening on \\S+:(\\d+)`).exec(printed)![1];
    return new RawMaster(connect(Number(modbusPort), LOOPBACK));
  };
  return { client: () => new Client(Number(port)), master, printed: () => printed, ended, stop };
}

export const SERVE = ['serve', '--port', '0', '--web-port', '0', '--out', './out'];

/** `serve`, and an operator who is logged in. */
export async function serveProject(project: Project, args = ['--node', './node.yaml'], env: Headers = {}) {
  const served = await launch(project, [...SERVE, ...args], env);
  return { ...served, admin: await served.client().logIn() };
}

export const NODE = `# The pump station
name: station
modules:
  - { article: DI_8, names: [start] } # beside the door
  - DO_8
  - AI_2
  - AO_2
  - DI_16
`;
