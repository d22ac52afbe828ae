import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COMMANDS, isActing, STATES, type State, TRANSITIONS } from '../../src/scenario/packml.ts';
import { program, start } from '../st/plc.ts';
import { ROOT } from '../support/project.ts';

type Command = (typeof COMMANDS)[number];
type Stimulus = Command | 'SC';

/** The standard's table, written apart from the product's. Columns are the commands 1 to 9, then state complete. */
const TABLE = `
  Clearing      .  .  .  .  .  .  .  8  .   2
  Stopped      15  .  .  .  .  .  .  8  .   .
  Starting      .  .  7  .  .  .  .  8  .   6
  Idle          .  3  7  .  .  .  .  8  .   .
  Suspended     .  .  7  .  .  . 14  8  .   .
  Execute       .  .  7 10  . 13  .  8  .  16
  Stopping      .  .  .  .  .  .  .  8  .   2
  Aborting      .  .  .  .  .  .  .  .  .   9
  Aborted       .  .  .  .  .  .  .  .  1   .
  Holding       .  .  7  .  .  .  .  8  .  11
  Held          .  .  7  . 12  .  .  8  .   .
  Unholding     .  .  7  .  .  .  .  8  .   6
  Suspending    .  .  7  .  .  .  .  8  .   5
  Unsuspending  .  .  7  .  .  .  .  8  .   6
  Resetting     .  .  7  .  .  .  .  8  .   4
  Completing    .  .  7  .  .  .  .  8  .  17
  Complete     15  .  7  .  .  .  .  8  .   .`
  .trim()
  .split('\n')
  .map((row) => row.trim().split(/ +/));

const STIMULI: readonly Stimulus[] = [...COMMANDS, 'SC'];
const expected = (state: State, stimulus: Stimulus): State | undefined =>
  STATES[Number(TABLE[STATES.indexOf(state)]![1 + STIMULI.indexOf(stimulus)]) - 1];

const plc = start(
  program(
    'machine : PackMLStateMachine; command : INT; request, done, abort, stop : BOOL;',
    `machine(CntrlCmd := command, CmdChangeRequest := request, StateComplete := done,
             AbortCondition := abort, StopCondition := stop);`,
    readFileSync(join(ROOT, 'library/packml.st'), 'utf8'),
  ),
);

/** One scan of the compiled block. Nothing here takes the request or the command back. */
function scan(stimulus?: Stimulus, { done = false, abort = false, stop = false } = {}): State {
  if (stimulus && stimulus !== 'SC') {
    plc.set('command', COMMANDS.indexOf(stimulus) + 1);
    plc.set('request', 1);
  }
  plc.set('done', Number(done || stimulus === 'SC'));
  plc.set('abort', Number(abort));
  plc.set('stop', Number(stop));
  return STATES[plc.scan().get('machine.StateCurrent') - 1]!;
}

function stateAfter(way: readonly Stimulus[]): State {
  plc.restart('cold');
  return way.reduce((_, stimulus) => scan(stimulus), scan());
}

/** Breadth first over the compiled block: for each state that can be reached, the way there from power-on. */
function reachable(first: readonly Stimulus[]): Map<State, Stimulus[]> {
  const ways = new Map([[stateAfter(first), [...first]]]);
  for (const way of ways.values()) {
    for (const stimulus of STIMULI) {
      const state = stateAfter([...way, stimulus]);
      if (!ways.has(state)) ways.set(state, [...way, stimulus]);
    }
  }
  return ways;
}

const WAYS = reachable([]);
const WAYS_ON = new Map([...WAYS].map(([state, way]) => [state, reachable(way)]));
const goTo = (state: State) => expect(stateAfter(WAYS.get(state)!)).toBe(state);
const PAIRS = STATES.flatMap((state) => COMMANDS.map((command) => [state, command] as const));
const REFUSED = PAIRS.filter(([state, command]) => !expected(state, command));

