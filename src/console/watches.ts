import type { LiveBench } from '../bench/live/index.ts';
import { peekAt, type WirePlace } from '../bench/live/registers.ts';
import { RunError, suggest, UserError } from '../core/errors.ts';
import { formatValue } from '../core/signals.ts';
import { hex } from '../io/hex.ts';

/** Registers that are read whole unless a count is given. */
const BLOCKS = new Map([
  ['statistics', 9],
  ['module diagnosis', 3],
]);

/** Values that are printed whenever they change. They go by name, so they outlast a rebuilt bench. */
export class Watches {
  private readonly watched = new Map<string, { read(): string; last: string }>();

  constructor(
    private readonly live: LiveBench,
    private readonly print: (text: string) => void,
  ) {}

  signal(name: string): void {
    this.add(name, () => {
      const signal = this.live.bench.signals.get(name);
      return formatValue(signal, signal.value);
    });
  }

  registers(written: string, node: string | undefined, place: WirePlace, count: number | undefined): void {
    this.add(node === undefined ? written : `${node}.${written}`, () => {
      const { door } = this.live.bench.rack.node(node, undefined);
      const meaning = door.device.describeAddress(place.address, { ...place, bits: place.bits ?? false, write: false });
      const values = peekAt(door, place, count ?? BLOCKS.get(meaning));
      return `${values.map((value) => (place.bits ? value : hex(value))).join(' ')} (${meaning})`;
    });
  }

  remove(name: string | undefined): void {
    if (name === undefined) this.watched.clear();
    else if (!this.watched.delete(name)) {
      throw new UserError(`"${name}" is not being watched; ${suggest(name, this.watched.keys())}`);
    }
  }

  refresh(): void {
    for (const [name, watch] of this.watched) {
      let now: string;
      try {
        now = watch.read();
      } catch (error) {
        if (!(error instanceof UserError || error instanceof RunError)) throw error;
        now = error.message;
      }
      if (now !== watch.last) this.print(`watch ${name}: ${now}`);
      watch.last = now;
    }
  }

  private add(name: string, read: () => string): void {
    const last = read();
    this.watched.set(name, { read, last });
    this.print(`watch ${name}: ${last}`);
  }
}
