import { describe, expect, it } from 'vitest';
import type { RunOptions } from '../../src/index.ts';
import type { Prompt, PromptDesk } from '../../src/scenario/prompt-desk.ts';
import { benchProject, program, refusalOf, runOnBench, verdicts } from '../support/project.ts';

const ENGINEER = { name: 'Site engineer', via: 'terminal' };
const NOBODY = /^there is nobody to answer/;

/** Somebody at the desk, who sees each prompt and then does `react`. */
const person = (react: (prompt: Prompt, desk: PromptDesk) => void): RunOptions => ({
  onPrompts(desk) {
    desk.attend({
      asked(prompt) {
        desk.noteSeen();
        setImmediate(react, prompt, desk);
      },
    });
  },
});
const saying = (answer: 'yes' | 'no') => person(({ id }, desk) => desk.answer(id, { answer, ...ENGINEER }));

const CONFIRM = `
  sequence:
    - { prompt: Is the lamp lit?, confirm: true, requirement: R1 }
    - assert: { pump: OFF }
`;
const UNTIL = `
  sequence:
    - { prompt: Press START, until: { valve: ON }, timeout: 100ms }
    - assert: { pump: OFF }
`;

describe('a confirmation', () => {
  it('passes on yes, with the name, the time and the answer in every report', async () => {
    const project = benchProject(CONFIRM);
    const result = await project.run({ ...saying('yes'), out: project.path('out') });
    expect(result.verdict).toBe('PASS');
    const [check] = JSON.parse(project.read('out/result.json')).checks;
    expect(check).toMatchObject({ kind: 'prompt', label: 'Is the lamp lit?', answer: { answer: 'yes', ...ENGINEER } });
    expect(Date.parse(check.answer.time)).toBeGreaterThanOrEqual(Date.parse(result.host.startedAt));
    expect(project.read('out/report.html')).toContain(`Site engineer answered yes at ${check.answer.time} (terminal)`);
  });

  it('fails on no, and the sequence goes on', async () => {
    const result = await runOnBench(CONFIRM, {}, saying('no'));
    expect(verdicts(result)).toEqual(['FAIL', 'PASS']);
    expect(result.checks[0]).toMatchObject({ reason: 'the answer was no', answer: { answer: 'no' } });
  });

  it('is ERROR at once with nobody to answer', async () => {
    const result = await runOnBench(CONFIRM);
    expect([result.verdict, result.simTimeMs, verdicts(result)]).toEqual(['ERROR', 0, ['ERROR', 'NOT RUN']]);
    expect(result.checks[0]!.reason).toMatch(NOBODY);
  });

  it('is ERROR when the last person leaves', async () => {
    const onPrompts = (desk: PromptDesk) => {
      const leave = desk.attend({ asked: () => setImmediate(leave) });
    };
    expect((await runOnBench(CONFIRM, {}, { onPrompts })).checks[0]!.reason).toMatch(NOBODY);
  });

  it('waits in real time on the built-in PLC, and is ERROR if no answer comes', async () => {
    const yaml = 'sequence: [{ wait: 1h }, { prompt: Well?, confirm: true, timeout: 200ms }]';
    let askedAt = 0;
    const note = () => {
      askedAt = performance.now();
    };
    const result = await runOnBench(`timing: { tick: 50ms }\n${yaml}`, {}, person(note));
    expect(performance.now() - askedAt).toBeGreaterThan(90);
    expect(result.checks[0]).toMatchObject({ verdict: 'ERROR', reason: 'nobody answered within 200 ms' });
  });

  it('takes one answer only, and asks afresh each time round', async () => {
    const late: unknown[] = [];
    const answers = ['yes', 'no'] as const;
    const twice = person(({ id }, desk) => {
      desk.answer(id, { answer: answers[late.length]!, ...ENGINEER });
      try {
        desk.answer(id, { answer: 'yes', ...ENGINEER });
      } catch (error) {
        late.push((error as Error).message);
      }
    });
    const result = await runOnBench('sequence: [{ repeat: 2, steps: [{ prompt: Lit?, confirm: true }] }]', {}, twice);
    expect(verdicts(result)).toEqual(['PASS', 'FAIL']);
    expect(late).toEqual(['that prompt is no longer open', 'that prompt is no longer open']);
  });

  it('is NOT RUN, and leaves the desk, when the run ends first', async () => {
    const settled: string[] = [];
    const onPrompts = (desk: PromptDesk) => void desk.attend({ settled: ({ text }) => settled.push(text) });
    const result = await runOnBench('until: 30ms\nsequence: [{ prompt: Lit?, confirm: true }]', {}, { onPrompts });
    expect([result.verdict, verdicts(result), settled]).toEqual(['ERROR', ['NOT RUN'], ['Lit?']]);
  });
});

