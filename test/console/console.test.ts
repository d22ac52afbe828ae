import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { liveProject } from '../live/support.ts';
import { eventually } from '../support/modbus-wire.ts';
import { example, Project, program, refusalOf } from '../support/project.ts';
import { startServe } from './support.ts';

const MONITORED = ['--node', './node.yaml', '--monitor'];

describe('serve', () => {
  test('alone is passive, says so, and reads no input', async () => {
    const bench = await startServe(['--node', './node.yaml']);
    await bench.printed('The node is passive');
    expect(await (await bench.master()).words(0, 2)).toEqual([0, 0]);
    expect(bench.stdin.listenerCount('data')).toBe(0);
  });

  test('has --commands and then --set in place before the first request', async () => {
    const project = liveProject({
      'start.txt': '\uFEFF# At rest\r\nset stop = ON # closed contact\r\n\r\nset AI0.1 5\r\ndip 9\r\nrestart\r\n',
    });
    const args = ['--node', './node.yaml', '--commands', './start.txt', '--set', 'DI0.0=ON', '--set', 'AI0.1=1234'];
    const plc = await (await startServe(args, project)).master();
    expect([await plc.bit(0), await plc.bit(1), await plc.words(1)]).toEqual([1, 1, [1234]]);
  });

  test.each([
    [['--set', 'DI0.9=ON'], expect.stringMatching(/^--set DI0.9=ON: unknown signal "DI0.9"; did you mean/)],
    [['--set', 'start'], '--set start: write it as NAME=VALUE, such as DI0.1=ON'],
    [['--commands', './bad.txt'], 'bad.txt:2: unknown command "sett"; did you mean "set"?'],
    [['--scenario', './two.yaml'], 'two.yaml:1: this has 2 nodes, so give --node for each of them or for none'],
  ])('refuses %j', async (args, message) => {
    const project = liveProject({
      'bad.txt': 'set start ON\nsett stop ON',
      'two.yaml': 'nodes: { a: node.yaml, b: node.yaml }',
    });
    expect(await refusalOf(project, ['serve', '--node', './node.yaml', '--no-web', '--port', '0', ...args])).toEqual(
      message,
    );
  });

  test("runs a scenario's steps once, and then its plant and PLC for good", async () => {
    const project = liveProject({
      'control.st': program('pump := start;'),
      'test.yaml': 'node: node.yaml\nplc: { program: control.st }\nsequence: [{ assert: { pump: ON, label: runs } }]',
    });
    const bench = await startServe(['--scenario', './test.yaml', '--monitor'], project);
    await bench.printed(/scenario test on the built-in PLC\nFAIL runs: .*\nFAIL: 1 of 1 check failed\n/);
    await bench.printed('Results are in out');
    await bench.type('set start ON', /\* +DO0.0 +pump .* ON\n/);
    await bench.type('status', 'last scenario: test, FAIL');
  });

  test('stops without waiting for a long tick', async () => {
    const project = liveProject({ 'slow.yaml': 'node: node.yaml\ntiming: { tick: 1h }' });
    const { type, status } = await startServe(['--scenario', './slow.yaml', '--monitor'], project);
    await type('restart\nset start ON', 'by hand');
    await type('quit', 'stopped');
    expect(await status).toBe(0);
  });

  test('demo --web has a moving plant, and leaves nothing behind', async () => {
    const before = readdirSync(example('tank'), { recursive: true });
    const stop = new AbortController();
    let output = '';
    const onOutput = (text: string) => {
      output += text;
    };
    const ended = new Project().cli(['demo', '--web', '--web-port', '0', '-v'], { signal: stop.signal, onOutput });
    await eventually(() => output).toMatch(/http:\/\/127.0.0.1:\d+.*watchdog running/s);
    stop.abort();
    expect(await ended).toMatchObject({ status: 0, stderr: '' });
    expect(readdirSync(example('tank'), { recursive: true })).toEqual(before);
  });
});

