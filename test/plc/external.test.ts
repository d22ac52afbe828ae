// Real time: every limit here is loose, so that a busy machine changes no verdict.
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type RunOptions, runScenarios } from '../../src/index.ts';
import { frame, RawMaster } from '../support/modbus-wire.ts';
import { freePort, startWagoSim } from '../support/process.ts';
import { benchProject, FOLLOWER, Project, program, verdicts } from '../support/project.ts';

const NODE = { 'node.yaml': 'name: rack\nmodules: [DI_8, DO_8, AI_2, AO_2]' };

async function withSoftPlc(project: Project, ...more: string[]) {
  const port = await freePort();
  const start = () =>
    startWagoSim(['plc', 'control.st', '--node', 'node.yaml', '--io', `127.0.0.1:${port}`, ...more], project.folder);
  return { start, plc: start(), options: { plc: 'external', port } satisfies RunOptions };
}

test('a scenario gives the same verdicts on the built-in PLC and over TCP, and every request is logged', async () => {
  const yaml = `
    sequence:
      - set: { start: ON, level: -1234 }
      - assert: { pump: RISING, not_before: 500ms, within: 20s }
      - assert: { speed: -1234, valve: ON }
      - assert: { pump: OFF }
      - assert: { device.connections: 1 }`;
  const project = benchProject(yaml, NODE);
  const { options } = await withSoftPlc(project);
  const [builtin, external] = [await project.run(), await project.run(options)];
  expect(verdicts(builtin)).toEqual(['PASS', 'PASS', 'FAIL', 'PASS']);
  expect(verdicts(external)).toEqual(verdicts(builtin));
  expect(external.signals).toEqual(builtin.signals);
  expect(external.events.filter(({ type }) => type === 'transaction')).toHaveLength(
    external.communication.rack!.requests,
  );
});

test('a run survives the PLC being killed and restarted', async () => {
  const yaml = `
    sequence:
      - set: start = ON
      - { wait_until: { valve: ON }, timeout: 20s }
      - log: kill
      - { wait_until: { device.connections: 0 }, timeout: 20s }
      - set: { start: OFF, level: 7 }
      - log: restart
      - assert: { valve: OFF, speed: 7, within: 30s }`;
  const project = benchProject(yaml, NODE);
  const { plc, start, options } = await withSoftPlc(project);
  const onEvent: RunOptions['onEvent'] = ({ type, message }) =>
    type === 'log' && (message === 'kill' ? plc.kill('SIGKILL') : start());
  expect(await project.run({ ...options, onEvent })).toMatchObject({ verdict: 'PASS' });
});

test('scenarios follow one another on the same connection, each from its own initial values', async () => {
  const project = benchProject(
    'name: first\nsequence: [{ set: level = 5 }, { assert: { speed: 5, within: 20s } }, { force: valve = ON }, { fault: kbus }]',
    NODE,
  );
  const second = benchProject('name: second\nsequence: [{ assert: { speed: 0, valve: OFF, level: 0, within: 20s } }]');
  const { options } = await withSoftPlc(project);
  const connections: string[] = [];
  const results = await runScenarios([project.path('test.yaml'), second.path('test.yaml')], {
    ...options,
    onEvent: (event) => event.type === 'connection' && connections.push(event.state),
  });
  expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS']);
  expect(connections.length).toBeLessThanOrEqual(1);
});

test.each(['wago-750-362', 'beckhoff-bk9000'])(
  'a watchdog that one scenario leaves expired on a %s does not hold the outputs off in the next',
  async (device) => {
    const scenario = (steps: string) => `node: node.yaml\nsequence: [{ set: DI0.0 = ON }, ${steps}]`;
    const project = new Project({
      'node.yaml': `device: ${device}\nwatchdog: { time: 30s }\nmodules: [DI_8, DO_8, AI_2, AO_2]`,
      'control.st': FOLLOWER,
      'first.yaml': scenario('{ fault: watchdog }, { assert: { device.watchdog: 2, within: 20s } }'),
      'second.yaml': scenario('{ assert: { DO0.1: ON, within: 5s } }'),
    });
    const { options } = await withSoftPlc(project);
    const files = [project.path('first.yaml'), project.path('second.yaml')];
    const results = await runScenarios(files, { ...options, connectTimeoutMs: 20_000 });
    expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS']);
  },
);

