import { z } from 'zod';
import { MUTATORS } from '../../st/mutation/edits.ts';
import { gradingShape, percentage } from '../grading.ts';

const place = z.object({ line: z.int(), column: z.int() });

const mutantSchema = z.object({
  /** The same in every round on the same sources with the same `--only`. */
  id: z.int(),
  file: z.string(),
  unit: z.string(),
  mutator: z.enum(MUTATORS),
  replacement: z.string(),
  /** In the user's own file; the end is just past the text that is replaced. */
  location: z.object({ start: place, end: place }),
  /** The lines of ST before and after. */
  removed: z.array(z.string()),
  added: z.array(z.string()),
  /** `error`: wago-sim or the plant failed, so nothing is known. */
  status: z.enum(['killed', 'survived', 'uncovered', 'error']),
  killedBy: z.string().optional(),
  reason: z.string().optional(),
});

export const mutationSchema = z
  .object({
    ...gradingShape,
    killed: z.int(),
    survived: z.int(),
    uncovered: z.int(),
    errors: z.int(),
    total: z.int(),
    /** The killed, as a percentage of all. */
    score: z.number(),
    only: z.array(z.string()),
    scenarios: z.array(z.object({ id: z.string(), file: z.string() })),
    mutants: z.array(mutantSchema),
    sources: z.array(z.object({ file: z.string(), text: z.string() })),
  })
  .refine(({ mutants, sources }) => mutants.every((mutant) => sources.some(({ file }) => file === mutant.file)), {
    path: ['sources'],
    error: 'a list with the file of each mutant',
  });

/** The content of `mutation.json`. */
export type MutationResult = z.output<typeof mutationSchema>;
export type Mutant = z.output<typeof mutantSchema>;

function countsOf(mutants: readonly Mutant[]) {
  const count = (status: Mutant['status']) => mutants.filter((mutant) => mutant.status === status).length;
  const [killed, total] = [count('killed'), mutants.length];
  const score = total === 0 ? 0 : (100 * killed) / total;
  return { killed, survived: count('survived'), uncovered: count('uncovered'), errors: count('error'), total, score };
}

export function tallied(round: Omit<MutationResult, 'formatVersion' | keyof ReturnType<typeof countsOf>>) {
  const { name, fingerprint, shard, only, scenarios, mutants, sources } = round;
  const counts = countsOf(mutants);
  return { formatVersion: 1 as const, name, fingerprint, shard, ...counts, only, scenarios, mutants, sources };
}

export function scoreLine({ killed, survived, uncovered, errors, total }: MutationResult): string {
  const unknown = errors > 0 ? `, ${errors} could not be tested` : '';
  return `${killed} of ${total} mutants killed, ${survived} survived, ${uncovered} uncovered${unknown}`;
}

export const FILE_HEADINGS = ['File', 'Mutants', 'Killed', 'Survived', 'Uncovered', 'Score'];

export const fileRows = ({ mutants }: MutationResult): string[][] =>
  [...Map.groupBy(mutants, ({ file }) => file)].map(([file, own]) => {
    const { total, killed, survived, uncovered } = countsOf(own);
    return [file, ...[total, killed, survived, uncovered].map(String), percentage(killed, total)];
  });

/** The lines of a diff. */
export const diffOf = ({ removed, added }: Mutant): string[] => [
  ...removed.map((line) => `- ${line}`),
  ...added.map((line) => `+ ${line}`),
];

export const kindOf = ({ mutator, unit }: Mutant): string => (unit ? `${mutator} in ${unit}` : mutator);