describe('the PackML function block', () => {
  it('powers up Aborted, and can reach all 17 states', () => {
    expect(stateAfter([])).toBe('Aborted');
    expect([...WAYS.keys()].sort()).toEqual([...STATES].sort());
  });

  it('accepts 35 of the 17 x 9 pairs, and says that it refuses the other 118', () => {
    expect([PAIRS.length, REFUSED.length]).toEqual([153, 118]);
    for (const [state, command] of PAIRS) {
      goTo(state);
      const next = expected(state, command);
      const outcome = [
        scan(command),
        ...plc.read('machine.CmdAccepted machine.CmdRefused machine.StateChanged request'),
      ];
      expect(outcome, `${command} in ${state}`).toEqual(next ? [next, 1, 0, 1, 0] : [state, 0, 1, 0, 0]);
    }
  });

  it('ends the 11 acting states on state complete, and no state without it', () => {
    expect(STATES.filter((state) => expected(state, 'SC'))).toHaveLength(11);
    for (const state of STATES) {
      goTo(state);
      expect([scan(), scan(), scan('SC')]).toEqual([state, state, expected(state, 'SC') ?? state]);
    }
  });

  it.each(['Execute', 'Aborted'] as const)('can reach %s from every state', (goal) => {
    expect(STATES.filter((state) => !WAYS_ON.get(state)!.has(goal))).toEqual([]);
  });

  it('takes Abort in every state that is not going there already', () => {
    const deaf = STATES.filter((state) => stateAfter([...WAYS.get(state)!, 'Abort', 'SC']) !== 'Aborted');
    expect(deaf).toEqual([]);
  });

  it('lets Abort outrank Stop and every other command, however each arrives', () => {
    for (const state of STATES.filter((each) => expected(each, 'Abort'))) {
      goTo(state);
      expect(scan('Abort', { stop: true, done: true }), state).toBe('Aborting');
      for (const command of COMMANDS) {
        goTo(state);
        expect(scan(command, { abort: true, stop: true, done: true }), `${command} in ${state}`).toBe('Aborting');
        expect(plc.get('machine.CmdRefused')).toBe(Number(command !== 'Abort'));
      }
    }
  });

  it('lets Stop outrank the other commands, and a command the end of a state', () => {
    goTo('Execute');
    expect(scan('Hold', { stop: true, done: true })).toBe('Stopping');
    goTo('Execute');
    expect(scan('Hold', { done: true })).toBe('Holding');
  });

  it('refuses Clear and Reset while their conditions last, and does not keep them', () => {
    goTo('Aborted');
    expect([scan('Clear', { abort: true }), scan()]).toEqual(['Aborted', 'Aborted']);
    goTo('Stopped');
    expect([scan('Reset', { stop: true }), scan()]).toEqual(['Stopped', 'Stopped']);
  });

  it('never fires a refused command later, in any state that would take it', () => {
    for (const [state, command] of REFUSED) {
      const own = WAYS.get(state)!;
      for (const [later, way] of WAYS_ON.get(state)!) {
        if (!expected(later, command)) continue;
        goTo(state);
        scan(command);
        for (const stimulus of way.slice(own.length)) scan(stimulus);
        plc.set('command', COMMANDS.indexOf(command) + 1);
        expect([scan(), scan()], `${command} refused in ${state}`).toEqual([later, later]);
      }
    }
  });

  it.each([0, 10, -1])('refuses the command number %i', (number) => {
    goTo('Execute');
    plc.set('command', number);
    plc.set('request', 1);
    expect([scan(), plc.get('machine.CmdRefused')]).toEqual(['Execute', 1]);
  });
});

it('the monitor and the diagram use the same table', () => {
  expect(TABLE.map(([name]) => name)).toEqual(STATES);
  const cells = STATES.flatMap((from) => STIMULI.map((on) => ({ from, on, to: expected(from, on) })));
  expect(new Set(TRANSITIONS)).toEqual(new Set(cells.filter(({ to }) => to)));
  expect(STATES.filter((state) => !isActing(state))).toEqual([
    'Stopped',
    'Idle',
    'Suspended',
    'Aborted',
    'Held',
    'Complete',
  ]);
});
