import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemReason, UserError } from '../core/errors.ts';
import type { Comparison, Difference, Judgement } from './comparison.ts';
import type { Course } from './comparison-trends.ts';
import { formatMs } from './describe.ts';
import { blockHtml, htmlPage, trendChart } from './document/index.ts';
import type { Block } from './document/model.ts';
import { facts, paragraph, table, toneOf } from './document/parts.ts';
import { discardFile } from './log-file.ts';
import { freshFolder } from './result-files.ts';
import { printable } from './terminal.ts';

type ChangedTrend = Comparison['trends'][number];

const MOST_CHARTS = 60;
const GROUPS = [
  { judgement: 'regression', title: 'Regressions', colour: 'bad' },
  { judgement: 'improvement', title: 'Improvements', colour: 'good' },
  { judgement: 'change', title: 'Other changes', colour: 'ink' },
] as const;

const judged = ({ differences }: Comparison, wanted: Judgement): Difference[] =>
  differences.filter(({ judgement }) => judgement === wanted);

function rangeOf(course: Course | undefined, unit: string | undefined): string {
  if (!course) return 'not recorded';
  const ends = new Set([course.min, course.max].map((value) => Number(value.toPrecision(7))));
  return [...ends].join('..') + (unit ? ` ${unit}` : '');
}

function differenceLine({ scenario = 'the suite', subject, aspect, before, after }: Difference): string {
  return `${subject === undefined ? scenario : `${scenario}: ${subject}`}: ${aspect} ${before} -> ${after}`;
}

function trendLine({ scenario, name, unit, fromMs, before, after }: ChangedTrend): string {
  const [was, is] = [rangeOf(before, unit), rangeOf(after, unit)];
  return `${scenario}: ${name} differs from ${formatMs(fromMs)} on, ${was === is ? `still within ${is}` : `${was} -> ${is}`}`;
}

/** Regressions come last, next to the verdict. `page` is the path of the HTML form. */
export function comparisonText(comparison: Comparison, page: string): string {
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ''] : [];
  return [
    ...section('Changed trends', comparison.trends.map(trendLine)),
    ...GROUPS.toReversed().flatMap(({ judgement, title }) =>
      section(title, judged(comparison, judgement).map(differenceLine)),
    ),
    `${comparison.verdict}  ${comparison.reason}`,
    `The comparison is in ${page}`,
  ]
    .map((line) => `${printable(line)}\n`)
    .join('');
}

/** The points of the trends stay in the runs' own recordings. */
export function comparisonJson(comparison: Comparison): string {
  const withoutPoints = (key: string, value: unknown) => (key === 'trend' ? undefined : value);
  return `${JSON.stringify({ formatVersion: 1, ...comparison }, withoutPoints, 2)}\n`;
}

const titled = (text: string, blocks: readonly Block[]): Block[] =>
  blocks.length > 0 ? [{ type: 'heading', level: 2, text }, ...blocks] : [];

function chartOf({ scenario, name, unit, before, after }: ChangedTrend): Block {
  const series = Object.entries({ before, after }).flatMap(([legend, course]) =>
    course ? [{ legend, points: course.trend.points, endMs: course.endMs }] : [],
  );
  return trendChart(`${scenario}: ${name}${unit ? ` (${unit})` : ''}`, series);
}

function trendBlocks(trends: readonly ChangedTrend[]): Block[] {
  const rows = trends.map(({ scenario, name, unit, fromMs, before, after }) => [
    scenario,
    name,
    formatMs(fromMs),
    rangeOf(before, unit),
    rangeOf(after, unit),
  ]);
  return [
    ...table({ Scenario: 3, Signal: 3, 'Differs from': 2, 'Range before': 3, 'Range after': 3 }, rows),
    ...trends.slice(0, MOST_CHARTS).map(chartOf),
    ...(trends.length > MOST_CHARTS ? [paragraph(`The first ${MOST_CHARTS} are drawn.`)] : []),
  ];
}

function comparisonHtml(comparison: Comparison): string {
  const { verdict, reason, tolerance } = comparison;
  const margin = tolerance.marginMs === undefined ? 'one tick' : formatMs(tolerance.marginMs);
  const title = 'Comparison of two runs';
  const blocks: Block[] = [
    { type: 'heading', level: 1, text: title },
    { type: 'banner', tone: toneOf(verdict), word: verdict, text: reason },
    facts([
      ['Before', comparison.before],
      ['After', comparison.after],
      ['Reaction times', `a regression when slower by more than ${tolerance.percent} % and by more than ${margin}`],
    ]),
    ...GROUPS.flatMap(({ judgement, title, colour }) => {
      const rows = judged(comparison, judgement).map(({ scenario, subject, aspect, before, after }) => [
        scenario ?? 'the suite',
        subject ?? { text: 'as a whole', colour: 'muted' as const },
        aspect,
        before,
        { text: after, colour, face: 'bold' as const },
      ]);
      return titled(title, table({ Scenario: 3, 'Check or signal': 5, What: 1.6, Before: 2.4, After: 2.8 }, rows));
    }),
    ...titled('Changed trends', trendBlocks(comparison.trends)),
  ];
  return htmlPage(title, blocks.map((block) => blockHtml(block)).join('\n'));
}

/** Returns the path of the page. */
export function writeComparison(comparison: Comparison, out = freshFolder('comparison')): string {
  const [page, html] = [join(out, 'comparison.html'), comparisonHtml(comparison)];
  try {
    mkdirSync(out, { recursive: true });
    writeFileSync(page, html);
  } catch (error) {
    discardFile(page);
    throw new UserError(`cannot write ${page}: ${systemReason(error)}`);
  }
  return page;
}