test('no master within the connect timeout is ERROR', async () => {
  const project = benchProject('sequence: [{ assert: { start: OFF } }]');
  const { status, stdout } = await project.cli([
    'run',
    './test.yaml',
    '--plc',
    'external',
    '--port',
    '0',
    '--connect-timeout',
    '50ms',
    '--out',
    './out',
  ]);
  expect(status).toBe(3);
  expect(stdout).toContain('ERROR  no master polled rack within 50 ms; start the PLC, or raise --connect-timeout');
});

/** Runs with a master that clears an output once, and then does what `then` says. */
function runWithMaster(project: Project, then: (master: RawMaster, message: string) => void = () => {}) {
  let master: RawMaster;
  return project.run({
    plc: 'external',
    port: 0,
    onListening(_, address) {
      master = new RawMaster(connect(address));
      master.send(frame('05 0000 0000'));
    },
    onEvent: ({ type, message }) => type === 'log' && then(master, message),
  });
}

test('a master that has gone quiet proves nothing', async () => {
  const result = await runWithMaster(
    benchProject('link_timeout: 200ms\nsequence: [{ wait: 300ms }, { assert: { pump: OFF } }]'),
  );
  expect(result.checks).toMatchObject([
    { verdict: 'ERROR', reason: expect.stringContaining('no master has exchanged process data') },
  ]);
});

describe('a stall of the bench', () => {
  const stall = (master: RawMaster) => {
    master.send(frame('05 0000 FF00'));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    const polling = setInterval(() => master.send(frame('02 0000 0008')), 50);
    onTestFinished(() => clearInterval(polling));
  };
  const afterStall = (yaml: string) => runWithMaster(benchProject(`link_timeout: 1min\n${yaml}`), stall);

  test.each([
    'sequence: [{ log: stall }, { assert: { pump: ON, within: 300ms } }]',
    'sequence: [{ log: stall }, { assert: { pump: ON, not_before: 300ms, within: 20s } }]',
    'sequence: [{ log: stall }, { assert: { valve: OFF, for: 100ms } }]',
    'states: { a: { entry: [{ log: stall }], on: { pump: ON }, timeout: 300ms } }',
    'invariants: [{ when: { start: ON }, require: { pump: ON }, grace: 300ms }]\nsequence: [{ set: start = ON }, { log: stall }, { wait: 100ms }]',
  ])('makes a timed check ERROR if it could have changed the outcome: %s', async (yaml) => {
    const result = await afterStall(yaml);
    expect(result.checks).toMatchObject([{ verdict: 'ERROR', reason: expect.stringContaining('clock slipped') }]);
    expect(result.host.slippedMs).toBeGreaterThan(300);
  });

  test("spoils an OEE of the PLC's own counts, which went on meanwhile", async () => {
    const result = await afterStall(`oee: { producing: { start: OFF }, good: pump, total: pump, ideal_cycle_time: 50ms }
sequence: [{ log: stall }, { wait: 50ms }, { assert: { oee.oee: ">= 60" } }]`);
    expect(result.checks).toMatchObject([
      { verdict: 'PASS' },
      { verdict: 'ERROR', reason: expect.stringContaining('clock slipped') },
    ]);
  });

  test('does not cut a hold short, which would make the next check early', async () => {
    const result = await afterStall('sequence: [{ log: stall }, { assert: { valve: OFF, for: 200ms } }]');
    expect(result).toMatchObject({ verdict: 'ERROR', simTimeMs: 200 });
  });

  test('leaves a check with time to spare alone', async () => {
    expect((await afterStall('sequence: [{ log: stall }, { assert: { pump: ON, within: 30s } }]')).verdict).toBe(
      'PASS',
    );
  });
});

