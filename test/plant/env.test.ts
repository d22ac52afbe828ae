import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { openEnv, PlantEnv, type PlantState } from '../../src/index.ts';
import { eventually, frame, RawMaster } from '../support/modbus-wire.ts';
import { startWagoSim } from '../support/process.ts';
import { benchProject, Project, program, refusalOf } from '../support/project.ts';

const NODE = 'modules: [{ article: DI_8, names: [button] }, DO_8, { article: 750-455, names: [level] }, AO_2]';
const node = () => new Project({ 'node.yaml': NODE }).path('node.yaml');

describe('an environment of its own', () => {
  test('criterion 12: observe shows every channel, and what is applied is there at the next tick', () => {
    const env = openEnv({ node: node() });
    const state = env.observe();
    expect(state.channels).toHaveLength(8 + 8 + 4 + 2);
    expect(JSON.parse(JSON.stringify(state.channel('level')))).toEqual({
      code: 'AI0.0',
      name: 'level',
      type: 'ai',
      range: [0, 32760],
      value: 0,
    });
    expect(state.channelRange('AO0.1')).toEqual([0, 4095]);

    env.apply({ button: true, 'AI0.0': 800 });
    expect(env.step()).toBe(state);
    env.apply({ 'DO0.3': state.channel('button').value, 'AO0.1': state.value('level') }, { force: true });
    expect(env.step().byCode()).toMatchObject({ 'DI0.0': 1, 'DO0.3': 1, 'AO0.1': 800, 'DO0.4': 0 });
    expect([env.simTimeMs, env.tickMs]).toEqual([20, 10]);
  });

  test.each([
    [{ 'DO0.0': 1 }, '"DO0.0" is an output, which only the PLC sets, or force()'],
    [{ levle: 1 }, 'unknown signal "levle"; did you mean "level"?'],
    [{ level: Number.NaN }, '"level" was set to NaN, which is not a number'],
  ])('apply refuses %j', (values, message) => {
    expect(() => openEnv({ node: node() }).apply(values)).toThrow(message);
  });

  test('reset starts the same episode again, PLC and all', () => {
    const project = benchProject('invariants: [{ require: { pump: OFF }, label: idle }]');
    const env = openEnv({ scenario: project.path('test.yaml') });
    const episode = () => {
      env.apply({ start: true });
      while (!env.observe().aliases.pump) env.step();
      return env.step().simTimeMs;
    };
    expect(episode()).toBe(1020);
    expect(env.invariants).toEqual([{ label: 'idle', broken: true }]);
    expect(env.reset().channel('pump')).toMatchObject({ code: 'DO0.0', value: 0 });
    expect(episode()).toBe(1020);
  });
});

describe('one plant, driven four ways', () => {
  const PHYSICS = '({ level, pump }, dt) => ({ level: level + (70 - 190 * pump) * dt })';
  const physics = ({ level, pump }: Record<string, number>, dt: number) => ({
    level: level! + (70 - 190 * pump!) * dt,
  });
  const SCENARIO = 'until: 9990ms\nreport: { snapshot_every: 10ms }\ninvariants: [{ require: { level: "< 110" } }]\n';
  const files = {
    'control.st': program('pump := level > 100 OR (pump AND level > 20); speed := level;'),
    'handles.js': `export default (plant) => {
      const [level, pump] = [plant.drive('level'), plant.read('pump')];
      return (dt) => { level.value = (${PHYSICS})({ level: level.value, pump: pump.value }, dt).level; };
    };`,
  };

  async function snapshotsOf(project: Project, ...args: string[]): Promise<string> {
    const onOutput = (text: string) => {
      const port = /waiting for an agent on .*:(\d+)/.exec(text)?.[1];
      if (!port) return;
      const socket = connect(Number(port), '127.0.0.1');
      createInterface(socket).on('line', (line) => {
        const { signals, dt } = JSON.parse(line);
        socket.write(`${JSON.stringify({ apply: physics(signals, dt) })}\n`);
      });
    };
    expect((await project.cli(['run', './test.yaml', '--out', './out', ...args], { onOutput })).status).toBe(0);
    return project.read('out/snapshots.csv');
  }
  const asPlugin = () => snapshotsOf(benchProject(`${SCENARIO}plugins: [handles.js]`, files));

  test('criterion 13: as a plugin and as a decision source, 1000 ticks are identical', async () => {
    class Tank extends PlantEnv {
      override model(state: PlantState, dt: number) {
        return physics(state.aliases, dt);
      }
    }
    const env = openEnv({ scenario: benchProject(SCENARIO, files).path('test.yaml') }, new Tank());
    const outputs = Array.from({ length: 1000 }, () => {
      const { pump, speed } = env.observe().aliases;
      env.step();
      return `${pump},${speed}`;
    });
    const rows = (await asPlugin()).trim().split('\n').slice(1);
    expect(rows.map((row) => row.split(',')).map((cells) => `${cells[4]},${cells[6]}`)).toEqual(outputs);
    expect(new Set(outputs).size).toBeGreaterThan(100);
  });

  test('criterion 14: an agent over the socket gives the same as one in the process', async () => {
    const inProcess = benchProject(SCENARIO, files);
    await inProcess.run({
      out: inProcess.path('out'),
      agent: (env) => void env.apply(physics(env.observe().aliases, env.tickMs / 1000)),
    });
    const overSocket = await snapshotsOf(benchProject(SCENARIO, files), '--agent-port', '0');
    expect(overSocket).toBe(inProcess.read('out/snapshots.csv'));
    expect(overSocket).toBe(await asPlugin());
  });
});

