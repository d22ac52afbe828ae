import { describe, expect, test } from 'vitest';
import { Bench } from '../../src/bench/bench.ts';
import { loadScenario } from '../../src/scenario/load.ts';
import { faultKinds } from '../../src/scenario/steps/fault-forms.ts';
import { parseFault, parseFaultFilter } from '../../src/scenario/steps/fault-kinds.ts';
import { networkYaml } from '../network/support.ts';
import { BENCH, dedent, FOLLOWER, Project, refusalOf, verdicts } from '../support/project.ts';

/** The built-in PLC gives up on a reply after 100 ms, and an output proves nothing after 300 ms. */
const projectOf = (yaml: string, network = false) =>
  new Project({
    'test.yaml': `${BENCH}  timeout: 100ms\n  link_ok: Main.ok\nlink_timeout: 300ms\n${network ? 'network: net.yaml\n' : ''}${dedent(yaml)}`,
    'control.st': FOLLOWER.replace('delay : TON;', 'delay : TON; ok : BOOL;'),
    'net.yaml': networkYaml({ polls: [] }),
  });

describe.each([
  ['directly', false],
  ['through the network model', true],
])('the built-in PLC, %s', (_, network) => {
  test.each([
    'offline',
    'no_reply',
    'reset',
    'corrupt',
    'corrupt, how: truncated',
    'exception, code: 6',
    'offline, unit: 1',
    'delay, time: 150ms',
    'split, gap: 150ms',
  ])('loses its link to "%s", proves nothing meanwhile, and recovers when the time is up', async (fault) => {
    const steps = `
      sequence:
        - assert: { plc.Main.ok: ON, within: 100ms }
        - fault: { type: ${fault}, for: 1s }
        - set: start = ON
        - assert: { plc.Main.ok: OFF, within: 200ms }
        - wait: 400ms
        - assert: { valve: OFF }
        - assert: { valve: OFF, link: any, device.wire.struck: "> 2" }
        - assert: { plc.Main.ok: ON, not_before: 300ms, within: 1s }
        - assert: { valve: ON, within: 100ms }
    `;
    expect(verdicts(await projectOf(steps, network).run())).toEqual(['PASS', 'PASS', 'ERROR', 'PASS', 'PASS', 'PASS']);
  });

  test('is only slowed by replies that come within its timeout', async () => {
    const steps = `
      sequence:
        - fault: { type: delay, time: 20ms }
        - fault: { type: split, gap: 20ms }
        - wait: 1s
        - set: start = ON
        - assert: { valve: ON, not_before: 80ms, within: 400ms }
        - assert: { plc.Main.ok: ON, valve: ON, for: 1s }
    `;
    expect(verdicts(await projectOf(steps, network).run())).toEqual(['PASS', 'PASS']);
  });
});

describe('a fault on some addresses', () => {
  test('cuts off the outputs whose writes it loses, while the others still count', async () => {
    const steps = `
      sequence:
        - fault: { type: exception, table: coil, access: write, address: 0, count: 8 }
        - set: { start: ON, level: 70 }
        - wait: 400ms
        - assert: { speed: 70 }
        - assert: { valve: OFF }
        - clear_fault: exception
        - assert: { valve: ON, within: 50ms }
    `;
    const result = await projectOf(steps).run();
    expect(verdicts(result)).toEqual(['PASS', 'ERROR', 'PASS']);
    expect(result.checks[1]!.reason).toContain('a wire fault has kept the PLC from this output for more than 300 ms');
  });

  test.each(['exception', 'no_reply'])('that loses only reads to %s leaves the outputs as evidence', async (type) => {
    const steps = `
      sequence:
        - fault: { type: ${type}, table: input, address: 0 }
        - set: { start: ON, level: 70 }
        - wait: 400ms
        - assert: { speed: 0, valve: ON, plc.Main.ok: OFF }
    `;
    expect(await projectOf(steps).run()).toMatchObject({ verdict: 'PASS', warnings: [] });
  });

  test.each(['address: 500', 'unit: 9', 'table: holding, access: read'])(
    'warns if it strikes nothing: %s',
    async (scope) => {
      const steps = `sequence: [{ fault: { type: offline, ${scope} } }, { assert: { plc.Main.ok: ON, within: 50ms, for: 1s } }]`;
      expect(await projectOf(steps).run()).toMatchObject({
        verdict: 'PASS',
        warnings: [expect.stringMatching(/^the fault "offline, .*" on rack struck no request$/)],
      });
    },
  );
});

