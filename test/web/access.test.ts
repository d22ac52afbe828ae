import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Gate } from '../../src/web/access/gate.ts';
import { policyFor } from '../../src/web/access/policy.ts';
import { Sessions } from '../../src/web/access/sessions.ts';
import { eventually, LOOPBACK } from '../support/modbus-wire.ts';
import { Project, ROOT, refusalOf } from '../support/project.ts';
import { launch, NODE, SERVE, serveProject } from './support.ts';

const project = () => new Project({ 'node.yaml': NODE, 'secret.txt': 'secret' });
const NODE_ARGS = [...SERVE, '--node', './node.yaml'];
const LOGIN = 'POST /api/auth/login';
const ADMIN = { username: 'admin', password: 'simu' };

/** Every route of the contract that lies behind the login. */
const ROUTES = [...readFileSync(join(ROOT, 'src/web/api.ts'), 'utf8').matchAll(/^ {2}'((?:GET|POST|PUT) \S+)':/gm)]
  .map(([, route]) => route!.replace(/:\w+/g, '0'))
  .filter((route) => !/health|login|logout/.test(route));
const CHANGES = ROUTES.filter((route) => !route.startsWith('GET'));

afterEach(() => void vi.useRealTimers());

describe('the login', () => {
  it('guards every route but the health check, which takes no Modbus connection', async () => {
    const { client, admin, printed } = await serveProject(project());
    expect(printed()).toContain('log in as admin / simu; to watch only, witness / simu');
    expect(ROUTES.length).toBeGreaterThan(45);
    const stranger = client();
    stranger.cookie = `${admin.cookie}x`;
    for (const route of ROUTES) expect(await stranger.refusal(route), route).toBe('401 log in first');
    await expect(stranger.watch()).rejects.toThrow('401');
    await expect(admin.watch({}, '/api/other')).rejects.toThrow('404');
    expect(await stranger.call('GET /api/health')).toEqual({ status: 'ok' });
    expect(await admin.call('GET /api/diagnostics')).toMatchObject({ connections: 0, requests: 0 });
  });

  it('gives an HttpOnly, SameSite cookie, which a logout ends along with its WebSocket', async () => {
    const { client, admin } = await serveProject(project());
    const { headers, json } = await client().send(LOGIN, ADMIN);
    expect(headers['set-cookie']![0]).toMatch(/^wago_sim_\d+=[\w-]{43}; Path=\/; HttpOnly; SameSite=Strict$/);
    expect(json).toEqual({ username: 'admin', role: 'operator', readOnly: false });
    const screen = await admin.watch();
    expect((await admin.send('POST /api/auth/logout')).headers['set-cookie']![0]).toContain('Max-Age=0');
    expect(await admin.refusal('GET /api/auth/session')).toBe('401 log in first');
    await eventually(() => screen.closedWith).toBe(4401);
  });

  it('closes a WebSocket that sends more than 1 kB, and keeps the session', async () => {
    const { admin } = await serveProject(project());
    const screen = await admin.watch();
    screen.socket.send(' '.repeat(1025));
    await eventually(() => screen.closedWith).toBe(1009);
    expect((await admin.send('GET /api/auth/session')).status).toBe(200);
  });

  it('stops after five failures for a minute, even if they come at once, and leaves sessions alone', async () => {
    const { client, admin } = await serveProject(project());
    const guess = (index: number) => client().refusal(LOGIN, { username: index ? 'admin' : 'x', password: `${index}` });
    expect((await Promise.all([...Array(7).keys()].map(guess))).sort()).toEqual([
      ...Array(5).fill('401 wrong user name or password'),
      ...Array(2).fill('429 too many failed logins; wait a minute'),
    ]);
    expect((await client().send(LOGIN, ADMIN)).status).toBe(429);
    expect((await admin.send('GET /api/node')).status).toBe(200);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
    expect((await client().send(LOGIN, ADMIN)).status).toBe(200);
  });

  it('is the configured one alone, and its password is not printed', async () => {
    const env = { WAGO_SIM_WEB_USER: 'anna', WAGO_SIM_WEB_PASSWORD: 'Sesam öffne' };
    const { client, printed } = await launch(project(), NODE_ARGS, env);
    expect(printed()).toContain('log in as anna\n');
    await client().logIn('anna', 'Sesam öffne'.normalize('NFD'));
    await expect(client().logIn()).rejects.toThrow('401');
    await expect(client().logIn('witness')).rejects.toThrow('401');
  });

  it('is generated and printed for a bench behind a proxy, where admin / simu fails', async () => {
    const { client, printed } = await launch(project(), NODE_ARGS, { WAGO_SIM_WEB_HOSTS: 'Bench.example' });
    const password = /admin \/ ([\w-]{16}) \(generated/.exec(printed())![1];
    await expect(client().logIn()).rejects.toThrow('401');
    const proxied = { host: 'bench.example', origin: 'https://bench.example' };
    const { headers } = await client().send(LOGIN, { username: 'admin', password }, proxied);
    expect(headers['set-cookie']![0]).toContain('Secure');
  });

  it.each(['0.0.0.0', '::', '192.0.2.1', 'bench', '127.0.0.1.example'])('is never simu on %s', (host) => {
    const passwords = [host, host].flatMap((each) => policyFor(each, {}).accounts.map(({ password }) => password));
    expect(new Set(passwords).size).toBe(4);
    expect(passwords).not.toContain('simu');
    for (const name of ['WAGO_SIM_WEB_PASSWORD', 'WAGO_SIM_WEB_WITNESS_PASSWORD']) {
      expect(() => policyFor(host, { [name]: 'simu' })).toThrow(`works on loopback only; give ${name} another`);
    }
  });

  it.each(['127.0.0.1', '127.8.9.1', '::1', 'localhost'])('is admin / simu on %s', (host) => {
    expect(policyFor(host, {}).accounts[0]).toMatchObject(ADMIN);
    expect(() => policyFor(host, { WAGO_SIM_WEB_USER: 'witness' })).toThrow('cannot both be "witness"');
  });

  it('lapses after twelve idle hours, and a crowd of witnesses pushes no operator out', () => {
    const sessions = new Sessions();
    const operator = sessions.open({ username: 'admin', role: 'operator', readOnly: false });
    const crowd = Array.from({ length: 501 }, () => sessions.open({ username: 'w', role: 'witness', readOnly: true }));
    expect([operator, crowd[0]!, crowd[1]!].map((token) => sessions.find(token)?.role)).toEqual([
      'operator',
      undefined,
      'witness',
    ]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 12.1 * 3600_000 });
    expect(sessions.find(operator)).toBeUndefined();
  });
});

