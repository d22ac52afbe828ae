import { z } from 'zod';
import { formatMs } from '../describe.ts';
import { gradingShape } from '../grading.ts';

const SWEPT_FAULTS = ['stuck on', 'stuck off', 'frozen', 'open wire', 'full scale', 'cable', 'kbus'] as const;

const cellSchema = z.object({
  id: z.int(),
  /** An input, or the link to a node. */
  target: z.string(),
  fault: z.enum(SWEPT_FAULTS),
  atMs: z.number(),
  outcome: z.enum(['survived', 'failed', 'partial', 'undecided', 'error']),
  /** Why it did not survive. */
  reason: z.string().optional(),
  /** For a failure: the invariant that broke first, unless the PLC faulted, and when. */
  invariant: z.string().optional(),
  failedAtMs: z.number().optional(),
  /** The scenario that was written to reproduce it. */
  scenario: z.string().optional(),
});

export const sweepSchema = z.object({
  ...gradingShape,
  survived: z.int(),
  failed: z.int(),
  partial: z.int(),
  undecided: z.int(),
  errors: z.int(),
  invariants: z.array(z.string()),
  momentsMs: z.array(z.number()),
  cells: z.array(cellSchema),
});

/** The content of `sweep.json`. */
export type SweepResult = z.output<typeof sweepSchema>;
export type SweepCell = z.output<typeof cellSchema>;
export type SweepOutcome = SweepCell['outcome'];

export function tallied(sweep: Omit<SweepResult, 'formatVersion' | 'errors' | SweepOutcome>): SweepResult {
  const { name, fingerprint, shard, invariants, momentsMs, cells } = sweep;
  const count = (outcome: SweepOutcome) => cells.filter((cell) => cell.outcome === outcome).length;
  const judged = { survived: count('survived'), failed: count('failed') };
  const unjudged = { partial: count('partial'), undecided: count('undecided'), errors: count('error') };
  return { formatVersion: 1, name, fingerprint, shard, ...judged, ...unjudged, invariants, momentsMs, cells };
}

export const OUTCOMES: Readonly<Record<SweepOutcome, { word: string; meaning: string }>> = {
  survived: { word: 'ok', meaning: 'every invariant was put to the test after the fault, and held' },
  failed: { word: 'FAIL', meaning: 'an invariant broke, or the PLC faulted' },
  partial: { word: 'partly', meaning: 'no invariant broke, but the test was not complete' },
  undecided: { word: '?', meaning: 'no invariant could be judged after the fault' },
  error: { word: 'ERROR', meaning: 'the plant or wago-sim failed' },
};

/** Only a sweep that survived every fault is a PASS. */
export function verdictOf({ cells, survived, failed }: SweepResult): 'PASS' | 'FAIL' | 'ERROR' {
  if (failed > 0) return 'FAIL';
  return survived === cells.length ? 'PASS' : 'ERROR';
}

export function tallyLine({ cells, survived, failed, partial, undecided, errors }: SweepResult): string {
  const others = Object.entries({ failed, 'partly judged': partial, undecided, 'not tested': errors });
  const listed = others.filter(([, count]) => count > 0).map(([word, count]) => `, ${count} ${word}`);
  return `${survived} of ${cells.length} faults survived${listed.join('')}`;
}

export const headingsOf = ({ momentsMs }: SweepResult): string[] => ['Target', 'Fault', ...momentsMs.map(formatMs)];

/** A row for each fault of each target. A shard lacks some cells. */
export const rowsOf = ({ cells, momentsMs }: SweepResult) =>
  [...Map.groupBy(cells, ({ target, fault }) => `${target}\n${fault}`).values()].map((own) => ({
    target: own[0]!.target,
    fault: own[0]!.fault,
    cells: momentsMs.map((moment) => own.find(({ atMs }) => atMs === moment)),
  }));

export const titleOf = ({ target, fault, atMs }: Pick<SweepCell, 'target' | 'fault' | 'atMs'>): string =>
  `${target} ${fault} at ${formatMs(atMs)}`;

export const legendOf = ({ cells }: SweepResult): [word: string, meaning: string][] =>
  Object.entries(OUTCOMES)
    .filter(([outcome]) => cells.some((cell) => cell.outcome === outcome))
    .map(([, { word, meaning }]) => [word, meaning]);
