import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { OPCUACertificateManager } from 'node-opcua-certificate-manager';
import {
  AttributeIds,
  type ClientSession,
  DataType,
  MessageSecurityMode,
  OPCUAClient,
  SecurityPolicy,
  UserTokenType,
} from 'node-opcua-client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Bench } from '../../src/bench/bench.ts';
import { stateFolderOfRun } from '../../src/cli/opcua.ts';
import { Feed } from '../../src/opcua/feed.ts';
import type { FromServer, ServerSettings } from '../../src/opcua/protocol.ts';
import { serve } from '../../src/opcua/serve.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { eventually } from '../support/modbus-wire.ts';
import { benchProject, example, Project, refusalOf } from '../support/project.ts';

const folder = mkdtempSync(join(tmpdir(), 'wago-sim-'));
const SETTINGS = { host: '127.0.0.1', port: 0, folder, username: 'admin', password: 'secret' };
const PATH = 'path: [a, b, c, d, e]';

/** Both ends of the line on this thread. */
async function start(settings: Partial<ServerSettings> = {}) {
  const { port1, port2 } = new MessageChannel();
  const next = (...types: FromServer['type'][]) =>
    new Promise<FromServer>((resolve) => port1.on('message', (each) => types.includes(each.type) && resolve(each)));
  const started = next('listening', 'failed');
  await serve(port2, { ...SETTINGS, insecure: false, trustsNewClients: false, ...settings });
  const feed = new Feed(port1);
  const message = await started;
  const stop = async () => {
    feed.stop();
    if (message.type === 'listening') await next('stopped');
    port1.close();
  };
  return { feed, message, stop, port: message.type === 'listening' ? message.port : 0 };
}

const benchOf = (yaml: string) => new Bench(loadScenario(new Project({ 'a.yaml': yaml }).path('a.yaml')));

describe('the OPC UA server', () => {
  const client = OPCUAClient.create({
    securityMode: MessageSecurityMode.SignAndEncrypt,
    securityPolicy: SecurityPolicy.Basic256Sha256,
    connectionStrategy: { maxRetry: 0 },
    clientCertificateManager: new OPCUACertificateManager({
      rootFolder: join(folder, 'client'),
      automaticallyAcceptUnknownCertificate: true,
    }),
  });
  const logIn = (password: string) =>
    client.createSession({ type: UserTokenType.UserName, userName: 'admin', password });
  let server: Awaited<ReturnType<typeof start>>;
  let session: ClientSession;
  let untrusted: unknown;
  const read = (id: string) => session.read({ nodeId: `ns=2;s=${id}`, attributeId: AttributeIds.Value });
  const valueAt = async (id: string) => (await read(id)).value.value;
  const statusOf = async (id: string) => (await read(id)).statusCode.name;
  const write = async (id: string, value: number) => {
    const written = { value: { dataType: DataType.Int32, value } };
    return (await session.write({ nodeId: `ns=2;s=${id}`, attributeId: AttributeIds.Value, value: written })).name;
  };

  beforeAll(async () => {
    // On this thread the library's warnings reach the console.
    vi.spyOn(console, 'log').mockImplementation(() => {});
    server = await start();
    const connect = () => client.connect(`opc.tcp://127.0.0.1:${server.port}`);
    untrusted = await connect().catch((error) => error);
    await client.disconnect();
    await server.stop();
    const [certificate] = readdirSync(join(folder, 'rejected'));
    renameSync(join(folder, 'rejected', certificate!), join(folder, 'trusted/certs', certificate!));
    server = await start();
    await connect();
    session = await logIn('secret');
  }, 60_000);

  afterAll(async () => {
    await client.disconnect();
    await server.stop();
    vi.restoreAllMocks();
    rmSync(folder, { recursive: true, force: true });
  });

  it('takes a client only once its certificate is trusted, and with the password', async () => {
    expect(untrusted).toBeInstanceOf(Error);
    await expect(logIn('simu')).rejects.toThrow('BadUserAccessDenied');
    expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n');
  });

  it('shows aliases, variables, the other channels and the status of the device, with their units', async () => {
    const bench = benchOf(`
      plc: none
      node: { modules: [{ article: DI_8, names: [a, b] }, AI_2] }
      inputs:
        level: { type: ai, channel: 0, scale: 0.5, unit: mm, initial: 20.5 }
        flow: { type: ai, channel: 1, unit: "<b>/shift" }
      variables: { Größe: 3 }`);
    await server.feed.show(bench);
    const names = ['level', 'Größe', 'b', 'DI0.2', 'device.watchdog', 'device.connections'];
    expect(await Promise.all(names.map((name) => valueAt(`Signals.${name}`)))).toEqual([20.5, 3, false, false, 0, 0]);
    expect(await valueAt('Signals.level/EngineeringUnits')).toMatchObject({
      displayName: { text: 'mm' },
      unitId: 0x4d4d54,
    });
    expect(await valueAt('Signals.flow/EngineeringUnits')).toMatchObject({
      displayName: { text: '<b>/shift' },
      unitId: -1,
    });
    expect(bench.wiring.inputs).toHaveLength(2);

    bench.signals.get('b').value = 1;
    await eventually(() => valueAt('Signals.b')).toBe(true);
  });

  it('keeps a subscription when the bench is replaced, and drops what has gone', async () => {
    await server.feed.show(benchOf(`plc: none\nvariables: { stays: 1, goes: 1 }\nwork_unit: { ${PATH} }`));
    const seen: unknown[] = [];
    const subscription = await session.createSubscription2({
      requestedPublishingInterval: 50,
      publishingEnabled: true,
    });
    const item = await subscription.monitor({ nodeId: 'ns=2;s=Signals.stays', attributeId: AttributeIds.Value }, {}, 0);
    item.on('changed', ({ value }) => seen.push(value.value));
    const unit = 'path: [Signals, "1:b", c, c, c], equipment_modules: [UnitMode, PackTags], recipe: 7';
    await server.feed.show(benchOf(`plc: none\nvariables: { stays: 2 }\nwork_unit: { ${unit} }`));
    await eventually(() => seen.at(-1)).toBe(2);
    expect([await statusOf('Signals.goes'), await valueAt('WorkUnit.Recipe')]).toEqual(['BadNodeIdUnknown', '7']);
  });

  it("publishes the cell's figures, and lets only its command tags be written", async () => {
    const bench = new Bench(loadScenario(example('packaging-cell', 'scenarios/baseline.yaml')));
    const set = (signal: string, value: number) => bench.prepare({ type: 'set', signal, value }, undefined)();
    const command = 'WorkUnit.PackTags.Command.CntrlCmd';
    await server.feed.show(bench);
    expect([await valueAt('WorkUnit.CycleTime'), await write(command, 3)]).toEqual([-1, 'BadNotWritable']);

    await server.feed.show(bench, set);
    do bench.tick.begin();
    while (!bench.tick.finish());
    await eventually(() => valueAt('WorkUnit.OEE')).toBe(62.5);
    const tags = ['GoodCount', 'MachineStateName', 'PackTags.Admin.ProdProcessedCount.Count'];
    expect(await Promise.all(tags.map((tag) => valueAt(`WorkUnit.${tag}`)))).toEqual([125, 'Execute', 145]);
    const writes = [await write('WorkUnit.GoodCount', 200), await write(command, 70_000), await write(command, 3)];
    expect(writes).toEqual(['BadNotWritable', 'BadOutOfRange', 'Good']);
    bench.tick.begin();
    expect(bench.values.command).toBe(3);
  });

  it('marks what a silent PLC no longer tells', async () => {
    const scenario = loadScenario(
      new Project({ 'a.yaml': 'outputs: { state: { type: plc, at: "%QW0" } }' }).path('a.yaml'),
    );
    await server.feed.show(new Bench(scenario, { plcServer: () => expect.unreachable() }));
    expect(await statusOf('Signals.state')).toBe('UncertainNoCommunicationLastUsableValue');
  });

  it('says why it cannot start', async () => {
    const blocked = new Project({ file: '' }).path('file/opcua');
    const failed = await start({ folder: blocked });
    onTestFinished(failed.stop);
    const message = `cannot use the OPC UA certificates in ${blocked}: part of the path is not a folder`;
    expect(failed.message).toEqual({ type: 'failed', message });
  });
});