describe('those who only watch', () => {
  it.each([
    ['witness', {}, 'a witness can watch, and change nothing'],
    ['admin', { WAGO_SIM_WEB_READONLY: 'yess' }, 'this bench is read-only'],
  ])('%s with %j is refused every change by the server', async (username, env, message) => {
    const { client } = await launch(project(), NODE_ARGS, env);
    const viewer = await client().logIn(username);
    expect((await viewer.call('GET /api/auth/session')).readOnly).toBe(true);
    for (const route of CHANGES) expect(await viewer.refusal(route, {}), route).toBe(`403 ${message}`);
    const screen = await viewer.watch();
    screen.socket.send('{"action":"set","signal":"DI0.0","value":1}');
    screen.socket.send('x'.repeat(2000));
    await eventually(() => screen.closedWith).toBeDefined();
    expect((await viewer.call('GET /api/values')).readings['DI0.0']).toEqual([0, 0, 0]);
  });
});

describe("another site's page", () => {
  it('is refused by its Origin and by its Host, over HTTP and the WebSocket', async () => {
    const { admin } = await serveProject(project());
    const toggle = 'POST /api/channels/di/0/0';
    const own = `${LOOPBACK}:${admin.port}`;
    for (const origin of ['http://evil.example', 'null', `http://${LOOPBACK}:1`, `http://${own}.evil.example`]) {
      const refusal = '403 the request comes from the page of another site';
      expect(await admin.refusal(toggle, { action: 'toggle' }, { origin })).toBe(refusal);
      expect(await admin.refusal(LOGIN, ADMIN, { origin })).toBe(refusal);
      await expect(admin.watch({ origin })).rejects.toThrow('403');
    }
    for (const name of ['evil.example', 'localhost.evil.example', '192.0.2.1']) {
      const rebound = { host: `${name}:${admin.port}`, origin: `http://${name}:${admin.port}` };
      for (const route of ['GET /', 'GET /api/node', LOGIN]) {
        expect(await admin.refusal(route, undefined, rebound)).toMatch(`403 this bench does not answer to "${name}"`);
      }
      await expect(admin.watch(rebound)).rejects.toThrow('403');
    }
    const screen = await admin.watch({ origin: `http://${own}` });
    expect(screen.readings['DI0.0']).toEqual([0, 0, 0]);
  });

  it('is refused by a bench on the network too, which answers to addresses and its own name', () => {
    const gate = new Gate({ accounts: [], readOnly: false, hostNames: [] }, '0.0.0.0');
    const check = (host?: string) => () => gate.checkSource({ headers: { host } } as IncomingMessage);
    for (const host of ['192.0.2.1:8080', '[2001:db8::1]:80', hostname(), 'localhost']) check(host)();
    for (const host of ['evil.example', undefined]) expect(check(host)).toThrow('does not answer to');
  });
});