describe('a request with until', () => {
  const pressedLater = `
    sequence:
      - { prompt: Press START, label: restart, until: { valve: ON }, timeout: 10s }
      - { at: 50ms, set: start = ON }
  `;

  it('passes once the condition holds, while the plant runs on', async () => {
    const { checks } = await runOnBench(pressedLater, {}, saying('yes'));
    expect(checks[0]).toMatchObject({
      verdict: 'PASS',
      expected: '"Press START": valve ON within 10 s',
      answer: ENGINEER,
    });
    expect(checks[0]!.reactionMs).toBeGreaterThan(50);
  });

  it('is not passed by a yes alone', async () => {
    expect(verdicts(await runOnBench(UNTIL, {}, saying('yes')))).toEqual(['FAIL', 'NOT RUN']);
  });

  it('fails on no, and ends the sequence', async () => {
    expect(verdicts(await runOnBench(pressedLater, {}, saying('no')))).toEqual(['FAIL']);
  });

  it('is ERROR if it was put before nobody', async () => {
    expect((await runOnBench(pressedLater)).checks[0]!.reason).toMatch(NOBODY);
    for (const yaml of [UNTIL, pressedLater]) {
      const unseen = await runOnBench(yaml, {}, { onPrompts: (desk) => void desk.attend({}) });
      expect(unseen.checks[0]).toMatchObject({ verdict: 'ERROR', reason: 'nobody was shown the prompt' });
    }
  });
});

describe('builtin steps', () => {
  const pressing = `
    sequence:
      - { prompt: Press START, until: { pump: ON }, builtin: [{ set: start = ON }, { wait: 5s }] }
      - assert: { valve: ON }
  `;

  it('stand in for the person, in virtual time and to their end', async () => {
    const result = await runOnBench(pressing, {}, saying('no'));
    expect(result.verdict).toBe('PASS');
    expect(result.checks[0]!.actual).toBe('pump ON; "builtin" steps stood in for the person');
    expect(result.checks[1]!.atMs).toBe(5000);
  });

  it('fail on a program that does not react', async () => {
    const result = await runOnBench(pressing, { 'control.st': program('valve := start;') });
    expect([verdicts(result), result.simTimeMs]).toEqual([['FAIL', 'NOT RUN'], 600_000]);
  });

  it('never confirm anything, and cover no requirement', async () => {
    const step = '{ prompt: Lit?, confirm: true, requirement: R1, builtin: [{ set: start = ON }] }';
    const result = await runOnBench(`sequence: [${step}, { assert: { valve: ON, within: 1s } }]`);
    expect(verdicts(result)).toEqual(['SKIPPED', 'PASS']);
    expect(result.checks[0]!.requirements).toBeUndefined();
    expect(await refusalOf(benchProject(`sequence: [${step}]`))).toMatch(/nothing to check/);
  });
});

it.each([
  ['{ prompt: Hello }', 'a prompt takes either "until", with what shows that it was done, or "confirm: true"'],
  ['{ prompt: Hi, confirm: true, until: { pump: ON } }', 'a prompt takes either "until"'],
  ['{ prompt: Hi, until: { pupm: ON } }', 'unknown signal "pupm"; did you mean "pump"?'],
  ['{ prompt: Hi, until: { pump: ON }, builtin: [{ sett: a }] }', 'unknown step "sett"; did you mean "set"?'],
])('refuses %s', async (step, message) => {
  expect(await refusalOf(benchProject(`sequence: [${step}]`))).toContain(`test.yaml:12: ${message}`);
});
