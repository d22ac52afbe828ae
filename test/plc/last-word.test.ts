// A real PLC that dies too late for `link_timeout` to notice before the check passes.
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { frame, RawMaster } from '../support/modbus-wire.ts';
import { benchProject, verdicts } from '../support/project.ts';

/** Runs with a master that polls until the step `log: die`, and again from `log: revive`. `log: abort` aborts soon. */
function run(yaml: string, linkTimeout = '250ms') {
  const aborted = new AbortController();
  let alive = true;
  return benchProject(`link_timeout: ${linkTimeout}\n${yaml}`).run({
    plc: 'external',
    port: 0,
    signal: aborted.signal,
    onListening(_, address) {
      const master = new RawMaster(connect(address));
      const timer = setInterval(() => alive && master.send(frame('02 0000 0008')), 30);
      onTestFinished(() => clearInterval(timer));
    },
    onEvent({ type, message }) {
      if (type !== 'log') return;
      if (message === 'abort') setTimeout(() => aborted.abort(), 20);
      else alive = message === 'revive';
    },
  });
}

const DIE = '{ log: die }, { wait: 100ms }';
const SILENT = { verdict: 'ERROR', reason: expect.stringContaining('250 ms, so "pump" proves nothing') };

test.each([
  `sequence: [${DIE}, { assert: { pump: OFF } }]`,
  `sequence: [${DIE}, { wait_until: { pump: OFF }, timeout: 20s }]`,
  `sequence: [${DIE}, { assert: { pump: OFF } }, { wait: 300ms }, { log: revive }, { wait: 100ms }]`,
  `sequence: [${DIE}]\ninvariants: [{ require: { pump: OFF } }]`,
  `sequence: [${DIE}, { pulse: stop, for: 30ms }, { wait: 300ms }]\ninvariants: [{ when: { stop: ON }, require: { pump: OFF } }]`,
  `sequence: [${DIE}]\nrate_limits: [{ alias: pump, max_per_hour: 1 }]`,
  `states: { a: { entry: [${DIE}], on: { pump: OFF }, timeout: 20s } }`,
  `sequence: [${DIE}, { fault: { type: led, code: 1 } }, { assert: { pump: OFF } }]`,
])('a pass on held outputs is taken back: %s', async (yaml) => {
  expect((await run(yaml)).checks).toMatchObject([SILENT]);
});

test('the wait for the PLC is no part of the run', async () => {
  const result = await run(`until: 120ms\nsequence: [${DIE}, { assert: { pump: OFF } }, { assert: { stop: OFF } }]`);
  expect([result.simTimeMs, ...verdicts(result)]).toEqual([120, 'ERROR', 'PASS']);
});

test.each([
  ['it is heard again after the last tick', `${DIE}, { assert: { pump: OFF } }, { log: revive }`],
  ['the check says link: any', `${DIE}, { assert: { pump: OFF, link: any } }`],
  ['the scenario pulled its cable', '{ fault: cable }, { wait: 100ms }, { assert: { pump: OFF } }'],
  ['its cable is only just back', `{ fault: { type: cable, for: 20ms } }, ${DIE}, { assert: { pump: OFF } }`],
])('a pass stands if %s', async (_, steps) => {
  expect((await run(`sequence: [${steps}]`, '20s')).verdict).toBe('PASS');
});

test('an abort during that wait is ERROR', async () => {
  const result = await run(`sequence: [${DIE}, { assert: { pump: OFF } }, { log: abort }]`, '1min');
  expect(result).toMatchObject({ verdict: 'ERROR', reason: 'the run was aborted' });
});
