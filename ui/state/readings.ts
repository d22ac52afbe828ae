import type { Reading, Readings } from '../../src/web/api.ts';
import { Cell } from './cell.ts';

export const FORCED = 1;
export const FAULTED = 2;

/** A cell for each signal. It holds nothing while the value is not known to be current. */
export class ReadingCells {
  private readonly cells = new Map<string, Cell<Reading | undefined>>();

  of(key: string): Cell<Reading | undefined> {
    let cell = this.cells.get(key);
    if (!cell) {
      cell = new Cell<Reading | undefined>(undefined);
      this.cells.set(key, cell);
    }
    return cell;
  }

  update(readings: Readings): void {
    for (const key in readings) this.of(key).set(readings[key]);
  }

  replace(readings: Readings): void {
    for (const [key, cell] of this.cells) if (!Object.hasOwn(readings, key)) cell.set(undefined);
    this.update(readings);
  }
}
