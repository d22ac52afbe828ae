import { formatPosition } from '../../core/errors.ts';
import { partName, percentage } from '../grading.ts';
import { textTable } from '../table.ts';
import { printable } from '../terminal.ts';
import { diffOf, FILE_HEADINGS, fileRows, kindOf, type Mutant, type MutationResult, scoreLine } from './result.ts';

function mutantText(mutant: Mutant): string {
  const { status, file, location, reason } = mutant;
  const heading = `${status.toUpperCase()}  ${formatPosition({ file, ...location.start })}  ${kindOf(mutant)}`;
  const details = [...diffOf(mutant), ...(reason ? [reason] : [])].map((line) => `  ${line}`);
  return `${[heading, ...details].map(printable).join('\n')}\n\n`;
}

/** Each mutant that was not killed as a diff, then the score of each file and of all. */
export function mutationText(result: MutationResult): string {
  const { mutants, killed, total } = result;
  const left = mutants.filter(({ status }) => status !== 'killed').map(mutantText);
  const table = textTable([FILE_HEADINGS, ...fileRows(result).map((row) => row.map(printable))]);
  const score = `Mutation score of ${partName(result)}: ${percentage(killed, total)} (${scoreLine(result)})`;
  return `${left.join('')}${table}\n${printable(score)}\n`;
}