test.each([
  ['{"aply": {}}\n', 'its reply: unknown key "aply" in the reply; did you mean "apply"?'],
  ['{"apply": {"pump": 1}}\n', '"pump" is an output, which only the PLC sets, or force()'],
  ['nonsense\n', expect.stringContaining('JSON')],
  [' '.repeat(1_100_000), 'its reply is longer than 1 MB'],
  ['', 'it closed its connection; end a run with {"done": true}'],
])('an agent that answers wrongly makes the run ERROR (%#)', async (reply, reason) => {
  const onOutput = (text: string) => {
    const port = /agent on .*:(\d+)/.exec(text)?.[1];
    if (port)
      connect(Number(port), '127.0.0.1')
        .once('data', function (this: NodeJS.WritableStream) {
          this.end(reply);
        })
        .on('error', () => {})
        .resume();
  };
  const args = ['run', './test.yaml', '--agent-port', '0', '--json', '--out', './out'];
  const { status, stdout } = await benchProject('until: 1s\ninvariants: [{ require: { pump: OFF } }]').cli(args, {
    onOutput,
  });
  expect(status).toBe(3);
  expect(JSON.parse(stdout).reason.replace('the agent failed: ', '')).toEqual(reason);
});

describe('commands', () => {
  const files = {
    'node.yaml': NODE,
    'envs/tank.ts': `import { PlantEnv, type PlantState } from 'wago-sim';
      export class Tank extends PlantEnv {
        model(state: PlantState, dt: number) { return { level: state.value('level') + 800 * dt, button: state.value('DO0.0') }; }
        isDone(state: PlantState) { return state.value('level') >= 30000; }
      }
      export default () => new Tank();`,
  };

  test.each([
    [[], { done: true, simTimeMs: 37_490, signals: { level: 30_000 } }],
    [['--until', '1s', '--tick', '100ms'], { simTimeMs: 1000, signals: { level: 880 } }],
  ])('sim %j runs unpaced until it is done', async (args, result) => {
    const { status, stdout } = await new Project(files).cli([
      'sim',
      '--node',
      './node.yaml',
      '--env',
      './envs/tank.ts',
      '--json',
      ...args,
    ]);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, result]);
  });

  test('serve --env plays the plant for a master', async () => {
    const server = startWagoSim(
      ['serve', '--node', 'node.yaml', '--env', 'envs.tank.Tank', '--port', '0'],
      new Project(files).folder,
    );
    const master = new RawMaster(connect(Number(await server.printed(/listening on [\d.]+:(\d+)/)), '127.0.0.1'));
    await master.ask(frame('05 0000 FF00'));
    await eventually(() => master.ask(frame('02 0000 0001'))).toBe(frame('02 01 01'));
  });

  test('an environment that declares what it drives has its conflicts found at load', async () => {
    const env = "import { PlantEnv } from 'wago-sim';\nexport default class extends PlantEnv { drives = ['level']; }";
    expect(
      await refusalOf(benchProject('plugins: [env.ts]\nsequence: [{ set: level = 1 }]', { 'env.ts': env })),
    ).toMatch(/"level" has two drivers/);
  });
});