describe("a real PLC's memory", () => {
  const COUNTER = program(
    'IF command > 0 THEN count := count + command; END_IF; command := 0; %QX9.1 := (%MW2 AND 8) <> 0;',
    'command AT %MW1 : INT; count AT %QW20 : INT;',
  );
  const files = (sequence: string, count = 'at: "%QW20"') => ({
    ...NODE,
    'control.st': COUNTER,
    'test.yaml': `
      plc: { program: control.st }
      link_timeout: 1s
      inputs: { command: { type: plc, at: "%MW1" }, mode: { type: plc, at: "%MW2", bit: 3, initial: ON } }
      outputs: { count: { type: plc, ${count} }, lamp: { type: plc, at: "%QX9.1" } }
      sequence: ${sequence}`,
  });

  async function served(project: Project) {
    const plc = startWagoSim(['plc', 'control.st', '--port', '0'], project.folder);
    const port = Number(await plc.printed(/listening on 127.0.0.1:(\d+)/));
    return { plc, options: { plc: 'external', plcServer: { host: '127.0.0.1', port } } satisfies RunOptions };
  }

  test('is reached through --plc-server by the same scenario, with no node', async () => {
    const steps =
      '[{ set: command = 5 }, { assert: { count: 5, command: 0, lamp: ON, within: 20s } }, { reset: mode }, { assert: { mode: OFF } }]';
    const project = new Project(files(steps));
    const { options } = await served(project);
    expect(verdicts(await project.run())).toEqual(['PASS', 'PASS']);
    expect(verdicts(await project.run(options))).toEqual(['PASS', 'PASS']);
  });

  test('may lie at another address, and one that the PLC refuses is ERROR', async () => {
    const at = (address: number) =>
      new Project(
        files('[{ assert: { count: 8, within: 20s } }]', `external: { table: holding, address: ${address} }`),
      );
    const { options } = await served(at(0));
    expect((await at(1026).run(options)).verdict).toBe('PASS');
    expect((await at(5000).run(options)).reason).toBe(
      'test.yaml:4: the PLC refused a read of holding 5000 with exception 2',
    );
  });

  test('is read afresh for a check of the present moment', async () => {
    const project = new Project(files('[{ wait: 50ms }, { assert: { count: 0 } }]'));
    const { checks } = await project.run((await served(project)).options);
    expect(checks).toMatchObject([{ verdict: 'PASS' }]);
    expect(checks[0]!.atMs).toBeGreaterThan(50);
  });

  test('a stale read is ERROR', async () => {
    const project = new Project(files('[{ log: kill }, { wait: 3s }, { assert: { count: 0 } }]'));
    const { plc, options } = await served(project);
    const result = await project.run({ ...options, onEvent: ({ type }) => type === 'log' && plc.kill('SIGKILL') });
    expect(result.checks).toMatchObject([
      { verdict: 'ERROR', reason: expect.stringContaining("the PLC's server has not answered in the last 1 s") },
    ]);
  });

  test('a server that never answers is ERROR', async () => {
    const plcServer = { host: '127.0.0.1', port: await freePort() };
    const result = await new Project(files('[{ assert: { count: 0 } }]')).run({
      plc: 'external',
      plcServer,
      connectTimeoutMs: 50,
    });
    expect(result.reason).toMatch(/^the PLC's server at 127.0.0.1:\d+ did not answer within 50 ms/);
  });
});

test('wago-sim plc takes its nodes and bindings from a scenario', async () => {
  const project = new Project({
    'control.st': FOLLOWER.replace('valve := start', 'valve := unplaced').replace(
      'delay : TON;',
      'delay : TON; unplaced : BOOL;',
    ),
    'test.yaml': `
      node: { modules: [DI_8, DO_8] }
      plc: { program: control.st, bind: { Main.unplaced: DI0.7 } }
      sequence: [{ set: DI0.7 = ON }, { assert: { DO0.1: RISING, within: 20s } }]`,
  });
  const port = await freePort();
  startWagoSim(['plc', 'test.yaml', '--io', `127.0.0.1:${port}`], project.folder);
  expect((await project.run({ plc: 'external', port })).verdict).toBe('PASS');
});
