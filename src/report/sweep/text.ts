import { partName } from '../grading.ts';
import { textTable } from '../table.ts';
import { printable } from '../terminal.ts';
import { headingsOf, legendOf, OUTCOMES, rowsOf, type SweepResult, tallyLine, titleOf, verdictOf } from './result.ts';

/** The table, and why each fault was not survived, told of the first moment with that outcome and invariant. */
export function sweepText(result: SweepResult): string {
  const rows = rowsOf(result).map(({ target, fault, cells }) => [
    printable(target),
    fault,
    ...cells.map((cell) => (cell ? OUTCOMES[cell.outcome].word : '')),
  ]);
  const unsurvived = result.cells.filter(({ outcome }) => outcome !== 'survived');
  const reasons = [
    ...Map.groupBy(unsurvived, (cell) => [cell.target, cell.fault, cell.outcome, cell.invariant].join('\n')),
  ].map(([, [cell]]) => [OUTCOMES[cell!.outcome].word, printable(`${titleOf(cell!)}: ${cell!.reason}`)]);
  const tables = [[headingsOf(result), ...rows], legendOf(result), reasons].filter((each) => each.length > 0);
  const verdict = printable(`Sweep of ${partName(result)}: ${verdictOf(result)}  ${tallyLine(result)}`);
  return `${tables.map(textTable).join('\n')}\n${verdict}\n`;
}
