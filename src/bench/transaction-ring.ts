import type { Microseconds } from '../core/clock.ts';
import { type Outcome, Transaction, type Via, wordsCarried } from '../io/transaction.ts';

const HEADER = 8;
const DATA = 128;
const SLOT_SIZE = HEADER + 2 * DATA;
const ORIGINS = ['builtin', 'network', 'bench'] as const;
const carried = wordsCarried;

export interface PastTransaction {
  readonly transaction: Transaction;
  readonly outcome: Outcome;
  readonly time: Microseconds;
}

/** The latest transactions, in flat arrays: one is added for every request of a month-long run. */
export class TransactionRing {
  private readonly times: Float64Array;
  private readonly slots: Uint16Array;
  private readonly vias: (Via | undefined)[];
  private readonly mask: number = 0;
  private next = 0;

  /** `size` is a power of two. */
  constructor(size: number) {
    this.times = new Float64Array(size).fill(-1);
    this.slots = new Uint16Array(size * SLOT_SIZE);
    this.vias = new Array<Via | undefined>(size).fill(undefined);
    this.mask = size - 1;
  }

  /** Returns the slot that it takes. */
  add(transaction: Transaction, outcome: Outcome, time: Microseconds): number {
    const { slots, next: index } = this;
    const { origin, functionCode, readCount, writeCount } = transaction;
    const at = index * SLOT_SIZE;
    this.times[index] = time;
    this.vias[index] = transaction.via;
    this.next = (index + 1) & this.mask;
    slots[at] = outcome | (origin === 'builtin' ? 0 : origin === 'network' ? 0x100 : 0x200);
    slots[at + 1] = functionCode | (transaction.unit << 8);
    slots[at + 2] = transaction.id;
    slots[at + 3] = transaction.readAddress;
    slots[at + 4] = readCount;
    slots[at + 5] = transaction.writeAddress;
    slots[at + 6] = writeCount;
    if (readCount > 0) this.copy(transaction.read, carried(functionCode, readCount), at + HEADER);
    if (writeCount > 0) this.copy(transaction.written, carried(functionCode, writeCount), at + HEADER + DATA);
    return index;
  }

  /** The slots in use, oldest first. */
  get used(): number[] {
    const { times, next, mask } = this;
    return Array.from(times, (_, age) => (next + age) & mask).filter((index) => times[index]! >= 0);
  }

  at(index: number): PastTransaction {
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
    transaction.read.set(slot.subarray(HEADER, HEADER + transaction.read.length));
    transaction.written.set(slot.subarray(HEADER + DATA, HEADER + DATA + transaction.written.length));
    return { transaction, outcome: (ending & 0xff) as Outcome, time: this.times[index]! };
  }

  /** Empties the ring, oldest first. */
  drain(): PastTransaction[] {
    const past = this.used.map((index) => this.at(index));
    this.times.fill(-1);
    return past;
  }

  private copy(words: Uint16Array, count: number, at: number): void {
    for (let index = 0; index < count; index++) this.slots[at + index] = words[index]!;
  }
}
