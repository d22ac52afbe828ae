import { addressesBits, FunctionCode, Outcome, type Table, Transaction, tableOf } from '../../io/transaction.ts';
import { MappedDevice } from '../mapped/device.ts';
import { TABLES } from '../mapped/memory-plan.ts';
import { applyMasks } from '../register.ts';
import { DEFAULT_UNIT, READ_WITH } from './layout.ts';
import { holdsBits } from './points.ts';
import type { PointSpec } from './schema.ts';

/** So that a master which scans every address of every unit cannot fill the memory. */
const MOST_LEARNED = 100_000;

interface Learned {
  readonly unit: number;
  readonly table: Table;
  readonly address: number;
  value: number;
  written: boolean;
}

/** A register map that also serves every unit and address that it lacks, and remembers which were asked for. */
export class OpenDevice extends MappedDevice {
  /** Rises whenever `learned` would give something new. */
  revision = 0;
  private readonly extra = new Map<number, Learned>();
  /** A request for one mapped address. */
  private readonly single = new Transaction('bench');

  override hasUnit(): boolean {
    return true;
  }

  override execute(request: Transaction): Outcome {
    const outcome = super.execute(request);
    if (outcome !== Outcome.BadAddress && outcome !== Outcome.NoSuchUnit) return outcome;
    const { readAddress, readCount, writeAddress, writeCount, unit, functionCode } = request;
    const cells = this.memory.table(unit, functionCode)?.cells;
    const writesInput = Array.from({ length: writeCount }).some(
      (_, at) => cells?.get(writeAddress + at)?.area === 'inputs',
    );
    if (writesInput || Math.max(readAddress + readCount, writeAddress + writeCount) > 0x1_0000)
      return Outcome.BadAddress;

    const bits = addressesBits(functionCode);
    const { read, written } = request;
    for (let index = 0; index < writeCount; index++) {
      let value = bits ? (written[index >> 4]! >> (index & 15)) & 1 : written[index]!;
      if (functionCode === FunctionCode.MaskWriteRegister)
        value = applyMasks(this.touch(request, writeAddress), written);
      this.touch(request, writeAddress + index, value);
    }
    read.fill(0);
    for (let index = 0; index < readCount; index++) {
      const value = this.touch(request, readAddress + index);
      read[bits ? index >> 4 : index]! |= bits ? value << (index & 15) : value;
    }
    return Outcome.Ok;
  }

  /** A point for each address that no point has: an output if it was ever written, and else an input. */
  learned(): PointSpec[] {
    const inOrder = [...this.extra].sort(([a], [b]) => a - b);
    return inOrder.map(([, { unit, table, address, written }]) => ({
      name: `unit${unit}_${table}_${address}`,
      unit_id: unit,
      type: `${holdsBits(table) ? 'd' : 'a'}${written ? 'o' : 'i'}`,
      table,
      address,
    }));
  }

  lacks({ unit_id = DEFAULT_UNIT, table, address }: PointSpec): boolean {
    return !this.memory.table(unit_id, READ_WITH[table])?.cells.has(address);
  }

  /** Reads one address, or writes it if there is a `value`. */
  private touch({ unit, functionCode }: Transaction, address: number, value?: number): number {
    const mapped = this.memory.table(unit, functionCode);
    if (mapped?.cells.has(address)) {
      const extent = {
        readAddress: address,
        readCount: 1,
        writeAddress: address,
        writeCount: value === undefined ? 0 : 1,
      };
      this.single.written[0] = value ?? 0;
      this.memory.access(mapped, Object.assign(this.single, extent));
      return this.single.read[0]!;
    }
    const table = tableOf(functionCode);
    const key = (4 * unit + TABLES.indexOf(table)) * 0x1_0000 + address;
    let cell = this.extra.get(key);
    if (!cell) {
      if (this.extra.size === MOST_LEARNED) return 0;
      cell = { unit, table, address, value: 0, written: false };
      this.extra.set(key, cell);
      this.revision++;
    }
    if (value === undefined) return cell.value;
    if (!cell.written) this.revision++;
    return Object.assign(cell, { value, written: true }).value;
  }
}
