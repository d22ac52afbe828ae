import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Started } from '../support/process.ts';
import { Project, ROOT, verdicts } from '../support/project.ts';

const FIELDBUS = join(ROOT, 'test/fixtures/fieldbus');
const WAGO_SIM = [process.execPath, join(ROOT, 'dist/cli/bin.js')];
const NODE = 'name: pump_node\nmodules: [DI_8, DO_8, AI_2, AO_2]';

const output = (command: string, ...args: string[]): string =>
  execFileSync(command, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

/** A network namespace, which goes when the test ends. */
class Namespace {
  readonly name = `wago-sim-${randomBytes(6).toString('hex')}`;

  constructor() {
    output('ip', 'netns', 'add', this.name);
    onTestFinished(() => void output('ip', 'netns', 'delete', this.name));
    this.ip('link set lo up');
  }

  ip(command: string): string {
    return output('ip', '-n', this.name, ...command.split(' '));
  }

  start(...command: string[]): Started {
    return new Started('ip', ['netns', 'exec', this.name, ...command]);
  }
}

/** Two namespaces and a cable between them, with addresses from a range that is reserved for examples. */
class Cable {
  readonly device = new Namespace();
  readonly controller = new Namespace();

  constructor() {
    this.device.ip(`link add io0 type veth peer name plc0 netns ${this.controller.name}`);
    this.controller.ip('address add 198.51.100.1/24 dev plc0');
    this.controller.ip('link set plc0 up');
    this.device.ip('link set io0 up');
  }

  async startController(project: Project, node: string, mode: 'tour' | 'plc'): Promise<Started> {
    const gsdml = project.path('device.xml');
    writeFileSync(gsdml, (await project.cli(['map', node, '--format', 'gsdml'])).stdout);
    output('xmllint', '--noout', gsdml);
    return this.controller.start(
      '/usr/bin/python3',
      '-B',
      join(ROOT, 'test/interop/profinet_plc.py'),
      'plc0',
      gsdml,
      mode,
    );
  }
}

const TOUR = `
  node: node.yaml
  inputs:
    start: { type: di, channel: 0, initial: ON }
    level: { type: ai, channel: 0, initial: 4660 }
  outputs:
    pump: { type: do, channel: 0 }
    speed: { type: ao, channel: 0 }
  sequence:
    - assert: { pump: ON, speed: 4660, within: 20s }
    - wait_until: { DO0.7: ON, device.profinet.frames_sent: "> 32" }
      timeout: 20s
    - fault: { type: pull_module, slot: 2 }
    - assert: { speed: 0, pump: ON, within: 20s }
    - clear_fault: pull_module
    - assert: { speed: 4660, within: 20s }
    - fault: { type: wrong_module, slot: 2 }
    - assert: { speed: 0, device.profinet.alarms: 4, within: 20s }
    - clear_fault: wrong_module
    - assert: { speed: 4660, within: 20s }
    - fault: { type: diagnosis, module: 2, channel: 1, value: 6 }
    - assert: { device.profinet.alarms: 7, within: 20s }
    - clear_fault: diagnosis
    - assert: { device.profinet.watchdog_expiries: 1, pump: OFF, link: any, within: 20s }
    - assert: { device.profinet.malformed: 0, device.profinet.refused_requests: 0, device.connections: 0 }
    - assert: { pump: OFF, label: a dead PLC proves nothing }
`;

describe('PROFINET, with a controller scripted in scapy', () => {
  it('exchanges data at 32 ms, raises alarms and trips its watchdog, in frames that tshark takes apart', async () => {
    const cable = new Cable();
    const project = new Project({ 'node.yaml': NODE, 'tour.yaml': TOUR });
    const file = project.path('capture.pcapng');
    const capture = cable.controller.start('dumpcap', '-q', '-i', 'plc0', '-w', file);
    await capture.printed(/File: /);
    const options = ['--profinet', 'io0', '--profinet-ip', 'accept', '--out', project.path('out'), '-v'];
    const run = cable.device.start(...WAGO_SIM, 'run', project.path('tour.yaml'), ...options);
    await run.printed(/pump_node: PROFINET listening on io0/);
    const controller = await cable.startController(project, './node.yaml', 'tour');

    await controller.exited;
    expect(controller.output.split('\n')).toEqual([
      'found pump-node at 0.0.0.0',
      'set address: 0',
      'connected to 198.51.100.2 with blocks 8101 8102 8102 8103 8106',
      'I&M0 of slot 3: AI_2',
      'inputs: 01 12340000',
      ...['pull', 'plug', 'pull', 'wrong module', 'pull', 'plug', 'diagnosis', 'diagnosis gone'].map(
        (alarm) => `alarm: ${alarm} in slot 3`,
      ),
      'aborted with CF81FD05',
      '',
    ]);
    expect(await run.exited, run.output).toBe(3);
    expect(verdicts(JSON.parse(project.read('out/result.json')))).toEqual([...Array(9).fill('PASS'), 'ERROR']);
    expect(run.output).toContain('the PLC is no longer in command of pump_node, so "pump" proves nothing');
    expect(run.output).toContain('PROFINET RT outputs of slot 4, status good: AO0.0=0x1234 AO0.1=0x0001');
    expect(cable.device.ip('-4 address show io0')).toBe('');

    const tshark = (filter: string, ...fields: string[]) =>
      output('tshark', '-r', file, '-Y', filter, '-T', 'fields', ...fields.flatMap((field) => ['-e', field]));
    // Frames reach the file some time after they have passed.
    await expect.poll(() => tshark('pn_io.error_code == 0xcf', 'frame.number'), { timeout: 20_000 }).not.toBe('');
    await capture.kill('SIGINT');
    expect(tshark('_ws.malformed || _ws.expert.severity >= warning', '_ws.col.Info', '_ws.expert.message')).toBe('');
    const mac = /ether (\S+)/.exec(cable.device.ip('link show io0'))![1];
    const frames = tshark(
      `eth.src == ${mac}`,
      '_ws.col.Info',
      'pn_io.block_type',
      'pn_rt.cycle_counter',
      'lldp.port.id',
    );
    for (const seen of ['Ident Ok', 'Set Ok', 'Connect response, OK', 'Pull', 'Diagnosis', 'port-001.pump-node']) {
      expect(frames).toContain(seen);
    }
    const counters = frames
      .split('\n')
      .flatMap((line) => line.split('\t')[2] || [])
      .map(Number);
    const steps = counters.slice(1).map((counter, index) => (counter - counters[index]!) & 0xffff);
    expect(steps.length).toBeGreaterThan(30);
    expect(Math.min(...steps)).toBe(32 * 32);
  });

  it('passes the scenario that the other fieldbuses pass', async () => {
    const cable = new Cable();
    cable.device.ip('address add 198.51.100.2/24 dev io0');
    const project = new Project();
    const scenario = join(FIELDBUS, 'scenario.yaml');
    const run = cable.device.start(...WAGO_SIM, 'run', scenario, '--profinet', 'io0', '--out', project.path('out'));
    await cable.startController(project, join(FIELDBUS, 'node.yaml'), 'plc');
    expect(await run.exited, run.output).toBe(0);
    expect(JSON.parse(project.read('out/result.json')).verdict).toBe('PASS');
  });

  it('serves Modbus on the same node, takes its settings from the environment, and says goodbye', async () => {
    const cable = new Cable();
    cable.device.ip('address add 198.51.100.2/24 dev io0');
    const project = new Project({ 'node.yaml': NODE });
    const variables = ['WAGO_SIM_PROFINET=io0', 'WAGO_SIM_PORT=5020', 'WAGO_SIM_VERBOSE=1'];
    const serve = cable.device.start('env', ...variables, ...WAGO_SIM, 'serve', '--node', project.path('node.yaml'));
    const controller = await cable.startController(project, './node.yaml', 'plc');
    await controller.printed(/connected/);
    const readBack = async () => {
      const mbpoll = cable.device.start('mbpoll', '-1', '-0', '-p', '5020', '-r', '513', '127.0.0.1');
      await mbpoll.exited;
      return mbpoll.output;
    };
    await expect.poll(readBack, { timeout: 20_000 }).toMatch(/\[513\]:\s+1\n/);
    expect(await serve.kill('SIGTERM')).toBe(0);
    expect(await controller.printed(/lost: (\w+)\n/)).toBe('CF81FD02');
  });

  it("leaves the interface's addresses alone unless told otherwise", async () => {
    const cable = new Cable();
    const project = new Project({ 'node.yaml': NODE });
    const serve = cable.device.start(...WAGO_SIM, 'serve', '--node', project.path('node.yaml'), '--profinet', 'io0');
    await serve.printed(/PROFINET listening/);
    const controller = await cable.startController(project, './node.yaml', 'tour');
    expect(await controller.printed(/set address: (\d+)\n/)).toBe('5');
    await serve.printed(
      /io0 does not have; run "sudo ip address add 198.51.100.2\/24 dev io0", or give --profinet-ip accept/,
    );
    expect(cable.device.ip('-4 address show io0')).toBe('');
  });

  it('refuses in one line without the privilege, or without an Ethernet interface', async () => {
    const { device } = new Cable();
    const serve = [...WAGO_SIM, 'serve', '--node', new Project({ 'node.yaml': NODE }).path('node.yaml'), '--profinet'];
    const runs = [
      device.start('setpriv', '--bounding-set', '-net_raw', '--inh-caps', '-net_raw', ...serve, 'io0'),
      device.start(...serve, 'io1'),
      device.start(...serve, 'lo'),
    ];
    expect(await Promise.all(runs.map(({ exited }) => exited))).toEqual([2, 2, 2]);
    const prefix = 'wago-sim: error: cannot serve PROFINET on';
    const grant = `sudo setcap cap_net_raw+ep "${process.execPath}" (in a container: --cap-add NET_RAW)`;
    expect(runs[0]!.output).toBe(`${prefix} io0: raw Ethernet needs a privilege; grant it with: ${grant}\n`);
    expect(runs[1]!.output).toMatch(new RegExp(`^${prefix} io1: there is no such interface; .*\n$`));
    expect(runs[2]!.output).toBe(`${prefix} lo: it is not an Ethernet interface\n`);
  });
});
