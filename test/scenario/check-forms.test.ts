import { expect, test } from 'vitest';
import { benchProject, refusalOf, runOnBench, verdicts } from '../support/project.ts';

const step = (text: string) => `sequence: [${text}]`;
const invariant = (text: string) => `invariants: [${text}]`;

test.each([
  [
    step('{ assert: { pump: high } }'),
    '"high" is not a condition for "pump", which is digital: write ON, OFF, RISING or FALLING',
  ],
  [
    step('{ assert: { speed: 1..many } }'),
    '"1..many" is not a condition for "speed", which is analog: write a number, a comparison such as ">= 1000", "10..20" or "1000 +- 5"',
  ],
  [step('{ assert: { pump: ON, from: RISING, within: 1s } }'), '"from" takes a value or a range, not an edge'],
  [step('{ assert: { pump: ON, from: OFF } }'), '"from" needs a "within" time'],
  [step('{ assert: { pump: ON, not_before: 1s } }'), '"not_before" needs a "within" time'],
  [step('{ assert: { pump: RISING } }'), 'an edge needs a "within" time'],
  [step('{ assert: { pump: ON, not_before: 2s, within: 1s } }'), '"not_before" is later than "within"'],
  [step('{ assert: { pump: RISING, within: 1s, for: 1s } }'), 'an edge lasts one tick, so it cannot hold "for" a time'],
  [step('{ mark: go }, { assert: { pump: ON, since: go } }'), '"since" needs a "within" or a "for" time'],
  [step('{ wait_until: { pump: ON } }'), 'wait_until needs a "timeout", or a silent PLC would hold it for ever'],
  [step('{ arm: idle }'), 'unknown invariant "idle"; there are none'],
  [step('{ probe: { register: 0, bit: 0 } }'), 'a probe takes either "register" or "bit"'],
  [
    step('{ probe: { register: 0, expect: 1, exception: 2 } }'),
    '"expect" is for a read that is served; it cannot go with "write" or "exception"',
  ],
  [invariant('{ alias: pump }'), 'an invariant takes either "require", or "alias" with "condition"'],
  [invariant('{ require: { pump: RISING } }'), 'an edge lasts one tick, so it cannot be required on every tick'],
  [
    invariant('{ when: { stop: RISING }, require: { pump: OFF }, grace: 1s }'),
    'an edge lasts one tick, so it cannot have a grace',
  ],
  [
    invariant('{ name: a, require: { pump: OFF } }, { name: a, require: { valve: OFF } }'),
    'two invariants are named "a"',
  ],
  ['states: { last: { timeout: 1s } }', 'the state "last" has no transition to wait for'],
])('%s is refused', async (yaml, message) => {
  expect(await refusalOf(benchProject(yaml))).toBe(`test.yaml:12: ${message}`);
});

test('"from" cannot be met by a force that is released in time', async () => {
  const { checks } = await runOnBench(`
    sequence:
      - force: pump = ON
      - assert: { pump: OFF, from: ON, within: 1s }
      - { at: 100ms, release: pump }`);
  expect(checks).toMatchObject([{ verdict: 'ERROR', reason: expect.stringContaining('"pump" is forced') }]);
});

test('a mark that is set again gives a waiting check no more time', async () => {
  const { checks } = await runOnBench(`
    sequence:
      - set: start = ON
      - mark: go
      - assert: { pump: ON, within: 800ms, since: go }
      - { at: 500ms, mark: go }`);
  expect(checks).toMatchObject([{ verdict: 'FAIL', atMs: 800 }]);
});

test('a check that its new mark decides at once stays decided', async () => {
  const { checks } = await runOnBench(`
    sequence:
      - mark: go
      - wait: 10ms
      - set: stop = ON
      - mark: go
      - set: stop = OFF
      - wait: 100ms
      - assert: { stop: ON, within: 1s, since: go }`);
  expect(checks).toMatchObject([{ verdict: 'PASS', alreadyTrue: true, atMs: 10 }]);
});

test('a setup that runs past an "at" is ERROR, since the step would be late', async () => {
  const result = await runOnBench('setup: [{ wait: 2s }]\nsequence: [{ at: 1s, assert: { pump: OFF } }]');
  expect([result.reason, ...verdicts(result)]).toEqual([
    'test.yaml:13: setup took 2 s, which is past this step\'s "at"',
    'NOT RUN',
  ]);
});

test('maintenance that falls due again does not start its checks afresh while they run', async () => {
  const { checks } = await runOnBench(`
    degradation:
      life: { observes: start, per: cycles, rate: 1, maintenance_at: 0.5, on_maintenance: [{ assert: { pump: ON, within: 1s } }] }
    sequence:
      - { pulse: start, for: 100ms }
      - wait: 500ms
      - maintenance_reset: true
      - { pulse: start, for: 100ms }
      - wait: 2s`);
  expect(checks).toMatchObject([{ verdict: 'FAIL', atMs: 1010 }]);
  expect(checks[0]).not.toHaveProperty('runs');
});
