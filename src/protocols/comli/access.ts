import { isInput } from '../../io/channel.ts';
import type { Device } from '../../io/device.ts';
import { addressesBits, FunctionCode, Transaction, valueRead, viaOf } from '../../io/transaction.ts';
import type { Cell } from './map.ts';

/** A cell, and which bit or word of a transaction it is. */
interface Place {
  readonly cell: Cell;
  readonly index: number;
}

interface Run {
  readonly transaction: Transaction;
  readonly places: Place[];
}

export interface Span {
  readonly address: number;
  readonly bits: number;
  readonly write: boolean;
}

/** An output is read back, and not at the address where it is written. */
function wireOf({ channel, part }: Cell, write: boolean) {
  const { unit, functionCode, address } = channel.wire;
  if (write || isInput(channel.type)) return { unit, functionCode, address: address + part };
  const read = addressesBits(functionCode) ? FunctionCode.ReadCoils : FunctionCode.ReadHoldingRegisters;
  return { unit, functionCode: read, address: (channel.readBackAddress ?? address) + part };
}

/** A span of COMLI addresses as the fewest requests to a device. Data is packed with the first bit in bit 0 of byte 0. */
export class Access {
  readonly cells: readonly Cell[];
  readonly transactions: readonly Transaction[];
  private readonly runs: Run[] = [];

  constructor(
    map: readonly Cell[],
    readonly span: Span,
    private readonly device: Device,
  ) {
    const end = span.address + span.bits;
    this.cells = map.filter(({ address, bits }) => address < end && address + bits > span.address);
    for (const cell of this.cells) this.add(cell);
    for (const { transaction, places } of this.runs) {
      const inOrder = places.toSorted((a, b) => a.index - b.index).map(({ cell }) => cell);
      transaction.via = viaOf('COMLI', inOrder);
    }
    this.transactions = this.runs.map(({ transaction }) => transaction);
  }

  /** Once the transactions have been served. What is not mapped reads as 0. */
  read(): Uint8Array {
    const data = new Uint8Array((this.span.bits + 7) >> 3);
    for (const { transaction, places } of this.runs) {
      for (const { cell, index } of places) {
        const value = valueRead(transaction, index) >> (cell.channel.wire.bit ?? 0);
        this.eachBit(cell, (offset, bit) => {
          data[offset >> 3]! |= ((value >> bit) & 1) << (offset & 7);
        });
      }
    }
    return data;
  }

  /** Before the transactions are served. The bits of a word that the data leaves out keep their values. */
  write(data: Uint8Array): void {
    const { outputs } = this.device.image;
    for (const { transaction, places } of this.runs) {
      const { written } = transaction;
      const packed = addressesBits(transaction.functionCode);
      if (!packed) for (const { cell, index } of places) written[index] = outputs[cell.channel.word + cell.part]!;
      for (const { cell, index } of places) {
        const [word, lowest] = packed ? [index >> 4, index & 15] : [index, cell.channel.wire.bit ?? 0];
        this.eachBit(cell, (offset, bit) => {
          const mask = 1 << (lowest + bit);
          written[word] = (data[offset >> 3]! >> (offset & 7)) & 1 ? written[word]! | mask : written[word]! & ~mask;
        });
      }
    }
  }

  /** Visits the cell's bits within the span: the place of each in the data, and in the cell's value. */
  private eachBit({ address, bits }: Cell, visit: (offset: number, bit: number) => void): void {
    const first = address - this.span.address;
    const end = Math.min(first + bits, this.span.bits);
    for (let offset = Math.max(0, first); offset < end; offset++) visit(offset, first + bits - 1 - offset);
  }

  private add(cell: Cell): void {
    const { write } = this.span;
    const { unit, functionCode, address } = wireOf(cell, write);
    const [startKey, countKey] = write
      ? (['writeAddress', 'writeCount'] as const)
      : (['readAddress', 'readCount'] as const);
    const most = this.device.limits[`${write ? 'write' : 'read'}${addressesBits(functionCode) ? 'Bits' : 'Words'}`];
    // Several cells may be bits of one register, in any order, and that must be written once.
    let run = this.runs.find(({ transaction }) => {
      const index = address - transaction[startKey];
      const alike = transaction.unit === unit && transaction.functionCode === functionCode;
      return alike && index >= 0 && index <= transaction[countKey] && index < most;
    });
    if (!run) {
      run = { transaction: new Transaction('network', { unit, functionCode, [startKey]: address }), places: [] };
      this.runs.push(run);
    }
    const index = address - run.transaction[startKey];
    run.transaction[countKey] = Math.max(run.transaction[countKey], index + 1);
    run.places.push({ cell, index });
  }
}