it.each([
  ['path: [a, b]', '"path" takes five names, not 2: enterprise, site, area, work center, work unit'],
  [`${PATH}, equipment_modules: [x, x]`, 'two equipment modules are named "x"'],
  [`${PATH}, stop_reason: sped`, 'unknown signal "sped"; did you mean "speed"?'],
  [
    `${PATH}, commands: { CntrlCmd: speed }`,
    'Command.CntrlCmd cannot drive "speed": it is an output, which only the PLC sets',
  ],
])('refuses the work unit { %s }', async (unit, message) => {
  expect(await refusalOf(benchProject(`work_unit: { ${unit} }`))).toBe(`test.yaml:12: ${message}`);
});

it.each([
  [['--opcua-insecure'], {}, '--opcua-insecure needs --opcua-port'],
  [[], { WAGO_SIM_OPCUA_PORT: 'on' }, 'WAGO_SIM_OPCUA_PORT is "on". A port is a whole number from 0 to 65535.'],
  [
    ['--opcua-port', '0', '--host', '0.0.0.0'],
    { WAGO_SIM_OPCUA_PASSWORD: 'simu' },
    'the password "simu" works on loopback only; give WAGO_SIM_OPCUA_PASSWORD another',
  ],
])('refuses %j with %j', async (args, env, message) => {
  const outcome = await benchProject('sequence: [{ assert: { pump: OFF } }]').cli(['run', './test.yaml', ...args], {
    env,
  });
  expect(outcome).toMatchObject({ status: 2, stderr: `wago-sim: error: ${message}\n` });
});

it("keeps a run's certificates beside its node file, or beside a scenario that has none", () => {
  const project = new Project({
    'node.yaml': 'modules: [DI_8]',
    'tests/wired.yaml': 'node: ../node.yaml',
    'tests/bare.yaml': 'plc: none',
  });
  const folders = ['wired', 'bare'].map((name) => stateFolderOfRun([project.path(`tests/${name}.yaml`)], undefined));
  expect(folders).toEqual([project.folder, project.path('tests')]);
});