describe('the console', () => {
  test('shows every channel, and flags what a master changes, in plain lines', async () => {
    const bench = await startServe(MONITORED);
    const table = await bench.printed(/ +channel +name.*AO0.1 .*?\n/s);
    expect(table.trim().split('\n')).toHaveLength(1 + 8 + 16 + 8 + 2 + 2);
    expect(table).toMatch(/\n +DI0.1 +stop +DI_8 +DI +discrete 1 +OFF\n/);
    await (await bench.master()).write(1, 321);
    await bench.printed(/\n\* +AO0.1 +AO_2 +AO +holding 1 +321\n/);
    expect(await bench.type('show pump', / +channel .*\n.*\n/)).toContain('DO0.0');
    bench.stdin.write('quit\n');
    expect(await bench.status).toBe(0);
    expect(bench.output()).toMatch(/^[ -~\n]*stopped\n$/);
  });

  test('changes the image at once, where a master sees it', async () => {
    const { type, printed, master } = await startServe(MONITORED);
    const plc = await master();
    await type('set DI0.1 ON', 'by hand: set DI0.1 to ON');
    await type('pulse DO0.2 1h', 'by hand: pulse DO0.2 to ON for 1 h');
    await type('force AI0.0=7', /\* +AI0.0 .* 0 forced/);
    await type('write 1 -2', 'by hand: write -2 to register 0x0001 of rack');
    expect([await plc.bit(1), await plc.bit(0x202), await plc.words(0), await plc.words(0x201)]).toEqual([
      1,
      1,
      [7],
      [0xfffe],
    ]);
    await type('status', /1 connected.*\nforced: AI0.0 = 7\n/);
    await type('release all', 'by hand: release AI0.0');
    await type('monitor off\nwatch AI0.1', 'watch AI0.1: 0');
    await type('ramp AI0.1 50 20ms', 'watch AI0.1: 50');
    await type('toggle stop\npulse start 10ms OFF', 'pulse start to OFF for 10 ms');
    await eventually(async () => [await plc.bit(0), await plc.bit(1)]).toEqual([1, 0]);

    await type('reset stats\nwatch 0x1029', /watch 0x1029: (0x0000 ){8}0x0001 \(statistics\)/);
    await plc.words(0x100);
    await printed(/watch 0x1029: (0x0000 ){4}0x0001 /);
    await type('unwatch 0x1029\nunwatch 0x1029', 'error: "0x1029" is not being watched');
  });

  test('injects and clears faults of the node, the wire and a sensor', async () => {
    const { type, master } = await startServe(MONITORED);
    const plc = await master();
    await type('fault', /delay +Replies come late +time= \[unit=\]/);
    await type('fault exception code=6 address=0x2002 for=1h', 'by hand: fault on rack: exception');
    await type('fault stuck AI0.0 value=9', /AI0.0 .* faulted/);
    expect([await plc.words(0x2002), await plc.words(0)]).toEqual(['exception 6', [9]]);
    await type('clear exception', 'by hand: clear exception faults');
    expect([await plc.words(0x2002), await plc.words(0)]).toEqual([[0x1234], [9]]);
    await type('fault kbus\nstatus', 'fault: rack: kbus');
    await type('clear all', 'by hand: clear all faults');
    expect(await plc.words(0)).toEqual([0]);
  });

  test('reconfigures, saves, and carries a configuration through a file', async () => {
    const { type, project } = await startServe(MONITORED);
    const copy = `"${project.path('my copy.json')}"`;
    await type('monitor off\nunplug 1', 'rack: DI_16 unplugged from slot 1');
    await type('plug 750-455 0', 'rack: 750-455 plugged into slot 0');
    await type('move 1 4', 'rack: modules reordered');
    await type(
      'name AI0.0 level\nrange AI0.0 0 100\nmodules',
      /0 +750-455 +AI0 .*\n1 +DO_8 .*\n2 +AI_2 +AI1 .*\n3 +AO_2 .*\n4 +DI_8 /,
    );
    await type(
      'coupler time=2s masks=0xFFFF,0x20 idle_timeout=0',
      /time=2000ms masks=0xFFFF,0x20 .*\nidle_timeout=0ms/,
    );
    await type('dip 00100001', 'rack: DIP switch set to 33; restart required, for 192.168.1.33');
    await type(
      'port baseNetwork=172.16.0.0\nrestart\ndip',
      'DIP switch 00100001 (33), address 172.16.0.33 (shown only)',
    );
    await type(`export ${copy}`, 'exported to my copy.json');
    await type('factory reset\nsave\nport', 'DIP switch 00000000 (0)');
    expect(project.read('node.yaml')).toContain('DI_16');
    await type(`import ${copy}`, 'rack: configuration imported, and saved to node.yaml');
    expect(project.read('node.yaml')).toContain('  - { article: 750-455, names: [level], ranges: [[0, 100]] }\n');
  });

  test('starts and aborts scenarios, and answers their prompts', async () => {
    const project = liveProject({
      'ask.yaml': 'node: node.yaml\nplc: none\nsequence: [{ prompt: Is the lamp lit?, confirm: true, timeout: 1min }]',
    });
    const { type, printed } = await startServe(MONITORED, project);
    await type('scenario list', /ask.yaml +ask\n/);
    await type('scenario start ask', '? Is the lamp lit?');
    await type('status', /scenario ask: at .*, 0 of 1 checks decided; /);
    await type('unplug 0', 'error: rack cannot be reconfigured while the scenario ask runs; abort it first');
    await type('yes Kim', 'PASS: 1 of 1 check passed');
    await printed('Results are in');
    await type('scenario start ask', '? Is the lamp lit?');
    await type('scenario abort', 'ERROR: the run was aborted');
  });

  test('names the node where there are several', async () => {
    const { type } = await startServe(
      [...MONITORED, '--node', './b.yaml'],
      liveProject({ 'b.yaml': 'modules: [DI_8]' }),
    );
    await type('set DI0.0 ON node=b', /\* +b.DI0.0 .* ON/);
    await type('plug DO_8', 'error: there are several nodes, so say which: rack, b');
    await type('plug DO_8 node=b', 'b: DO_8 plugged into slot 1');
  });

  test('answers a mistake with one line, and goes on', async () => {
    const { type, stdin, master } = await startServe(MONITORED);
    const mistakes = {
      'set start': 'write it as: set NAME VALUE',
      'toggle start now=1': 'write it as: toggle NAME',
      scenario: 'unknown command "scenario"; expected scenario list or scenario start or scenario abort',
      xyzzy: 'unknown command "xyzzy"; help lists them',
      'import "a': 'a quotation mark is not closed',
      'unplug 5': 'the slot is a whole number from 0 to 4, not "5"',
      'ramp AI0.0 high 1s': 'a ramp ends at a number, not at "high"',
      'watch 0x100': 'the node refused to read 0x0100 (illegal area), with exception 2',
      'write 0 1 table=input': 'the table is coil or holding, not "input"',
      'coupler tme=1s': 'unknown setting "tme"; did you mean "time"?',
      'coupler time=soon': '"soon" is not a length of time; give one with its unit, such as 500ms',
    };
    for (const [line, message] of Object.entries(mistakes))
      expect(await type(line, /error: .*\n/)).toBe(`error: ${message}\n`);
    await type('help', /factory reset +Returns to the node file/);
    stdin.end();
    expect(await (await master()).words(0x2002)).toEqual([0x1234]);
  });

  test('on a terminal keeps the table at the top, and gives the terminal back at Ctrl-C', async () => {
    const bench = await startServe(MONITORED, undefined, { columns: 100, rows: 20 });
    await bench.printed('3 more: "monitor TEXT" picks');
    expect(bench.output()).toContain('\x1b[13;20r');
    bench.stdin.write('set stop ON\r');
    await bench.printed('\x1b[7m* DI0.1 ');
    bench.stdin.write('\x03');
    expect(await bench.status).toBe(0);
    expect(bench.output().endsWith('\x1b7\x1b[r\x1b8stopped\n')).toBe(true);
  });
});
