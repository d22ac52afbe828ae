import { z } from 'zod';
import type { CountedStatement, FileCoverage } from '../st/coverage.ts';
import type { Block, Cell } from './document/model.ts';
import { grouped, paragraph, type Section } from './document/parts.ts';
import { percentage } from './grading.ts';

const counted = { line: z.int(), hits: z.number() };
const statementSchema = z.object({ ...counted, branches: z.array(z.object({ ...counted, label: z.string() })) });
const unitSchema = z.object({ name: z.string(), line: z.int(), statements: z.array(statementSchema) });
const share = z.object({ covered: z.int(), total: z.int() });

export const coverageSchema = z.object({
  formatVersion: z.literal(1),
  statements: share,
  branches: share,
  /** The suite's folder. It and each file's path are from where the suite was started. */
  root: z.string(),
  files: z.array(z.object({ file: z.string(), text: z.string(), units: z.array(unitSchema) })),
});

/** The content of `coverage.json`. */
export type CodeCoverage = z.output<typeof coverageSchema>;

/** Of an XML file, only the lines this near to a statement are shown. */
const LINES_AROUND = 2;

const statementsOf = ({ units }: FileCoverage): CountedStatement[] => units.flatMap(({ statements }) => statements);
const isHit = ({ hits }: { hits: number }): boolean => hits > 0;
const shareOf = (items: readonly { hits: number }[]) => ({ covered: items.filter(isHit).length, total: items.length });

export function totalsOf(files: readonly FileCoverage[]): Pick<CodeCoverage, 'statements' | 'branches'> {
  const statements = files.flatMap(statementsOf);
  return { statements: shareOf(statements), branches: shareOf(statements.flatMap(({ branches }) => branches)) };
}

const shareText = ({ covered, total }: CodeCoverage['statements']): string =>
  total === 0 ? 'none' : `${percentage(covered, total)} (${covered} of ${total})`;

export const coverageLine = ({ statements, branches }: CodeCoverage): string =>
  `statements ${shareText(statements)}, branches ${shareText(branches)}`;

/** A line counts as often as the statement on it that ran most. */
function lcovRecord(file: FileCoverage): string[] {
  const statements = statementsOf(file);
  const lines = [...Map.groupBy(statements, ({ line }) => line).values()]
    .map((own) => ({ line: own[0]!.line, hits: Math.max(...own.map(({ hits }) => hits)) }))
    .sort((a, b) => a.line - b.line);
  const units = file.units.map(({ name, line, statements: [first] }) => ({ name, line, hits: first!.hits }));
  const branches = statements.flatMap((statement, block) =>
    statement.branches.map(({ hits }, branch) => ({
      hits,
      text: `BRDA:${statement.line},${block},${branch},${isHit(statement) ? hits : '-'}`,
    })),
  );
  const sums = (key: string, items: readonly { hits: number }[]) => [
    `${key}F:${items.length}`,
    `${key}H:${shareOf(items).covered}`,
  ];
  return [
    ...['TN:', `SF:${file.file}`],
    ...units.map(({ line, name }) => `FN:${line},${name}`),
    ...units.map(({ hits, name }) => `FNDA:${hits},${name}`),
    ...sums('FN', units),
    ...branches.map(({ text }) => text),
    ...sums('BR', branches),
    ...lines.map(({ line, hits }) => `DA:${line},${hits}`),
    ...sums('L', lines),
    'end_of_record\n',
  ];
}

export const lcovText = ({ files }: CodeCoverage): string => files.map((file) => lcovRecord(file).join('\n')).join('');

function annotatedRows(file: FileCoverage): Cell[][] {
  const statements = statementsOf(file);
  const onLine = Map.groupBy(statements, ({ line }) => line);
  const missed = statements.filter(isHit).flatMap(({ branches }) => branches.filter((branch) => !isHit(branch)));
  const missedOnLine = Map.groupBy(missed, ({ line }) => line);
  const isNearCode = (line: number) =>
    Array.from({ length: 2 * LINES_AROUND + 1 }).some((_, step) => onLine.has(line + step - LINES_AROUND));
  const isXml = /^\s*</.test(file.text);

  return file.text
    .trimEnd()
    .split('\n')
    .flatMap((text, index): Cell[][] => {
      const line = index + 1;
      if (isXml && !isNearCode(line)) return [];
      const own = onLine.get(line) ?? [];
      const unrun = own.length - shareOf(own).covered;
      const gaps = [
        ...(missedOnLine.get(line) ?? []).map(({ label }) => `${label} never taken`),
        ...(unrun === 0 ? [] : [unrun === own.length ? 'never run' : `${unrun} of ${own.length} statements never run`]),
      ];
      const colour = unrun > 0 ? 'bad' : gaps.length > 0 ? 'doubt' : own.length > 0 ? 'good' : 'muted';
      // Spaces that do not collapse keep the indentation.
      const code = text.replace(/^\s+/, (indent) => indent.replaceAll('\t', '    ').replace(/./g, '\u00a0'));
      const runs = own.length > 0 ? grouped(Math.max(...own.map(({ hits }) => hits))) : '';
      return [
        [
          { text: String(line), face: 'mono', colour: 'muted' },
          { text: runs, face: 'mono', colour },
          { text: code, face: 'mono', colour: colour === 'good' ? undefined : colour },
          { text: gaps.join(', '), face: 'mono', colour },
        ],
      ];
    });
}

/** Each file's figures, and its source with what ran and what did not. */
export function coverageSection(coverage: CodeCoverage): Section {
  const { files } = coverage;
  const rows = files.map((file) => [file.file, ...Object.values(totalsOf([file])).map(shareText)]);
  const listings = files.flatMap((file): Block[] => [
    { type: 'heading', level: 3, text: file.file },
    {
      type: 'table',
      headings: ['Line', 'Runs', 'Source', 'Gaps'],
      widths: [5, 10, 69, 16],
      listing: true,
      rows: annotatedRows(file),
    },
  ]);
  const blocks: Block[] = [
    paragraph(`Of the program: ${coverageLine(coverage)}. That code ran does not mean that its effect was checked.`),
    { type: 'table', headings: ['File', 'Statements', 'Branches'], widths: [3, 1, 1], rows },
    ...listings,
  ];
  return { title: 'Code coverage', blocks };
}
