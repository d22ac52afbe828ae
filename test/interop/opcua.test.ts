import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { startWagoSim } from '../support/process.ts';
import { example, Project, ROOT } from '../support/project.ts';

const run = promisify(execFile);
const python = async (...args: string[]) => (await run(process.env.ASYNCUA_PYTHON ?? 'python3', args)).stdout;
const ADDRESS = /OPC UA: listening on (opc\.tcp:\S+)/;

function copyOfCell(): Project {
  const project = new Project();
  cpSync(example('packaging-cell'), project.folder, { recursive: true });
  mkdirSync(project.path('home'));
  return project;
}

/** The built command to its end, with a home folder of its own. */
function wagoSim({ folder }: Project, args: string[], more: Record<string, string> = {}) {
  const home = join(folder, 'home');
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, ...more };
  return run(process.execPath, [join(ROOT, 'dist/cli/bin.js'), ...args], { cwd: folder, env, maxBuffer: 2 ** 28 }).then(
    (output) => ({ ...output, code: 0 }),
    (failure: { stdout: string; stderr: string; code: number }) => failure,
  );
}

it('lets asyncua walk the ISA-95 path, subscribe and send commands, and refuses it the rest', async () => {
  const project = copyOfCell();
  const args = ['serve', '--scenario', 'cell.yaml', '--port', '0', '--no-web', '--opcua-port', '0'];
  const bench = startWagoSim(args, project.folder);
  const url = await bench.printed(ADDRESS);
  const found = JSON.parse(await python(join(ROOT, 'test/interop/opcua-client.py'), url, project.path('home')));

  expect(found).toMatchObject({
    endpoints: [`${url} SignAndEncrypt`],
    mode: 'SignAndEncrypt',
    anonymous: 'BadIdentityTokenInvalid',
    'wrong password': 'BadUserAccessDenied',
    unencrypted: 'BadSecurityModeRejected',
    'certificate for a password': 'BadIdentityTokenRejected',
    levels: [['Site'], ['Packaging'], ['BottlingLine1'], ['PackagingCell']],
    objects: ['Infeed', 'Filler', 'Capper', 'QCStation', 'Outfeed', 'PackTags'],
    units: ['bottles', '%'],
    writes: ['BadNotWritable'],
    'impossible command': 'BadOutOfRange',
    after: { MachineState: 6, MachineStateName: 'Execute' },
  });
  expect(found.before).toEqual({
    ...{ MachineState: 9, MachineStateName: 'Aborted', UnitMode: 1, StopReason: 0, ActiveAlarmCount: 0 },
    ...{ GoodCount: 0, ScrapCount: 0, TotalCount: 0, Recipe: '500 ml still water' },
    ...{ Availability: 0, Performance: 0, Quality: 0, OEE: 0, CycleTime: -1 },
  });
  expect(found.states.filter((state: number) => [9, 2, 4, 6].includes(state))).toEqual([9, 2, 4, 6]);
  expect([found.counts[0], found.counts.at(-1) >= 2, found.after.CycleTime > 0.15]).toEqual([0, true, true]);

  expect(await bench.kill('SIGINT')).toBe(0);
  expect(bench.output).toContain('OPC UA: signed and encrypted; log in as admin / simu');
  expect(bench.output).toContain('an OPC UA client set command = 9');
  expect(bench.output).not.toMatch(/NODE-OPCUA|node-opcua|secure_channel/);
  expect(existsSync(project.path('.opcua/own/certs/certificate.pem'))).toBe(true);
});

it('serves a run, and with --opcua-insecure lets anyone read and nobody write', async () => {
  const project = copyOfCell();
  const args = ['run', 'scenarios/dead-heartbeat.yaml', '--real-time', '--opcua-port', '0', '--opcua-insecure'];
  const script = `import sys
from asyncua import ua
from asyncua.sync import Client
with Client(sys.argv[1], timeout=30) as client:
    print(client.get_node("ns=2;s=WorkUnit.Recipe").read_value())
    try:
        client.get_node("ns=2;s=WorkUnit.PackTags.Command.CmdChangeRequest").write_value(True)
    except ua.UaError as error:
        print(type(error).__name__)`;
  const url = await startWagoSim(args, project.folder).printed(ADDRESS);
  expect((await python('-c', script, url)).split(/\r?\n/)).toEqual(['500 ml still water', 'BadNotWritable', '']);
});

it('loads nothing of the library while it is off, and writes nothing outside the project while it is on', async () => {
  const project = copyOfCell();
  const args = ['run', 'scenarios/baseline.yaml', '--json'];
  const off = await wagoSim(project, args, { NODE_DEBUG: 'esm,module' });
  expect(off.stderr).toContain('dist/chunks/');
  expect(off.stderr).not.toMatch(/node-opcua|dist\/workers\//);
  expect(existsSync(project.path('.opcua'))).toBe(false);

  const on = await wagoSim(project, args, { WAGO_SIM_OPCUA_PORT: '0', WAGO_SIM_OPCUA_PASSWORD: 'secret' });
  expect({ ...JSON.parse(on.stdout), host: 0 }).toEqual({ ...JSON.parse(off.stdout), host: 0 });
  expect(on.stderr).toMatch(/^OPC UA: listening on \S+\nOPC UA: signed and encrypted; log in as admin\n$/);
  expect(readdirSync(project.path('home'))).toEqual([]);

  const holder = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void holder.close());
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  expect(await wagoSim(project, [...args, '--opcua-port', String(port)])).toMatchObject({
    code: 2,
    stderr: `wago-sim: error: cannot listen on 127.0.0.1:${port}: the port is in use; stop the program that holds it, or choose another port\n`,
  });
});