test('a probability strikes that share, the same for the same seed', async () => {
  const project = projectOf(`
    sequence:
      - fault: { type: exception, probability: 0.25 }
      - assert: { valve: OFF, for: 10s }
  `);
  const counts = [];
  for (const seed of [1, 1, 2]) counts.push((await project.run({ seed })).communication.rack!);
  expect(counts[0]!.exceptions / counts[0]!.requests).toBeCloseTo(0.25, 1);
  expect([counts[1]!.exceptions, counts[2]!.exceptions].map((each) => each === counts[0]!.exceptions)).toEqual([
    true,
    false,
  ]);
});

test('the report lists a fault and its end, and the log the requests that it lost', async () => {
  const project = projectOf(`
    sequence:
      - fault: { type: no_reply, access: read, for: 50ms }
      - fault: { type: stuck, signal: level, value: 5, for: 1s }
      - assert: { speed: 5, within: 1s }
      - assert: { speed: 0, within: 2s }
  `);
  const { verdict, events } = await project.run({ out: project.path('out'), trace: true });
  expect(verdict).toBe('PASS');
  expect(project.read('out/report.html')).toMatch(
    /no_reply, lose reply, access read, for 50 ms[\s\S]*no_reply, after 50 ms/,
  );
  expect(events.filter((event) => event.type === 'transaction' && event.transaction.lost)).toMatchObject([
    { message: expect.stringMatching(/^REQ .* \| FAULT no usable reply$/) },
  ]);
});

test('a check on the counters of a protocol that is not served cannot pass', async () => {
  const steps = 'sequence: [{ assert: { device.comli.bad_checksum: 0 } }, { assert: { device.rtu.requests: "!= 0" } }]';
  const project = projectOf(steps);
  expect(verdicts(await project.run({ out: project.path('out') }))).toEqual(['FAIL', 'FAIL']);
});

test('a fault that only PROFINET shows is ERROR without it', async () => {
  const steps = 'sequence: [{ fault: { type: pull_module, slot: 0 } }, { assert: { valve: OFF } }]';
  expect(await projectOf(steps).run()).toMatchObject({
    verdict: 'ERROR',
    reason: 'test.yaml:15: a pull_module fault needs rack on PROFINET',
  });
});

test.each([
  ['{ type: ofline }', 'unknown fault "ofline"; did you mean "offline"?'],
  ['{ type: offline, count: 2 }', '"count" needs "address"'],
  ['{ type: exception, code: 9 }', 'code'],
  ['{ type: no_reply, probability: 10 }', 'probability'],
  ['{ type: pull_module, slot: 9 }', 'rack has no module with channels in slot 9'],
])('%s is refused at load', async (fault, message) => {
  const refusal = await refusalOf(projectOf(`sequence: [{ fault: ${fault} }, { assert: { valve: OFF } }]`));
  expect(refusal).toMatch(/^test.yaml:15: /);
  expect(refusal).toContain(message);
});

test('faults from plain data are listed while active, replace their like, and are cleared singly', () => {
  const bench = new Bench(loadScenario(projectOf('sequence: [{ assert: { valve: OFF } }]').path('test.yaml')));
  const details = () => bench.faults.active.map(({ target, detail }) => `${target}: ${detail}`);
  const clear = (filter: object) => bench.prepare({ type: 'clearFault', filter }, undefined)();
  const delay = { type: 'delay', time: '1s', unit: 1 };
  for (const plain of ['cable', delay, { ...delay, unit: 2 }, { ...delay, time: '2s', for: '5s' }, 'watchdog']) {
    bench.prepare({ type: 'fault', fault: parseFault(plain, bench) }, undefined)();
  }
  expect(details()).toEqual(['rack: cable', 'rack: delay of 2 s, unit 1, for 5 s', 'rack: delay of 1 s, unit 2']);
  clear(parseFaultFilter({ unit: 2 }));
  clear({ id: bench.faults.active[0]!.id });
  expect(bench.faults.active).toMatchObject([{ untilMs: 5000, struck: 0 }]);
  expect(bench.rack.nodes[0]!.door).toMatchObject({ cablePulled: false, wire: { laid: [{ fault: { unit: 1 } }] } });
});

test('every kind of fault describes its fields for a form', () => {
  const kinds = faultKinds();
  const { fields } = kinds.find(({ type }) => type === 'exception')!;
  expect(fields.slice(0, 2)).toMatchObject([
    { name: 'code', kind: 'choice', required: false, default: 4, choices: [1, 2, 3, 4, 5, 6, 7, 8, 10, 11] },
    { name: 'node', kind: 'node' },
  ]);
  expect(kinds.find(({ type }) => type === 'delay')!.fields[0]).toMatchObject({ kind: 'duration', required: true });
});
