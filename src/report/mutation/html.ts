import { documentHtml } from '../document/html.ts';
import type { Block, Cell } from '../document/model.ts';
import { facts, paragraph, table } from '../document/parts.ts';
import { partName, percentage } from '../grading.ts';
import { FILE_HEADINGS, fileRows, kindOf, type Mutant, type MutationResult, scoreLine } from './result.ts';

const SECTIONS = [
  ['error', 'Not tested', 'The plant or wago-sim failed, so nothing is known of these. They count against the score.'],
  ['survived', 'Survivors', 'Every scenario passes with each of these mistakes in the program.'],
  ['uncovered', 'Uncovered', 'No scenario runs this code.'],
] as const;

const mutantRow = (mutant: Mutant): Cell[] => [
  String(mutant.location.start.line),
  { text: kindOf(mutant), note: mutant.reason },
  { text: mutant.removed.join('\n'), face: 'mono' },
  { text: mutant.added.join('\n'), face: 'mono', colour: 'bad' },
];

function mutantSections({ mutants }: MutationResult): Block[] {
  return SECTIONS.flatMap(([status, title, meaning]): Block[] => {
    const own = mutants.filter((mutant) => mutant.status === status);
    const files = [...Map.groupBy(own, ({ file }) => file)].flatMap(([file, inFile]): Block[] => [
      { type: 'heading', level: 3, text: file },
      ...table({ Line: 5, Mistake: 19, 'The program': 38, 'The mutant': 38 }, inFile.map(mutantRow)),
    ]);
    return own.length > 0 ? [{ type: 'heading', level: 2, text: title }, paragraph(meaning), ...files] : [];
  });
}

export function mutationHtml(result: MutationResult): string {
  const { killed, total, errors, only, scenarios, mutants } = result;
  const name = partName(result);
  const kills = Map.groupBy(mutants, ({ killedBy }) => killedBy ?? '');
  const killRows = scenarios.map(({ id, file }) => [{ text: id, note: file }, String(kills.get(id)?.length ?? 0)]);
  const tone = errors > 0 ? 'bad' : killed === total ? 'good' : 'doubt';
  const blocks: Block[] = [
    paragraph('Mutation report'),
    { type: 'heading', level: 1, text: name },
    { type: 'banner', tone, word: percentage(killed, total), text: scoreLine(result) },
    facts([['Mutated', only.length > 0 ? `only ${only.join(', ')}` : 'the whole program']]),
    { type: 'heading', level: 2, text: 'Files' },
    { type: 'table', headings: FILE_HEADINGS, widths: [5, 1, 1, 1, 1, 1], rows: fileRows(result) },
    ...mutantSections(result),
    { type: 'heading', level: 2, text: 'Scenarios' },
    paragraph('A mutant stops at its first failure, so a scenario with no kills may only have come too late.'),
    ...table({ Scenario: 9, Kills: 1 }, killRows),
  ];
  return documentHtml({ title: `${name}: mutation report`, footer: name, blocks });
}
