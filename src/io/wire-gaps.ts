import type { Clock, Microseconds } from '../core/clock.ts';
import { type Channel, isInput } from './channel.ts';
import type { Device } from './device.ts';
import { type Transaction, tableOf } from './transaction.ts';

const NEVER = Number.POSITIVE_INFINITY;

/**
 * The outputs that wire faults have cut off from a master which still reaches the rest of the node, and since when.
 * Their values may not be what it commands.
 */
export class Gaps {
  any = false;
  private readonly units = new Map<number, Microseconds>();
  /** Each lost address, by unit and table, with the outputs that it stands for. */
  private readonly writes = new Map<string, { since: Microseconds; outputs: readonly Channel[] }>();
  private readonly outputs = new Map<Channel, Microseconds>();
  private places: Map<string, Channel[]> | undefined;

  constructor(
    private readonly device: Device,
    private readonly clock: Clock,
  ) {}

  /** Infinity for an output that is not cut off. `channel` may be a copy, narrowed to one bit. */
  since({ wire, code }: Channel): Microseconds {
    let since = this.units.get(this.unitOf(wire.unit)) ?? NEVER;
    for (const [output, time] of this.outputs) if (output.code === code) since = Math.min(since, time);
    return since;
  }

  unitLost(unit: number): void {
    if (!this.units.has(this.unitOf(unit))) this.units.set(this.unitOf(unit), this.clock.now);
    this.any = true;
  }

  unitHeard(unit: number): void {
    if (this.units.delete(this.unitOf(unit))) this.any = this.units.size + this.writes.size > 0;
  }

  writeLost(request: Transaction): void {
    const fresh = this.placesOf(request).filter((place) => !this.writes.has(place));
    for (const place of fresh) {
      // A device may show its outputs at further addresses, so one that is no output's own could be any of the unit's.
      const outputs = this.outputsAt(place) ?? this.outputsAt(String(this.unitOf(request.unit))) ?? [];
      this.writes.set(place, { since: this.clock.now, outputs });
    }
    if (fresh.length > 0) this.update();
  }

  written(request: Transaction): void {
    if (this.writes.size > 0 && this.placesOf(request).filter((place) => this.writes.delete(place)).length > 0) {
      this.update();
    }
  }

  clear(): void {
    this.units.clear();
    this.writes.clear();
    this.update();
  }

  private update(): void {
    this.outputs.clear();
    // The oldest come first.
    for (const { since, outputs } of this.writes.values()) {
      for (const output of outputs) if (!this.outputs.has(output)) this.outputs.set(output, since);
    }
    this.any = this.units.size + this.writes.size > 0;
  }

  private unitOf(unit: number): number {
    return this.device.hasUnit ? unit : 0;
  }

  private place(unit: number, functionCode: number, address: number): string {
    return `${this.unitOf(unit)} ${tableOf(functionCode)} ${address}`;
  }

  private placesOf({ unit, functionCode, writeAddress, writeCount }: Transaction): string[] {
    return Array.from({ length: writeCount }, (_, index) => this.place(unit, functionCode, writeAddress + index));
  }

  /** The outputs at a place, or under a unit's number alone all of its outputs. */
  private outputsAt(place: string): Channel[] | undefined {
    if (!this.places) {
      this.places = new Map();
      for (const channel of this.device.channels.filter(({ type }) => !isInput(type))) {
        const { unit, functionCode, address } = channel.wire;
        for (const key of [this.place(unit, functionCode, address), String(this.unitOf(unit))]) {
          if (!this.places.get(key)?.push(channel)) this.places.set(key, [channel]);
        }
      }
    }
    return this.places.get(place);
  }
}
