import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runScenario } from '../../src/index.ts';
import { readRun, writeReport } from '../../src/report/document/index.ts';
import { benchProject, example, Project } from '../support/project.ts';
import { headingsOf, rowsOf, savedRun } from './saved.ts';

const PASSING = 'sequence: [set: start = ON, assert: { pump: ON, within: 2s, label: it starts }]';

async function reportOf(project: Project): Promise<string> {
  await savedRun(project);
  return project.read('out/report.html');
}

describe('report.html', () => {
  test('a pass has its verdict first, then its checks, its record and a sign-off', async () => {
    const html = await reportOf(benchProject(PASSING));
    expect(html).toMatch(/<h1[^>]*>test<\/h1>\n<div class="banner"[^>]*><b>PASS<\/b> <span>1 of 1 check passed</);
    expect(headingsOf(html)).toEqual([
      'Checks',
      'Trends',
      'Forces and faults',
      'Communication',
      'I/O list',
      'What was tested',
      'Sign-off',
    ]);
    expect(rowsOf(html)).toEqual(
      expect.arrayContaining([
        '1 | PASS | it starts / test.yaml:12 | pump ON within 2 s | pump ON | 1.01 s | 1.01 s',
        'Controller | the built-in PLC of wago-sim, in virtual time',
        'level | AI | AI0.0 | AI_2, slot 2 | input 0 (30001) | -32768 to 32767',
        'Seed | 0',
      ]),
    );
    expect(html).not.toMatch(/<script|<link|<img|src=|url\(|href="[^#]/);
  });

  test('a failure has its particulars, a diagram and its episodes', async () => {
    const html = await reportOf(
      benchProject(`
        invariants: [{ label: low, require: { level: "< 10" } }]
        sequence: [set: level = 12, wait: 1s, set: level = 0, assert: { pump: ON, within: 1s, label: it starts }]`),
    );
    expect(headingsOf(html, 4)).toEqual(['Check 1, FAIL: low', 'Check 2, FAIL: it starts']);
    expect(html.match(/(?<=<figcaption>)Signals around[^<]*/g)).toEqual(['Signals around 10 ms', 'Signals around 2 s']);
    expect(rowsOf(html)).toEqual(
      expect.arrayContaining(['Why | it did not come true within 1 s', 'low | 10 ms | 1 s | 100 | level | 12']),
    );
  });

  test('markup in names, labels and units stays text', async () => {
    const markup = `</text></title><i a="'">&amp;`;
    const written = JSON.stringify(markup);
    const html = await reportOf(
      new Project({
        'test.yaml': `
          name: ${written}
          description: ${written}
          plc: none
          inputs: { level: { type: ai, channel: 0, unit: ${written} } }
          sequence: [wait: 1s, set: level = 5, assert: { level: 6, label: ${written}, requirement: ${written} }]`,
      }),
    );
    expect(html).not.toMatch(/<i |&amp;|<\/text><\/title>/);
    expect(rowsOf(html)).toContain(`${markup} | FAIL | ${markup} / test.yaml:5 | FAIL`);
  });

  test('a run that is cut short before its first tick has a report', async () => {
    const project = benchProject(PASSING);
    await project.run({ out: project.path('out'), signal: AbortSignal.abort() });
    const html = project.read('out/report.html');
    expect(html).toContain('<b>ERROR</b> <span>the run was aborted</span>');
    expect(html).not.toMatch(/NaN|undefined|Infinity/);
  });

  test('a suite has one chapter for each run, one I/O list and one sign-off', async () => {
    const project = benchProject(PASSING);
    const runs = [await savedRun(project), await savedRun(benchProject('name: b\nsequence: [assert: { start: ON }]'))];
    await writeReport(project.folder, { title: 'all', runs, verdict: 'FAIL', reason: '1 of 2 scenarios passed' });
    const html = project.read('report.html');
    expect(headingsOf(html)).toEqual(['Scenarios', '1. test', '2. b', 'Sign-off']);
    expect(rowsOf(html)).toEqual(
      expect.arrayContaining(['Checks | 1 passed, 1 failed', '2 | FAIL | b | 1 of 1 check failed | 0 ms']),
    );
    expect(html).toContain('<p>The same as in scenario 1.</p>');
  });
});

describe('no file says PASS unless the run did', () => {
  test('a PDF is written on request, and does not outlive the next run', async () => {
    const project = benchProject(PASSING);
    await project.run({ out: project.path('out'), pdf: true });
    expect(project.read('out/report.pdf')).toMatch(/^%PDF-.*%%EOF\n$/s);
    await savedRun(project);
    expect(existsSync(project.path('out/report.pdf'))).toBe(false);
  });

  test.each(['report.html', 'report.pdf', 'recording.json', 'junit.xml', 'result.json'])(
    'when %s cannot be written',
    async (name) => {
      const project = benchProject(PASSING);
      const out = project.path('out');
      const blocked = project.path(`out/${name}`);
      const onEvent = ({ type }: { type: string }) => type === 'check' && mkdirSync(blocked);
      const { verdict, reason } = await project.run({ out, onEvent, pdf: name === 'report.pdf' });
      expect([verdict, project.local(`cannot write ${blocked}: it is a folder`)]).toEqual(['ERROR', reason]);
      rmSync(blocked, { recursive: true });
      const texts = readdirSync(out).map((file) => readFileSync(project.path(`out/${file}`), 'utf8'));
      expect(texts.join()).not.toMatch(/<b>PASS|^ {2}"verdict": "PASS"|PASS: |errors="0"/m);
      expect(project.read('out/events.jsonl')).toContain('"type":"end","verdict":"ERROR"');
    },
  );
});

describe('reading a run back', () => {
  test.each<[string, (text: string) => string, string]>([
    ['result.json', () => '', 'this is not valid JSON'],
    ['result.json', () => 'null', 'the file is damaged: "formatVersion" is missing'],
    [
      'result.json',
      (text) => text.replace('"verdict": "FAIL"', '"verdict": "PASS"'),
      'the file is damaged: "verdict" is missing or wrong',
    ],
    [
      'recording.json',
      (text) => text.replace('"formatVersion":1', '"formatVersion":2'),
      'the format version is 2, and this wago-sim reads only 1',
    ],
    [
      'recording.json',
      (text) => text.replace('[0,0,0]', '[0,0]'),
      'the file is damaged: "trends.0.points.0" is missing or wrong',
    ],
  ])('a spoilt %s is refused (%#)', async (name, spoil, message) => {
    const project = benchProject('sequence: [assert: { start: ON }]');
    await savedRun(project);
    const file = project.path(`out/${name}`);
    writeFileSync(file, spoil(project.read(`out/${name}`)));
    expect(() => readRun(project.path('out'))).toThrow(expect.objectContaining({ message: `${file}: ${message}` }));
  });

  test('a folder without a run is refused', () => {
    const project = new Project();
    const message = `cannot read ${project.path('result.json')}: no such file or folder`;
    expect(() => readRun(project.folder)).toThrow(expect.objectContaining({ name: 'UserError', message }));
  });
});

test('the latencies of a modelled network are among the communication statistics', async () => {
  const project = new Project();
  await runScenario(example('network', 'scenario.yaml'), { out: project.folder });
  const rows = rowsOf(project.read('report.html'));
  const head = rows.indexOf('Modelled network to | Answered | Mean | 99th percentile | Longest');
  expect(rows[head + 1]).toMatch(/^conveyor \| [\d\u00a0]+( \| [\d.]+ [mµu]?s){3}$/);
});