describe('what a browser sends', () => {
  it('is limited in size and depth, and names no file', async () => {
    const files = project();
    const { admin, client } = await serveProject(files);
    const large = JSON.stringify({ username: 'x'.repeat(20_000), password: '' });
    expect(await client().refusal(LOGIN, large)).toBe('413 the request is larger than 16 kB');
    expect(await client().refusal(LOGIN, large, { 'transfer-encoding': 'chunked' })).toMatch('413');
    expect(await client().refusal(LOGIN, '{')).toMatch(/^400 the request is not valid JSON: .*position 1/);
    expect(await client().refusal(LOGIN, '['.repeat(5000) + ']'.repeat(5000))).toMatch('nested too deeply');

    const elsewhere = new Project({ 'test.yaml': 'plugins: [evil.ts]\nsequence: [{ wait: 1s }]' }).path('test.yaml');
    for (const file of [elsewhere, `../${elsewhere.split(/[\\/]/).slice(-2).join('/')}`, 'secret.txt']) {
      expect(await admin.refusal('POST /api/scenario/start', { file })).toMatch('400 the project has no scenario');
    }
    for (const path of ['/api/scenario/files/..%2Fsecret.txt', '/..%2F..%2Fpackage.json', '/secret.txt']) {
      expect((await admin.send(`GET ${path}`)).status).toBe(404);
    }
    for (const node of [{ points: 'secret.txt' }, { modules: ['DI_8'], plugins: ['evil.ts'] }]) {
      expect((await admin.send('POST /api/config/import', { formatVersion: 1, node })).status).toBe(400);
    }
    expect(files.read('node.yaml')).toBe(NODE);
  });

  it('is answered under a policy that lets the page load nothing from elsewhere', async () => {
    const { client } = await launch(project(), NODE_ARGS);
    for (const path of ['/', '/app.js', '/api/node']) {
      const { headers } = await client().send(`GET ${path}`);
      expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';.*ancestors 'none'$/);
      expect(headers['x-content-type-options']).toBe('nosniff');
    }
    expect((await client().send('GET /app.js')).headers['content-type']).toContain('text/javascript');
    expect(await client().call('GET /')).toContain('<title>wago-sim</title>');
  });
});

describe('the port', () => {
  const withoutPort = ['serve', '--port', '0', '--node', './node.yaml'];

  it('comes from the environment, and is refused in one line if it is busy or no port', async () => {
    const holder = createServer().listen(0, LOOPBACK);
    onTestFinished(() => void holder.close());
    await once(holder, 'listening');
    const { port } = holder.address() as { port: number };
    const busy = `the web UI cannot listen on ${LOOPBACK}:${port}: the port is in use`;
    expect(await refusalOf(project(), [...withoutPort, '--web-port', `${port}`])).toContain(busy);
    const stderr = async (text: string) =>
      (await project().cli(withoutPort, { env: { WAGO_SIM_WEB_PORT: text } })).stderr;
    expect(await stderr(`${port}`)).toContain(busy);
    expect(await stderr('http')).toContain('WAGO_SIM_WEB_PORT is "http". A port is a whole number');
  });

  it('is another if the default one is busy', async () => {
    await launch(project(), withoutPort);
    const { printed, client } = await launch(project(), withoutPort);
    expect(printed()).toContain('Port 8080 is not free, so the web UI takes another; --web-port chooses one.');
    expect((await client().send('GET /api/health')).status).toBe(200);
  });
});
