import { PassThrough } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { main } from '../../src/cli/main.ts';
import type { RunResult } from '../../src/index.ts';
import { eventually, frame } from '../support/modbus-wire.ts';
import { benchProject, verdicts } from '../support/project.ts';
import { launch } from '../web/support.ts';

const TWO_QUESTIONS = 'sequence: [{ prompt: Lit?, confirm: true }, { prompt: Green?, confirm: true }]';

/** Runs with `stdin`, on which `reply` types whenever a question has been printed. */
async function runAsking(stdin: PassThrough, reply: (question: string) => void) {
  const project = benchProject(TWO_QUESTIONS);
  let printed = '';
  const write = (text: string) => {
    printed += text;
    const question = /^\n {2}\? (.*)/.exec(text)?.[1];
    if (question) setImmediate(reply, question);
  };
  const args = ['run', project.path('test.yaml'), '--out', project.path('out')];
  const { signal } = new AbortController();
  const status = await main(args, {
    stdout: { write },
    stderr: { write },
    env: { USER: 'kim' },
    signal,
    stdin: () => stdin,
  });
  return { status, printed, result: JSON.parse(project.read('out/result.json')) as RunResult };
}

describe('at the terminal', () => {
  it('takes yes and no, under the name of the login or another', async () => {
    const stdin = Object.assign(new PassThrough(), { isTTY: true });
    stdin.write('yes\n');
    const replies: Record<string, string> = { 'Lit?': 'yesterday\n Y \r\n', 'Green?': 'no Site engineer\n' };
    const { status, printed, result } = await runAsking(stdin, (question) => stdin.write(replies[question]));
    expect(printed).toContain('? Lit?\n    Type yes or no; add your name unless it is kim.\n    While a question');
    expect([status, ...result.checks.map(({ answer }) => answer)]).toMatchObject([
      1,
      { answer: 'yes', name: 'kim', via: 'terminal' },
      { answer: 'no', name: 'Site engineer' },
    ]);
  });

  it('takes no answer that was piped in beforehand', async () => {
    const stdin = new PassThrough();
    stdin.write('y\ny\n');
    const { status, result } = await runAsking(stdin, () => stdin.write('y\n'));
    expect([status, ...verdicts(result)]).toEqual([3, 'ERROR', 'NOT RUN']);
  });

  it('says that an answer came through a pipe, and is ERROR once the pipe has ended', async () => {
    const stdin = new PassThrough();
    const { status, result } = await runAsking(stdin, (question) =>
      question === 'Lit?' ? stdin.write('y\n') : stdin.end(),
    );
    expect([status, result.checks[0]!.answer?.via, ...verdicts(result)]).toEqual([
      3,
      'standard input',
      'PASS',
      'ERROR',
    ]);
  });
});

describe('run --web-port', () => {
  const RUN = ['run', './test.yaml', '--out', './out', '--web-port', '0'];

  it('asks in the browser, where the input can be set too, and shows the verdict at the end', async () => {
    const project = benchProject('sequence: [{ prompt: Press START, until: { valve: ON } }]');
    const { client, ended } = await launch(project, RUN);
    const admin = await client().logIn();
    const screen = await admin.watch();
    await eventually(() => screen.topics.prompts).toMatchObject([{ text: 'Press START', until: 'valve ON' }]);
    expect(screen.topics.bench).toMatchObject({ mode: 'run', nodes: [{ name: 'rack', pages: [] }] });
    expect(await admin.refusal('POST /api/config/save')).toMatch('409 this needs "wago-sim serve"');
    expect(await admin.refusal('POST /api/channels/do/0/1', { action: 'toggle' })).toMatch('409');
    expect(await admin.refusal('POST /api/prompts/1', { answer: 'no' })).toBe('400 that prompt is no longer open');
    await admin.call('POST /api/channels/di/0/0', { action: 'toggle' });
    expect((await ended).status).toBe(0);
    await eventually(() => screen.closedWith).toBe(1001);
    expect(screen.topics.scenario).toMatchObject({ state: 'finished', verdict: 'PASS' });
  });

  it('has nobody to ask on a read-only bench', async () => {
    const { status, stdout } = await benchProject(TWO_QUESTIONS).cli(RUN, { env: { WAGO_SIM_WEB_READONLY: '1' } });
    expect([status, stdout]).toEqual([3, expect.stringContaining('there is nobody to answer')]);
  });

  it('asks a person, and not the builtin steps, on a real PLC', async () => {
    const project = benchProject('sequence: [{ prompt: Lit?, confirm: true, builtin: [{ set: plc.Main.x = 1 }] }]');
    const { client, master, printed, ended } = await launch(project, [...RUN, '--plc', 'external', '--port', '0']);
    await eventually(printed).toContain('listening on');
    await master().ask(frame('02 0000 0001'));
    const admin = await client().logIn();
    await eventually(() => admin.call('GET /api/prompts')).toHaveLength(1);
    await admin.call(`POST /api/prompts/${(await admin.call('GET /api/prompts'))[0].id}`, { answer: 'no' });
    expect((await ended).status).toBe(1);
    expect(JSON.parse(project.read('out/result.json')).checks[0].answer).toMatchObject({ name: 'admin', answer: 'no' });
  });

  it('keeps to the wall clock with --real-time, and gives the same result', async () => {
    const project = benchProject(
      'sequence: [{ set: start = ON }, { assert: { valve: ON, within: 20ms, for: 300ms } }]',
    );
    const { stdout } = await project.cli(['run', './test.yaml', '--out', './out', '--json', '--real-time']);
    const paced: RunResult = JSON.parse(stdout);
    expect(paced.host.wallTimeMs).toBeGreaterThanOrEqual(290);
    expect(paced.checks).toEqual((await project.run()).checks);
  });
});
