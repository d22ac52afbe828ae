// Generated projects of any size, one for each thing that users have many of.
export type Files = Record<string, string>;

export const lines = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');

const MOTOR = `FUNCTION_BLOCK Motor
VAR_INPUT start : BOOL; END_VAR VAR_OUTPUT running : BOOL; END_VAR VAR delay : TON; END_VAR
delay(IN := start, PT := T#100ms); running := delay.Q;
END_FUNCTION_BLOCK`;
const bit = (n: number) => `${n >> 3}.${n & 7}`;

/** A program that starts motor n from input n, and `common.yaml` with their aliases. A node takes 1,000 of them. */
export function motors(count: number): Files {
  const nodes = Math.ceil(count / 1000);
  const perNode = Math.ceil(count / nodes / 8) * 8;
  const rail = lines(perNode / 8, () => '      - DI_8\n      - DO_8');
  const alias = (name: string, type: string) => (n: number) =>
    `  ${name}${n}: { type: ${type}, node: n${Math.floor(n / perNode)}, channel: ${n % perNode} }`;
  return {
    'control.st': `${MOTOR}\nPROGRAM Main\nVAR\n${lines(count, (n) => `m${n} : Motor;`)}END_VAR
${lines(count, (n) => `m${n}(start := %IX${bit(n)}); %QX${bit(n)} := m${n}.running;`)}END_PROGRAM`,
    'common.yaml': `nodes:\n${lines(nodes, (n) => `  n${n}:\n    modules:\n${rail}`)}plc: { program: control.st }
inputs:\n${lines(count, alias('start', 'di'))}outputs:\n${lines(count, alias('run', 'do'))}`,
  };
}

const startAndStop = (n: number) => `  - set: start${n} = ON
  - assert: { run${n}: ON, from: OFF, within: 200ms, label: motor ${n} starts }
  - set: start${n} = OFF
  - assert: { run${n}: OFF, within: 50ms, label: motor ${n} stops }`;
const interlock = (n: number) =>
  `  - { name: i${n}, when: { start${n}: OFF }, require: { run${n}: OFF }, grace: 50ms }`;
const scenario = (body: string) => `include: [common.yaml]\n${body}`;

export const manyChecks = (count: number): Files => ({
  ...motors(8),
  'test.yaml': scenario(`sequence:\n${lines(count / 2, (n) => startAndStop(n % 8))}`),
});

/** A minute of plant, with an invariant for each motor. */
export const manyMotors = (count: number): Files => ({
  ...motors(count),
  'test.yaml': scenario(`until: 1min\ninvariants:\n${lines(count, interlock)}sequence:\n${lines(4, startAndStop)}`),
});

export const everyMotorTested = (count: number): Files => ({
  ...motors(count),
  'test.yaml': scenario(`invariants:\n${lines(count, interlock)}sequence:\n${lines(count, startAndStop)}`),
});

export const manyScenarios = (count: number): Files => ({
  ...motors(8),
  ...Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `tests/t${n}.yaml`,
      `include: [../common.yaml]\nsequence:\n${startAndStop(n % 8)}`,
    ]),
  ),
});

/** Tanks in a cascade, for a minute. */
export const manyBlocks = (count: number): Files => ({
  'test.yaml': `plc: none\nvariables:\n${lines(count, (n) => `  h${n}: 1`)}plant:
${lines(count, (n) => `  t${n}: { type: tank, inflow: ${n ? `9 * sqrt(h${n - 1})` : 12}, outflow: 9 * sqrt(h${n}), flow_unit: L/s, area: 1, height: 3, initial: 1, level: h${n} }`)}
sequence: [{ assert: { h0: 1..3, for: 1min } }]`,
});

export const manyLines = (count: number): Files => ({
  'control.st': lines(
    count / 10,
    (n) => `FUNCTION_BLOCK Loop${n}
VAR_INPUT wanted, actual : REAL; END_VAR VAR_OUTPUT drive : REAL; END_VAR
VAR sum : REAL; history : ARRAY[0..7] OF REAL; i : INT; END_VAR
FOR i := 7 TO 1 BY -1 DO history[i] := history[i - 1]; END_FOR;
history[0] := wanted - actual;
IF ABS(history[0]) > 0.${n} THEN
  sum := LIMIT(-100.0, sum + history[0] * 0.01, 100.0);
END_IF;
drive := 2.0 * history[0] + sum;
END_FUNCTION_BLOCK`,
  ).concat(
    `PROGRAM Main VAR\n${lines(count / 10, (n) => `l${n} : Loop${n};`)}END_VAR\n`,
    `${lines(count / 10, (n) => `l${n}(wanted := 1.0, actual := l${n}.drive);`)}END_PROGRAM`,
  ),
  'test.yaml':
    'node: { modules: [DI_8] }\nplc: { program: control.st }\nsequence: [{ assert: { plc.Main.l0.drive: "!= 0", within: 1s, for: 1s } }]',
});

export const manyRows = (count: number): Files => ({
  'flow.csv': `time;flow\n${lines(count, (n) => `${n};${(50 + 40 * Math.sin(n / 60)).toFixed(2).replace('.', ',')}`)}`,
  'test.yaml': `plc: none\nmode: continuous\ntiming: { tick: 1s }\nvariables: { flow: 50 }
datasets: { demand: { file: flow.csv, aliases: [flow] } }\ninvariants: [{ require: { flow: 10..90 } }]`,
});

export const ioList = (count: number): Files => ({
  'list.csv': `Tag;Type;Range;Unit\n${lines(count, (n) => `P-${n};${['DI;;', 'DO;;', 'AI;0..500;kPa', 'AO;0..50;Hz'][n % 4]}`)}`,
});

export const registerMap = (count: number): Files => ({
  'node.yaml': 'device: register-map\npoints: points.csv',
  'points.csv': `name,unit_id,type,table,address,format\n${lines(count, (n) => `p${n},${1 + (n % 10)},ai,holding,${2 * Math.floor(n / 10)},float32`)}`,
});

export const manySlaves = (count: number): Files => ({
  'net.yaml': `duration: 10s\nadapters: { plc: {} }\nswitches: { sw: {} }\nslaves:\n${lines(count, (n) => `  s${n}: {}`)}links:
  - { between: [plc, sw], speed: 1000 }\n${lines(count, (n) => `  - { between: [s${n}, sw], speed: 100 }`)}polls:
${lines(count, (n) => `  - { from: plc, to: s${n}, register: 40001, count: 10, rate: 10 }`)}limits: { max: 100ms }`,
});
