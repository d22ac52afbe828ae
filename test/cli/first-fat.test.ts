import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { startWagoSim } from '../support/process.ts';
import { benchProject, example, Project } from '../support/project.ts';

const SCENARIO = example('first-fat', 'scenario.yaml');
const CONTROL = readFileSync(example('first-fat', 'control.st'), 'utf8');

function withBug(right: string, wrong: string): Project {
  expect(CONTROL).toContain(right);
  return new Project({ 'buggy.st': CONTROL.replace(right, wrong) });
}

test('demo passes from any folder, and never writes over an earlier result', async () => {
  const project = new Project();
  for (const _ of ['first', 'second']) {
    const demo = startWagoSim(['demo'], project.folder);
    expect(await demo.exited).toBe(0);
    expect(demo.output).toContain('PASS  12 of 12 checks passed');
  }
  const runs = readdirSync(project.path('out'));
  expect(runs).toEqual([expect.stringMatching(/^first_fat-\d{8}-\d{6}$/), expect.stringMatching(/^first_fat-/)]);
  expect(readdirSync(project.path(`out/${runs[0]}`))).toEqual(
    expect.arrayContaining(['events.csv', 'events.jsonl', 'junit.xml', 'result.json']),
  );
});

test('two runs give identical results outside host', async () => {
  const project = new Project();
  const run = async (out: string) => {
    const { stdout } = await project.cli(['run', SCENARIO, '--json', '--trace', '--out', `./${out}`]);
    expect(stdout).toBe(project.local(project.read(`${out}/result.json`)));
    const { host: _, ...result } = JSON.parse(stdout);
    return [result, ...['events.jsonl', 'events.csv', 'junit.xml'].map((file) => project.read(`${out}/${file}`))];
  };
  const first = await run('a');
  expect(first[0]).toMatchObject({
    formatVersion: 1,
    name: 'first_fat',
    verdict: 'PASS',
    simTimeMs: 11760,
    signals: { level: 5000 },
  });
  expect(await run('b')).toEqual(first);
});

test('a seeded bug fails, and the terminal shows which check, expected, actual and when', async () => {
  const { status, stdout } = await withBug('T#1500ms', 'T#150ms').cli([
    'run',
    SCENARIO,
    '--program',
    './buggy.st',
    '--out',
    './out',
  ]);
  expect(status).toBe(1);
  expect(stdout).toContain(`
  FAIL            2.01 s  the pump starts after its delay
                          expected  pump_relay RISING within 2 s, not before 1.4 s, since start
                          actual    pump_relay ON (pump_relay set by PLC)
                          when      2.01 s
                          why       it came true after 160 ms, before 1.4 s
                          where     scenario.yaml:40
`);
});

test.each([
  [' AND emStopOk', '', 'the emergency stop stops the pump'],
  [' AND NOT ioFault', '', 'the pump does not restart by itself'],
  ['ELSIF stopButton', 'ELSIF linkOk', 'the pump does not restart by itself'],
  ['* 0.15', '* 0.16', 'the speed follows the level'],
  ['valveOpen := valveDelay.Q', 'valveOpen := startDelay.Q', 'the valve opens after the pump'],
  ['AT %QX0.0', 'AT %QX0.3', 'the pump starts after its delay'],
])('the example catches "%s" changed to "%s"', async (right, wrong, label) => {
  const { status, stdout } = await withBug(right, wrong).cli([
    'run',
    SCENARIO,
    '--program',
    './buggy.st',
    '--json',
    '--out',
    './out',
  ]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).checks).toContainEqual(expect.objectContaining({ label, verdict: 'FAIL' }));
});

test('checks that did not run take one line each, so that the cause stays in sight', async () => {
  const project = benchProject('setup: [{ assert: { pump: ON } }]\nsequence: [{ assert: { valve: OFF } }]');
  const { stdout } = await project.cli(['run', './test.yaml', '--out', './out']);
  expect(stdout).toMatch(
    /\n {2}NOT RUN +valve OFF \(the run never reached it\)\n\nERROR {2}test.yaml:12: setup failed/,
  );
});

describe('result files', () => {
  const LABEL = '=HYPERLINK("x") <b>&\u0007\u001b[2K';

  async function failingRun() {
    const project = benchProject(`
      sequence:
        - set: start = ON
        - assert: { valve: RISING, within: 1s, label: opens }
        - assert: { pump: ON, within: 500ms, label: ${JSON.stringify(LABEL)} }
        - { assert: { pump: ON }, only: external }
        - wait: 1s`);
    return { project, ...(await project.cli(['run', './test.yaml', '--out', './a/b'])) };
  }

  test('criterion 5: a scenario sets an input, sees an output rise, and writes PASS or FAIL', async () => {
    const { project, status } = await failingRun();
    expect(status).toBe(1);
    expect(JSON.parse(project.read('a/b/result.json'))).toMatchObject({
      verdict: 'FAIL',
      checks: [{ label: 'opens', verdict: 'PASS', atMs: 10 }, { verdict: 'FAIL', atMs: 510 }, { verdict: 'SKIPPED' }],
    });
  });

  test('a label stays text in XML, in CSV and on the terminal', async () => {
    const { project, stdout } = await failingRun();
    const xml = project.read('a/b/junit.xml');
    expect(XMLValidator.validate(xml)).toBe(true);
    const { testsuite } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml).testsuites;
    expect(testsuite).toMatchObject({ tests: '3', failures: '1', errors: '0', skipped: '1' });
    expect(testsuite.testcase[1]).toMatchObject({
      name: '=HYPERLINK("x") <b>&\ufffd\ufffd[2K',
      failure: { type: 'FAIL' },
    });
    const rows: Record<string, string>[] = parse(project.read('a/b/events.csv'), { columns: true });
    expect(rows).toContainEqual(
      expect.objectContaining({ time_ms: '510', type: 'check', subject: `'${LABEL}`, value: 'FAIL' }),
    );
    expect(stdout).not.toContain('\u001b');
    expect(stdout).toMatch(/SKIPPED +assert: { pump: ON }, only: external \(it is only for the external PLC\)/);
  });

  test("the built-in PLC's transactions are written out around a failure, and no others", async () => {
    const { project } = await failingRun();
    const events = project
      .read('a/b/events.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const transactions = events.filter(({ type }) => type === 'transaction');
    expect([...new Set(transactions.map(({ timeMs }) => timeMs))]).toEqual([480, 490, 500, 510, 520, 530]);
    expect(transactions[2].transaction).toMatchObject({
      origin: 'builtin',
      functionCode: 15,
      write: { address: 0, count: 2, words: [2] },
    });
  });

  test('a run that is ERROR with every check passed still fails in JUnit', async () => {
    const project = benchProject('until: 1s\nsequence: [{ assert: { pump: OFF } }, { at: 2s, log: late }]');
    expect((await project.cli(['run', './test.yaml', '--out', './out'])).status).toBe(3);
    expect(project.read('out/junit.xml')).toContain('errors="1"');
  });

  test('a record that cannot be written is ERROR', async () => {
    const project = benchProject('plugins: [vandal.js]\nsequence: [{ assert: { pump: OFF } }, { remove_results: ~ }]', {
      'vandal.js': `const { rmSync } = require('node:fs');
        module.exports = (plant) => plant.action('remove_results', () => rmSync(__dirname + '/out', { recursive: true }));`,
    });
    const { status, stdout } = await project.cli(['run', './test.yaml', '--out', './out']);
    expect(status).toBe(3);
    expect(stdout).toMatch(/ERROR {2}cannot write out.events.jsonl: no such file or folder/);
  });
});
