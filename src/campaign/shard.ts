export { MOST_SHARDS } from '../core/shards.ts';

/** One of several parts of a suite. `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const formatShard = ({ index, count }: Shard): string => `${index}/${count}`;

/** Shards that start in the same second must not share a folder. */
export const shardFolderName = ({ index, count }: Shard): string => `shard-${index}-of-${count}`;

/** The places of the weights, the heaviest first, and equal ones in their order. */
export const heaviestFirst = (weights: readonly number[]): number[] =>
  [...weights.keys()].sort((a, b) => weights[b]! - weights[a]!);

/** Deals the items out like cards, the heaviest first, and gives one shard's hand in the original order. */
export function itemsOfShard<Item>(items: readonly Item[], weigh: (item: Item) => number, shard: Shard): Item[] {
  const hand = new Set(heaviestFirst(items.map(weigh)).filter((_, turn) => turn % shard.count === shard.index - 1));
  return items.filter((_, place) => hand.has(place));
}
