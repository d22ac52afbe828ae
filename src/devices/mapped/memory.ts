import type { ProcessImage } from '../../io/channel.ts';
import { FunctionCode, Outcome, type Transaction, tableOf } from '../../io/transaction.ts';
import { applyMasks } from '../register.ts';
import { type Cell, type MemoryPlan, TABLES } from './memory-plan.ts';

// V8 folds a module's own constants into compiled code, but loads an imported one at every use.
const { Ok, BadAddress, BadData } = Outcome;
const { MaskWriteRegister } = FunctionCode;
const UNMAPPED = -1;

/** One table of one unit. A place is 16 times a word's index in the store, plus the bit. */
class AddressTable {
  private readonly first: number;
  private readonly places: Int32Array;

  constructor(
    readonly bits: boolean,
    readonly cells: ReadonlyMap<number, Cell>,
    placeOf: (cell: Cell) => number,
    private readonly elsewhere: number,
  ) {
    const addresses = Uint16Array.from(cells.keys()).sort();
    this.first = addresses[0] ?? 0;
    this.places = new Int32Array((addresses.at(-1) ?? -1) + 1 - this.first).fill(elsewhere);
    for (const [address, cell] of cells) this.places[address - this.first] = placeOf(cell);
  }

  placeOf(address: number): number {
    const index = address - this.first;
    if (index >= 0 && index < this.places.length) return this.places[index]!;
    return address > 0xffff ? UNMAPPED : this.elsewhere;
  }
}

/** The memory of a `MemoryPlan`, and a master's way to it. */
export class Memory {
  readonly image: ProcessImage;
  readonly own: Uint16Array;
  private readonly store: Uint16Array;
  private readonly writable: Uint16Array;
  private readonly accepted: readonly (readonly number[] | undefined)[];
  /** By unit, then by function code. */
  private readonly tables: (readonly AddressTable[] | undefined)[] = Array(256).fill(undefined);

  /** With `gapsReadZero`, an address that is not mapped reads as 0. It can never be written. */
  constructor({ words, units }: MemoryPlan, gapsReadZero: boolean) {
    const all = [...words.inputs, ...words.outputs, ...words.own, { initial: 0, writable: 0, accepts: undefined }];
    const starts = { inputs: 0, outputs: words.inputs.length, own: words.inputs.length + words.outputs.length };
    this.store = Uint16Array.from(all, ({ initial }) => initial);
    this.writable = Uint16Array.from(all, ({ writable }) => writable);
    this.accepted = all.map(({ accepts }) => accepts);
    const inputs = this.store.subarray(0, starts.outputs);
    this.image = { inputs, outputs: this.store.subarray(starts.outputs, starts.own), initialInputs: inputs.slice() };
    this.own = this.store.subarray(starts.own);

    const placeOf = ({ area, word, bit = 0 }: Cell) => 16 * (starts[area] + word) + bit;
    const elsewhere = gapsReadZero ? 16 * (all.length - 1) : UNMAPPED;
    for (const [id, cells] of units) {
      const byName = TABLES.map(
        (name) => new AddressTable(name === 'coil' || name === 'discrete', cells[name], placeOf, elsewhere),
      );
      const length = FunctionCode.ReadWriteMultipleRegisters + 1;
      this.tables[id] = Array.from({ length }, (_, functionCode) => byName[TABLES.indexOf(tableOf(functionCode))]!);
    }
  }

  table(unit: number, functionCode: number): AddressTable | undefined {
    return this.tables[unit]?.[functionCode];
  }

  /** Both halves of a read-and-write request are checked before either is done, and the write comes first. */
  access(table: AddressTable, request: Transaction): Outcome {
    if (request.writeCount > 0) {
      const refusal = this.read(table, request) || this.checkWrite(table, request);
      if (refusal) return refusal;
      this.write(table, request);
    }
    return this.read(table, request);
  }

  private read(table: AddressTable, { readAddress, readCount, read }: Transaction): Outcome {
    const { store } = this;
    for (let index = 0; index < readCount; index++) {
      const place = table.placeOf(readAddress + index);
      if (place === UNMAPPED) return BadAddress;
      const word = store[place >> 4]!;
      if (!table.bits) read[index] = word;
      else read[index >> 4] = (index & 15 ? read[index >> 4]! : 0) | (((word >> (place & 15)) & 1) << (index & 15));
    }
    return Ok;
  }

  private checkWrite(table: AddressTable, { writeAddress, writeCount, written }: Transaction): Outcome {
    let outcome: Outcome = Ok;
    for (let index = 0; index < writeCount; index++) {
      const place = table.placeOf(writeAddress + index);
      if (place === UNMAPPED || this.writable[place >> 4] === 0) return BadAddress;
      if (this.accepted[place >> 4]?.includes(written[index]!) === false) outcome = BadData;
    }
    return outcome;
  }

  private write(table: AddressTable, { functionCode, writeAddress, writeCount, written }: Transaction): void {
    const { store } = this;
    for (let index = 0; index < writeCount; index++) {
      const place = table.placeOf(writeAddress + index);
      const at = place >> 4;
      const mask = table.bits ? 1 << (place & 15) : this.writable[at]!;
      const whole = functionCode === MaskWriteRegister ? applyMasks(store[at]!, written) : written[index]!;
      const value = table.bits ? -((written[index >> 4]! >> (index & 15)) & 1) : whole;
      store[at] = (store[at]! & ~mask) | (value & mask);
    }
  }
}
