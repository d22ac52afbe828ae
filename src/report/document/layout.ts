import type { CheckResult, Verdict } from '../../core/events.ts';
import { formatMs } from '../describe.ts';
import type { RunResult } from '../result.ts';
import { isGapOf, type Trace, traceChecks } from '../traceability.ts';
import { checksSection, episodesSection, failuresSection } from './check-sections.ts';
import type { Block, Document } from './model.ts';
import { oeeSection } from './oee-section.ts';
import { counted, facts, paragraph, type Section, table, toneOf, verdictCell } from './parts.ts';
import {
  communicationSection,
  filesTable,
  interventionsSection,
  ioSection,
  trendsSection,
  wearSection,
} from './record-sections.ts';
import type { SavedRun } from './saved-run.ts';
import { traceSection } from './trace-section.ts';

/** One run, or a whole suite. */
export interface Report {
  readonly title: string;
  readonly runs: readonly SavedRun[];
  readonly verdict: Verdict;
  readonly reason: string;
  readonly trace?: Trace | undefined;
}

const CONTROLLERS = {
  builtin: 'the built-in PLC of wago-sim, in virtual time',
  external: 'a real PLC over the network, in real time',
  none: 'none: the plant ran alone, in virtual time',
};
const OUTCOMES = { PASS: 'passed', FAIL: 'failed', ERROR: 'undecided', 'NOT RUN': 'not run', SKIPPED: 'skipped' };

const moment = (iso: string): string => iso.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');
const distinct = (texts: readonly string[]): string => [...new Set(texts)].join('\n');

function tally(checks: readonly CheckResult[]): string {
  const counts = Object.entries(OUTCOMES).flatMap(([verdict, word]) => {
    const count = checks.filter((check) => check.verdict === verdict).length;
    return count > 0 ? [`${count} ${word}`] : [];
  });
  return counts.join(', ') || 'none';
}

function summary(
  results: readonly RunResult[],
  { file, requirements, problems }: Trace,
  startedAt: string | undefined,
): Block {
  const verified = requirements.filter(({ coverage }) => coverage === 'PASS').length;
  const listed = requirements.filter(({ coverage }) => coverage !== 'UNKNOWN').length;
  const scope = file ? '' : ', of those that checks name';
  return facts([
    ['Checks', tally(results.flatMap(({ checks }) => checks))],
    ['Warnings', [...new Set(results.flatMap(({ warnings }) => warnings))].join('\n')],
    ['Errors', results.length === 1 ? results[0]!.errors.join('\n') : undefined],
    ['Requirements', listed > 0 ? `${verified} of ${listed} verified${scope}` : undefined],
    [
      'Traceability',
      file && (problems.length > 0 ? { text: counted(problems.length, 'gap'), colour: 'bad' } : 'no gaps'),
    ],
    ['Controller', distinct(results.map(({ plc }) => CONTROLLERS[plc]))],
    ['Time simulated', formatMs(results.reduce((sum, { simTimeMs }) => sum + simTimeMs, 0))],
    ['Started', startedAt && moment(startedAt)],
  ]);
}

function testedSection({ result: { plc, seed, tickMs, host }, recording }: SavedRun): Section {
  const unseen = 'The program in a real PLC cannot be read from here; note its version under Remarks.';
  const blocks = [
    facts([
      ['Controller', { text: CONTROLLERS[plc], note: plc === 'external' ? unseen : undefined }],
      ['Tool', `wago-sim ${host.version}, Node.js ${host.node}, ${host.platform}`],
      ['Seed', String(seed)],
      ['Tick', formatMs(tickMs)],
      ['Run', `started ${moment(host.startedAt)}, took ${formatMs(host.wallTimeMs)}`],
    ]),
    ...filesTable(recording.files),
  ];
  return { title: 'What was tested', blocks };
}

const recordSections = (run: SavedRun, io = ioSection(run)): Section[] => [
  oeeSection(run),
  trendsSection(run),
  wearSection(run),
  episodesSection(run),
  interventionsSection(run),
  communicationSection(run),
  io,
  testedSection(run),
];

