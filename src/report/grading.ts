import { z } from 'zod';
import { MOST_SHARDS } from '../core/shards.ts';

export const shardSchema = z.object({ index: z.int().min(1), count: z.int().min(1).max(MOST_SHARDS) }).nullable();

/** What the result of `mutate` and that of `sweep` begin with. */
export const gradingShape = {
  formatVersion: z.literal(1),
  name: z.string(),
  /** Equal for shards of the same scenarios, input files, options and version of wago-sim. */
  fingerprint: z.string(),
  shard: shardSchema,
};

/** The report of a part must not be taken for that of the whole. */
export const partName = ({ name, shard }: { name: string; shard: z.output<typeof shardSchema> }): string =>
  shard ? `${name}, shard ${shard.index}/${shard.count}` : name;

/** Rounded down, so that nothing short of all reads as 100 %. */
export const percentage = (part: number, whole: number): string =>
  whole === 0 ? '-' : `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)} %`;
