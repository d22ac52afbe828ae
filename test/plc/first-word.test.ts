// A real PLC reads before it writes, so for a while after it connects the outputs are not yet its own.
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { frame, RawMaster } from '../support/modbus-wire.ts';
import { benchProject } from '../support/project.ts';

const [READ, PUMP_ON, PUMP_OFF] = ['02 0000 0008', '05 0000 ff00', '05 0000 0000'];

/** Runs with a master that sends one request of `cycle` every 200 ms. It pauses from `log: die` until `log: revive`. */
function run(cycle: readonly string[], sequence: string) {
  let turn: number | undefined = 0;
  return benchProject(`link_timeout: 1s\nsequence: [${sequence}]`).run({
    plc: 'external',
    port: 0,
    onListening(_, address) {
      const master = new RawMaster(connect(address));
      const timer = setInterval(() => turn === undefined || master.send(frame(cycle[turn++ % cycle.length]!)), 200);
      onTestFinished(() => clearInterval(timer));
    },
    onEvent({ type, message }) {
      if (type === 'log') turn = message === 'revive' ? 0 : undefined;
    },
  });
}

test.each([
  ['FAIL', PUMP_ON],
  ['PASS', PUMP_OFF],
  ['PASS', READ],
])('a check at the start is %s once the first read is followed by %s', async (verdict, second) => {
  const [check] = (await run([READ, second], '{ assert: { pump: OFF } }')).checks;
  expect(check).toMatchObject({ verdict, atMs: expect.toSatisfy((time) => time > 0) });
});

test('a check that waits for a PLC to return does not pass on its first read', async () => {
  const away = '{ wait_until: { pump: ON }, timeout: 20s }, { log: die }, { fault: kbus }, { wait: 1100ms }';
  const back = '{ clear_fault: kbus }, { log: revive }, { assert: { pump: OFF, within: 900ms } }';
  expect((await run([READ, PUMP_ON], `${away}, ${back}`)).checks.at(-1)!.verdict).not.toBe('PASS');
});

test.each(['pump: ON', 'pump: ON, level: RISING'])(
  'what is true too early does not pass by being looked at late: %s',
  async (conditions) => {
    const away = '{ wait_until: { pump: ON }, timeout: 20s }, { log: die }, { wait: 1100ms }, { log: revive }';
    const back = '{ wait_until: { device.stats.ModTcpMessageCounter: RISING }, timeout: 20s }';
    const early = `{ ramp: level, to: 100, over: 20ms }, { assert: { ${conditions}, not_before: 100ms, within: 900ms } }`;
    const { checks } = await run([READ, PUMP_ON], `${away}, ${back}, ${early}`);
    expect(checks.at(-1)!.verdict).toMatch(/FAIL|ERROR/);
  },
);
