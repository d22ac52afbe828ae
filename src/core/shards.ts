export const MOST_SHARDS = 1000;
