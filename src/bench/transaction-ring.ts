import type { Microseconds } from '../core/clock.ts';
import { type Outcome, Transaction, type Via, wordsCarried } from '../io/transaction.ts';

const SLOTS = 16;
const HEADER = 8;
const DATA = 128;
const SLOT_SIZE = HEADER + 2 * DATA;
const ORIGINS = ['builtin', 'network', 'bench'] as const;
const carried = wordsCarried;

/** The last few transactions, in flat arrays: one is added for every request of a month-long run. */
export class TransactionRing {
  private readonly times = new Float64Array(SLOTS).fill(-1);
  private readonly slots = new Uint16Array(SLOTS * SLOT_SIZE);
  private readonly vias = new Array<Via | undefined>(SLOTS).fill(undefined);
  private next = 0;

  add(transaction: Transaction, outcome: Outcome, time: Microseconds): void {
    const { slots } = this;
    const { origin, functionCode, readCount, writeCount } = transaction;
    const at = this.next * SLOT_SIZE;
    this.times[this.next] = time;
    this.vias[this.next] = transaction.via;
    this.next = (this.next + 1) & (SLOTS - 1);
    slots[at] = outcome | (origin === 'builtin' ? 0 : origin === 'network' ? 0x100 : 0x200);
    slots[at + 1] = functionCode | (transaction.unit << 8);
    slots[at + 2] = transaction.id;
    slots[at + 3] = transaction.readAddress;
    slots[at + 4] = readCount;
    slots[at + 5] = transaction.writeAddress;
    slots[at + 6] = writeCount;
    if (readCount > 0) this.copy(transaction.read, carried(functionCode, readCount), at + HEADER);
    if (writeCount > 0) this.copy(transaction.written, carried(functionCode, writeCount), at + HEADER + DATA);
  }

  /** Empties the ring, oldest first. */
  *drain(): Iterable<{ transaction: Transaction; outcome: Outcome; time: Microseconds }> {
    for (let age = 0; age < SLOTS; age++) {
      const index = (this.next + age) % SLOTS;
      const time = this.times[index]!;
      if (time < 0) continue;
      this.times[index] = -1;
      const slot = this.slots.subarray(index * SLOT_SIZE);
      const [ending = 0, request = 0, id, readAddress, readCount, writeAddress, writeCount] = slot;
      const header = {
        id,
        via: this.vias[index],
        unit: request >> 8,
        functionCode: request & 0xff,
        readAddress,
        readCount,
        writeAddress,
        writeCount,
      };
      const transaction = new Transaction(ORIGINS[ending >> 8]!, header);
      transaction.read.set(slot.subarray(HEADER).subarray(0, transaction.read.length));
      transaction.written.set(slot.subarray(HEADER + DATA).subarray(0, transaction.written.length));
      yield { transaction, outcome: (ending & 0xff) as Outcome, time };
    }
  }

  private copy(words: Uint16Array, count: number, at: number): void {
    for (let index = 0; index < count; index++) this.slots[at + index] = words[index]!;
  }
}