const headed = (sections: readonly Section[], level: 2 | 3): Block[] =>
  sections.flatMap(({ title: text, blocks }) =>
    blocks.length > 0 ? [{ type: 'heading', level, text }, ...blocks] : [],
  );

function scenariosSection(runs: readonly SavedRun[]): Section {
  const rows = runs.map(({ result: { name, description, verdict, reason, simTimeMs } }, index) => [
    String(index + 1),
    verdictCell(verdict),
    { text: name, note: description },
    reason,
    formatMs(simTimeMs),
  ]);
  return {
    title: 'Scenarios',
    blocks: table({ 'No.': 5, Verdict: 9, Scenario: 42, Outcome: 30, Simulated: 14 }, rows),
  };
}

/** Scenarios mostly share one I/O list, which is printed once. */
function chapters(runs: readonly SavedRun[]): Block[] {
  const lists = runs.map(({ recording }) => JSON.stringify(recording.io));
  return runs.flatMap((run, index): Block[] => {
    const { name, description, verdict, reason, errors } = run.result;
    const first = lists.indexOf(lists[index]!);
    const io = ioSection(run);
    const repeats = first < index && io.blocks.length > 0;
    const list = repeats ? { ...io, blocks: [paragraph(`The same as in scenario ${first + 1}.`)] } : io;
    return [
      { type: 'heading', level: 2, text: `${index + 1}. ${name}`, newPage: true },
      ...(description ? [paragraph(description)] : []),
      { type: 'banner', tone: toneOf(verdict), word: verdict, text: distinct([reason, ...errors]) },
      ...headed([checksSection(run), failuresSection(run), ...recordSections(run, list)], 3),
    ];
  });
}

function signOff({ title, verdict, runs }: Report): Section {
  const subject = runs.length === 1 ? `"${title}"` : `"${title}" (${counted(runs.length, 'scenario')})`;
  const rows = ['Tested by', 'Witnessed by', 'Accepted by'].map((role) => [role, '', '', '', '']);
  const blocks: Block[] = [
    paragraph(`The verdict of ${subject} is ${verdict}. It covers the checks and the files that this report lists.`),
    {
      type: 'table',
      form: true,
      widths: [3, 5, 4, 3, 5],
      headings: ['Role', 'Name', 'Company', 'Date', 'Signature'],
      rows: [...rows, ['Remarks', '']],
    },
  ];
  return { title: 'Sign-off', blocks };
}

export function layOut(report: Report, appendix?: Section): Document {
  const { title, verdict, reason } = report;
  const trace = report.trace ?? traceChecks(report.runs.map(({ result }) => result));
  // The gaps of the trace are listed with its matrix.
  const runs = report.runs.map(({ result, recording }) => ({
    result: { ...result, checks: result.checks.filter((check) => !isGapOf(trace, check)) },
    recording,
  }));
  const results = runs.map(({ result }) => result);
  const startedAt = results.map(({ host }) => host.startedAt).sort()[0];
  const only = runs.length === 1 ? runs[0] : undefined;
  const matrix = traceSection(trace, !only);
  const body = only
    ? headed([checksSection(only), failuresSection(only), matrix, ...recordSections(only)], 2)
    : [...headed([scenariosSection(runs), matrix], 2), ...chapters(runs)];
  return {
    title: `${title}: test report, ${verdict}`,
    footer: [verdict, ...(startedAt ? [moment(startedAt)] : []), title].join(' · '),
    blocks: [
      paragraph('Test report'),
      { type: 'heading', level: 1, text: title },
      ...(only?.result.description ? [paragraph(only.result.description)] : []),
      { type: 'banner', tone: toneOf(verdict), word: verdict, text: reason },
      summary(results, trace, startedAt),
      ...body,
      ...headed([...(appendix ? [appendix] : []), signOff(report)], 2),
    ],
  };
}
