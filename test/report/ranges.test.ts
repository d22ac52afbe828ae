import { expect, test } from 'vitest';
import { BUCKETS, Ranges } from '../../src/bench/recorder/ranges.ts';

test('a bucket holds the range of all that it stands for, whether or not its rows have merged yet', () => {
  const ranges = new Ranges();
  const [rising, falling] = [ranges.addTrack(), ranges.addTrack()];
  ranges.reserve();
  let [bucket, width] = [0, 1];
  for (let time = 0; time < 5 * BUCKETS; time += width, bucket++) {
    if (bucket === BUCKETS) {
      ranges.halve();
      [bucket, width] = [BUCKETS / 2, 2 * width];
    }
    ranges.store(bucket, rising, time, time + width);
    ranges.store(bucket, falling, -time - width, -time);
  }
  const buckets = Array.from({ length: bucket }, (_, index) => index);
  expect(buckets.map((index) => ranges.read(index, rising))).toEqual(buckets.map((n) => [8 * n, 8 * n + 8]));
  expect(buckets.map((index) => ranges.read(index, falling)[0])).toEqual(buckets.map((n) => -8 * n - 8));
});
