import type { DeviceLimits } from '../../io/device.ts';
import { addressesBits, Transaction, valueRead, viaOf } from '../../io/transaction.ts';
import type { Cell, Side } from './submodules.ts';

/** One side of a submodule, and where it starts in its frame. */
export interface Area<Owner> {
  readonly owner: Owner;
  readonly side: Side;
  readonly offset: number;
}

/** A run of neighbouring addresses: one request at the door, and the places of its values in a frame. */
export class Transfer<Owner> {
  readonly owners = new Set<Owner>();
  private readonly cells: Cell[] = [];
  private readonly requests: Partial<Record<Transaction['origin'], Transaction>> = {};

  constructor(
    private readonly writes: boolean,
    private readonly first: Cell['channel']['wire'],
    private readonly most: number,
  ) {}

  /** False if it does not come next. */
  add(cell: Cell, owner: Owner): boolean {
    const { first, cells } = this;
    const { unit, functionCode, address } = cell.channel.wire;
    const follows =
      unit === first.unit && functionCode === first.functionCode && address === first.address + cells.length;
    if (!follows || cells.length >= this.most) return false;
    cells.push(cell);
    this.owners.add(owner);
    return true;
  }

  request(origin: Transaction['origin']): Transaction {
    const { unit, functionCode, address } = this.first;
    const count = this.cells.length;
    const extent = this.writes
      ? { writeAddress: address, writeCount: count }
      : { readAddress: address, readCount: count };
    this.requests[origin] ??= new Transaction(origin, {
      unit,
      functionCode,
      ...extent,
      via: viaOf('PROFINET', this.cells),
    });
    return this.requests[origin];
  }

  load(frame: Uint8Array, { written }: Transaction): void {
    written.fill(0);
    this.cells.forEach(({ offset, bit }, index) => {
      if (bit === undefined) written[index] = (frame[offset]! << 8) | frame[offset + 1]!;
      else written[index >> 4]! |= ((frame[offset]! >> bit) & 1) << (index & 15);
    });
  }

  /** The frame starts out as zeros. */
  store(frame: Buffer, request: Transaction): void {
    this.cells.forEach(({ offset, bit }, index) => {
      if (bit === undefined) frame.writeUInt16BE(valueRead(request, index), offset);
      else frame[offset]! |= valueRead(request, index) << bit;
    });
  }
}

/** As few requests as the device's limits allow. */
export function planTransfers<Owner>(
  areas: readonly Area<Owner>[],
  writes: boolean,
  limits: DeviceLimits,
): Transfer<Owner>[] {
  const [bits, words] = writes ? [limits.writeBits, limits.writeWords] : [limits.readBits, limits.readWords];
  const cells = areas.flatMap(({ owner, side, offset }) =>
    side.cells.map((cell) => ({ owner, wire: cell.channel.wire, cell: { ...cell, offset: offset + cell.offset } })),
  );
  cells.sort(({ wire: a }, { wire: b }) => a.unit - b.unit || a.functionCode - b.functionCode || a.address - b.address);
  const transfers: Transfer<Owner>[] = [];
  for (const { owner, wire, cell } of cells) {
    if (transfers.at(-1)?.add(cell, owner)) continue;
    transfers.push(new Transfer(writes, wire, addressesBits(wire.functionCode) ? bits : words));
    transfers.at(-1)!.add(cell, owner);
  }
  return transfers;
}
