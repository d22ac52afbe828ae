import { documentHtml } from '../document/html.ts';
import type { Block, Cell } from '../document/model.ts';
import { facts, paragraph, table, toneOf } from '../document/parts.ts';
import { partName } from '../grading.ts';
import {
  headingsOf,
  legendOf,
  OUTCOMES,
  rowsOf,
  type SweepCell,
  type SweepResult,
  tallyLine,
  titleOf,
  verdictOf,
} from './result.ts';

const COLOURS = { survived: 'good', failed: 'bad', partial: 'doubt', undecided: 'doubt', error: 'doubt' } as const;

const outcomeCell = ({ outcome }: SweepCell, note?: string): Cell => ({
  text: OUTCOMES[outcome].word,
  note,
  face: 'bold',
  colour: COLOURS[outcome],
});

export function sweepHtml(result: SweepResult): string {
  const name = partName(result);
  const verdict = verdictOf(result);
  const rows = rowsOf(result).map(({ target, fault, cells }, index, all): Cell[] => [
    { text: target === all[index - 1]?.target ? '' : target, face: 'bold' },
    fault,
    ...cells.map((cell) => (cell ? outcomeCell(cell, cell.invariant) : '')),
  ]);
  const findings = result.cells
    .filter(({ outcome }) => outcome !== 'survived')
    .map((cell) => [outcomeCell(cell), titleOf(cell), { text: cell.reason ?? '', note: cell.scenario }]);
  const blocks: Block[] = [
    paragraph('Fault sweep'),
    { type: 'heading', level: 1, text: name },
    { type: 'banner', tone: toneOf(verdict), word: verdict, text: tallyLine(result) },
    facts([['Invariants', result.invariants.join('\n')], ...legendOf(result)]),
    { type: 'heading', level: 2, text: 'Single faults' },
    paragraph('Each fault begins at the time above its column, and stays until the run ends.'),
    { type: 'table', headings: headingsOf(result), widths: [5, 3, ...result.momentsMs.map(() => 5)], rows },
    ...(findings.length > 0 ? [{ type: 'heading', level: 2, text: 'Not survived' } as const] : []),
    ...table({ Outcome: 10, Fault: 32, Why: 58 }, findings),
  ];
  return documentHtml({ title: `${name}: fault sweep, ${verdict}`, footer: name, blocks });
}
