import type { Table } from '../../io/transaction.ts';

/** `own` holds what is no process data: a device's identity and settings. */
export type Area = 'inputs' | 'outputs' | 'own';

/** What lies at one address. */
export interface Cell {
  readonly area: Area;
  readonly word: number;
  /** For a coil or a discrete input, its bit of that word. */
  readonly bit?: number;
  /** For traces. */
  readonly name: string;
}

export const TABLES = ['coil', 'discrete', 'input', 'holding'] as const satisfies readonly Table[];
export type UnitCells = Record<Table, Map<number, Cell>>;

/** A word of a device's memory. */
export interface Word {
  initial: number;
  /** The bits that a master can write. */
  writable: number;
  /** The only values that it takes, if not all. */
  accepts?: readonly number[] | undefined;
}

/** The memory of a device whose addresses are a list, and not a rule: its words, and what each unit shows of them. */
export class MemoryPlan {
  readonly words: Record<Area, Word[]> = { inputs: [], outputs: [], own: [] };
  readonly units = new Map<number, UnitCells>();

  /** Returns the first of `count` new words. */
  allocate(area: Area, count: number, word: Partial<Word> = {}): number {
    const words = this.words[area];
    const writable = area === 'outputs' ? 0xffff : 0;
    for (let index = 0; index < count; index++) words.push({ initial: 0, writable, ...word });
    return words.length - count;
  }

  unit(id: number): UnitCells {
    const cells = this.units.get(id) ?? { coil: new Map(), discrete: new Map(), input: new Map(), holding: new Map() };
    this.units.set(id, cells);
    return cells;
  }
}
