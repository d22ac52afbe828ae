import { existsSync, readdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { UserError } from '../core/errors.ts';
import { isFolder } from '../files/folders.ts';
import { formatShard, type Shard } from './shard.ts';

/** What every kind of campaign says of itself in the file at the top of its folder. */
export interface ShardSummary {
  readonly fingerprint: string;
  readonly shard: Shard | null;
}

export interface Part<Summary> {
  readonly folder: string;
  readonly summary: Summary;
}

/** A campaign that was not split is its own only shard. */
const shardOf = ({ summary }: Part<ShardSummary>) => summary.shard ?? { index: 1, count: 1 };
const kinOf = (part: Part<ShardSummary>): string => `${part.summary.fingerprint} ${shardOf(part).count}`;
const holds = (outer: string, inner: string): boolean => (resolve(inner) + sep).startsWith(resolve(outer) + sep);

/** The folders that hold `file`: each path, or else those just below it, as a download of CI artifacts leaves them. */
export function foldersWith(file: string, path: string, out: string | undefined): string[] {
  const isShard = (folder: string) => existsSync(join(folder, file));
  if (isShard(path)) return [path];
  const below = isFolder(path) ? readdirSync(path).sort() : [];
  return below
    .map((name) => join(path, name))
    .filter((folder) => isShard(folder) && (out === undefined || resolve(folder) !== resolve(out)));
}

/** Gathers the shards of one campaign, and all that is wrong with them. */
export class ShardSet<Summary extends ShardSummary> {
  readonly errors: string[] = [];
  /** One for each shard that is there and belongs. */
  readonly parts = new Map<number, Part<Summary>>();

  constructor(paths: readonly string[], out: string, file: string, read: (file: string) => Summary) {
    const found = paths.flatMap((path) => {
      const folders = foldersWith(file, path, out);
      const overlapping = folders.find((folder) => holds(out, folder) || holds(folder, out));
      if (overlapping)
        throw new UserError(`merging into ${out} would write over the shard ${overlapping}; choose another --out`);
      return (folders.length > 0 ? folders : [path]).flatMap((folder) => {
        const summary = this.attempt(() => read(join(folder, file)));
        return summary ? [{ folder, summary }] : [];
      });
    });
    const kin = (part: Part<Summary>) => found.filter((other) => kinOf(other) === kinOf(part)).length;
    const [model] = found.toSorted((a, b) => kin(b) - kin(a));
    if (!model) return;
    for (const part of found) this.admit(part, model);

    const { count } = shardOf(model);
    for (let index = 1; index <= count; index++) {
      if (!this.parts.has(index)) this.errors.push(`shard ${formatShard({ index, count })} is missing`);
    }
  }

  attempt<Content>(read: () => Content): Content | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.errors.push(error.message);
      return undefined;
    }
  }

  private admit(part: Part<Summary>, model: Part<Summary>): void {
    const { folder, summary } = part;
    const shard = shardOf(part);
    const twin = this.parts.get(shard.index);
    if (summary.fingerprint !== model.summary.fingerprint) {
      const differences = 'its scenarios, input files, options or version of wago-sim differ';
      this.errors.push(`${folder} is not of the same suite as ${model.folder}: ${differences}`);
    } else if (shard.count !== shardOf(model).count || shard.index > shard.count) {
      this.errors.push(`${folder} is shard ${formatShard(shard)}, but the suite was split in ${shardOf(model).count}`);
    } else if (twin) this.errors.push(`shard ${formatShard(shard)} is given twice: ${twin.folder} and ${folder}`);
    else this.parts.set(shard.index, part);
  }
}
