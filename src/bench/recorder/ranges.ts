/** A trend has at most this many points. When they are used up, neighbours merge, and each covers twice the time. */
export const BUCKETS = 1024;

/**
 * The lowest and highest value of every track in each stretch of a run. A bucket is one row for all tracks, and rows
 * merge a pair at a time, so that with thousands of signals no tick has much to do.
 */
export class Ranges {
  private rows: Float64Array[] = [];
  /** The rows from before the last `halve`; two of them make a bucket, until those have been merged. */
  private narrow: Float64Array[] = [];
  private merged = BUCKETS / 2;
  private width = 0;
  private room = new Float64Array(0);

  /** Returns the place of a new track's low in a row; its high follows. */
  addTrack(): number {
    this.width += 2;
    return this.width - 2;
  }

  /** After the last track. Taken row by row, the memory would set off full collections while the clock runs. */
  reserve(): void {
    this.room = new Float64Array(BUCKETS * this.width);
  }

  store(bucket: number, place: number, low: number, high: number): void {
    this.rows[bucket] ??=
      this.merged < BUCKETS / 2 ? this.mergePair() : this.room.subarray(bucket * this.width, (bucket + 1) * this.width);
    const row = this.rows[bucket];
    row[place] = low;
    row[place + 1] = high;
  }

  read(bucket: number, place: number): [low: number, high: number] {
    const row = this.rows[bucket];
    const [first, second] = row ? [row, row] : [this.narrow[2 * bucket]!, this.narrow[2 * bucket + 1]!];
    return [Math.min(first[place]!, second[place]!), Math.max(first[place + 1]!, second[place + 1]!)];
  }

  /** Once every bucket has been stored. */
  halve(): void {
    this.narrow = this.rows;
    this.rows = [];
    this.merged = 0;
  }

  /** Returns the row that this frees. */
  private mergePair(): Float64Array {
    const [kept, freed] = [this.narrow[2 * this.merged]!, this.narrow[2 * this.merged + 1]!];
    for (let place = 0; place < this.width; place += 2) {
      kept[place] = Math.min(kept[place]!, freed[place]!);
      kept[place + 1] = Math.max(kept[place + 1]!, freed[place + 1]!);
    }
    this.rows[this.merged++] = kept;
    return freed;
  }
}
