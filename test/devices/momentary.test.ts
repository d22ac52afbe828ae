import { expect, test } from 'vitest';
import { Bench } from '../../src/bench/bench.ts';
import { parseYaml } from '../../src/files/yaml.ts';
import { readScenario } from '../../src/scenario/load.ts';
import { transaction } from '../support/modbus-node.ts';
import { Project } from '../support/project.ts';
import { mistakeIn } from './support.ts';

const RELAYS =
  'device: adam-4000, modules: [{ article: ADAM-4069, names: [plain, command, start, stop], momentary: [command] }]';

/** A bench with a 50 ms tick, whose master writes between two ticks. */
function benchOf(node: string, more = '') {
  const bench = new Bench(readScenario(parseYaml(`timing: { tick: 50ms }\nnode: { ${node} }\n${more}`, 'test.yaml')));
  const { door } = bench.rack.nodes[0]!;
  const write = (name: string, ...values: number[]) => {
    const { unit, functionCode, address, bit = 0 } = door.device.channels.find((each) => each.name === name)!.wire;
    for (const value of values)
      door.serve(transaction({ unit, functionCode, writeAddress: address, writeCount: 1, written: [value << bit] }));
  };
  /** What a signal shows after each of some ticks. */
  const watch = (name: string) => {
    const signal = bench.signals.get(name);
    return (ticks = 1) =>
      Array.from({ length: ticks }, () => {
        bench.tick.finish();
        bench.tick.begin();
        bench.wiring.sampleNodes();
        return signal.value;
      }).join('');
  };
  return { write, watch };
}

test.each([
  ['a module lists it', RELAYS, ''],
  [
    'a point says so',
    'device: register-map, points: [{ name: command, type: do, address: 3, bit: 5, momentary: true }]',
    '',
  ],
  [
    'an alias says so',
    'modules: [{ article: DO_8, names: [command] }]',
    'outputs: { command: { type: do, channel: 0, momentary: true } }',
  ],
])('a pulse between two ticks shows for one tick if %s', (_, node, more) => {
  const { write, watch } = benchOf(node, more);
  const command = watch('command');
  expect(command()).toBe('0');
  write('command', 1, 0);
  expect(command(3)).toBe('100');
});

test('on an ordinary output it does not show', () => {
  const { write, watch } = benchOf(RELAYS);
  const plain = watch('plain');
  write('plain', 1, 0);
  expect(plain(2)).toBe('00');
});

test('a held command stays ON, and a pulse right after another has its own edge', () => {
  const { write, watch } = benchOf(RELAYS);
  const command = watch('command');
  write('command', 1);
  expect(command(3)).toBe('111');
  write('command', 0, 1, 0);
  expect(command(3)).toBe('010');
});

test.each([
  ['off', '0'],
  ['on', '1'],
])('a pair latches each edge, and %s wins', (wins, both) => {
  const { write, watch } = benchOf(`${RELAYS}, pairs: [{ name: motor, on: start, off: stop, wins: ${wins} }]`);
  const motor = watch('motor');
  write('start', 1, 0);
  expect(motor(2)).toBe('11');
  write('stop', 1, 0);
  expect(motor(2)).toBe('00');
  write('stop', 1, 0);
  write('start', 1, 0);
  expect(motor()).toBe(both);
});

test('while off is held, on does nothing, and letting off go is no edge of on', () => {
  const { write, watch } = benchOf(`${RELAYS}, pairs: [{ name: motor, on: start, off: stop }]`);
  const motor = watch('motor');
  write('stop', 1);
  motor();
  write('start', 1);
  expect(motor()).toBe('0');
  write('stop', 0);
  expect(motor(2)).toBe('00');
});

test.each([
  [
    'a pair that a force has switched',
    '{ force: start = ON }, { wait: 100ms }, { release: start }, { assert: { motor: ON } }',
    'ERROR',
  ],
  [
    'a command, once its force is released',
    '{ force: command = ON }, { release: command }, { assert: { command: ON, within: 1s } }',
    'FAIL',
  ],
  ['a pair without a live PLC', '{ fault: cable }, { wait: 3s }, { assert: { motor: OFF } }', 'ERROR'],
])('%s passes no check', async (_, steps, verdict) => {
  const project = new Project({
    'control.st': 'PROGRAM Main VAR plain AT %QX0.0 : BOOL; END_VAR plain := TRUE; END_PROGRAM',
    'test.yaml': `node: { ${RELAYS}, pairs: [{ name: motor, on: start, off: stop }] }\nplc: { program: control.st }\nsequence: [{ wait: 20ms }, ${steps}]`,
  });
  expect(await project.run()).toMatchObject({ verdict });
});

test.each([
  [
    `${RELAYS}, pairs: [{ name: motor, on: strat, off: stop }]`,
    'there is no digital output "strat"; did you mean "start"?',
  ],
  [`${RELAYS}, pairs: [{ name: motor, on: start, off: DO0.2 }]`, 'the pair "motor" needs two different outputs'],
  [`${RELAYS}, pairs: [{ name: plain, on: start, off: stop }]`, 'the name "plain" is given twice'],
  ['modules: [{ article: DI_8, names: [a], momentary: [a] }]', 'this DI_8 has no digital output "a"; there are none'],
])('mistake %#', (node, message) => {
  expect(mistakeIn(`{ ${node} }`)).toBe(`1: ${message}`);
});
