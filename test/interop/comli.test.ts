import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Started, startWagoSim } from '../support/process.ts';
import { Project, ROOT } from '../support/project.ts';
import { serialCable } from '../support/serial-cable.ts';

const fixture = (name: string) => join(ROOT, 'test/fixtures/fieldbus', name);

test("Network UPS Tools' al175 driver reads the right values on a pseudo-terminal", async () => {
  const project = new Project({
    'node.yaml': `
      modules: [${Array(17).fill('AI_2')}]
      listen: { comli_id: 20, comli_map: { ai: 16 } }
    `,
  });
  const { slave, master } = await serialCable(project);
  // Registers 16, 17, 25, 27 and 48.
  const values = { 'AI0.0': 5400, 'AI0.1': 5640, 'AI4.1': 1234, 'AI5.1': 777, 'AI16.0': 2150 };
  const settings = Object.entries(values).flatMap(([code, value]) => ['--set', `${code}=${value}`]);
  const bench = startWagoSim(
    ['serve', '--node', 'node.yaml', '--no-web', '--comli-serial', slave, '-v', ...settings],
    project.folder,
  );
  await bench.printed(/COMLI listening on/);

  const driver = ['-s', 'ups', '-x', `port=${master}`, '-u', userInfo().username, '-d', '1', '-i', '1'];
  const env = { NUT_STATEPATH: project.folder, NUT_ALTPIDPATH: project.folder };
  const { stdout } = await promisify(execFile)('/lib/nut/al175', driver, { env, timeout: 30_000 });
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      'battery.voltage.nominal: 54.00',
      'input.transfer.boost.low: 56.40',
      'battery.current: 12.34',
      'output.current: 7.77',
      'battery.temperature: 21.50',
    ]),
  );
  expect(await bench.kill('SIGTERM')).toBe(0);
  expect(bench.output).toContain('REQ COMLI id=20 stamp=1 type 2 Request Block: 0x4300 register 48 (AI16.0)');
});

const comliMaster = (place: string) =>
  new Started(process.env.PYTHON ?? '/usr/bin/python3', [
    fileURLToPath(new URL('comli-master.py', import.meta.url)),
    place,
  ]);

const modbusMaster = (port: string) =>
  startWagoSim(['plc', fixture('control.st'), '--node', fixture('node.yaml'), '--io', `127.0.0.1:${port}`]);

test.each([
  ['Modbus TCP', '--port', modbusMaster],
  ['COMLI over TCP', '--comli-port', comliMaster],
  ['COMLI', '--comli-serial', comliMaster],
])('the one scenario passes over %s', async (protocol, option, startMaster) => {
  const project = new Project();
  const cable = option === '--comli-serial' ? await serialCable(project) : undefined;
  const run = startWagoSim(
    ['run', fixture('scenario.yaml'), option, cable?.slave ?? '0', '--out', 'out'],
    project.folder,
  );
  const port = await run.printed(new RegExp(`${protocol} listening on (?:127.0.0.1:(\\d+))?`));
  startMaster(cable?.master ?? port);
  expect(await run.exited, run.output).toBe(0);
  const { checks } = JSON.parse(project.read('out/result.json'));
  expect(checks).toMatchObject(Array(5).fill({ verdict: 'PASS' }));
});
