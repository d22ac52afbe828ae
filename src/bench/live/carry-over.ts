import type { Fault } from '../../core/commands.ts';
import { RunError, UserError } from '../../core/errors.ts';
import { InputPoint } from '../points/input-point.ts';
import type { BenchChannel } from './channels.ts';
import type { Origins } from './node-document.ts';
import type { Panel } from './panel.ts';

interface Setting {
  readonly type: 'set' | 'force';
  /** In counts, since another alias with another scale may come to lie on the channel. */
  readonly counts: number;
}

/** Names a channel by the module that it is on, and not by its number among modules, which an edit may change. */
function placeOf({ node, channel }: BenchChannel, slot: number | null | undefined): string {
  const own = 'points' in node.definition ? channel.name : `${slot} ${channel.code.replace(/^\w+/, '')}`;
  return `${node.name} ${channel.type} ${own}`;
}

/** For what must not keep one bench from replacing another. */
export function ifPossible(carryOut: () => void): void {
  try {
    carryOut();
  } catch (error) {
    if (!(error instanceof UserError || error instanceof RunError)) throw error;
  }
}

/** What a hand has left on one bench, for the bench that replaces it: the field does not restart with a coupler. */
export class CarryOver {
  private readonly channels = new Map<string, Setting[]>();
  private readonly faults: readonly Fault[];
  private readonly named = new Map<string, number>();

  constructor({ bench, channels }: Panel, keepsOverlays: boolean) {
    this.faults = keepsOverlays ? bench.faults.active.flatMap(({ fault }) => (fault.for ? [] : fault)) : [];
    for (const each of channels.all) {
      const { point, scaling } = each;
      if (!point) continue;
      const isInput = point instanceof InputPoint;
      const values = {
        set: isInput && point.signal.driver === undefined ? point.signal.value : undefined,
        force: !keepsOverlays ? undefined : isInput ? point.forcedTo : point.forced ? point.signal.value : undefined,
      };
      const settings = (['set', 'force'] as const).flatMap((type) => {
        const value = values[type];
        return value === undefined ? [] : { type, counts: scaling ? (value - scaling.offset) / scaling.scale : value };
      });
      this.channels.set(placeOf(each, each.channel.slot), settings);
    }
    for (const signal of bench.signals.declared.values()) {
      const point = bench.wiring.pointOf(signal);
      const ofNoChannel = signal.role === 'variable' || (point instanceof InputPoint && !channels.of(point));
      if (ofNoChannel && signal.driver === undefined) this.named.set(signal.name, signal.value);
    }
  }

  /** `moves` has the nodes whose modules have moved. */
  applyTo({ bench, channels }: Panel, moves: ReadonlyMap<string, Origins>): void {
    const give = (type: Setting['type'], signal: string, value: number) =>
      ifPossible(() => {
        if (type === 'set' && bench.signals.get(signal).driver !== undefined) return;
        bench.prepare({ type, signal, value }, undefined)();
      });
    for (const each of channels.all) {
      const { key, node, channel, scaling } = each;
      const origins = moves.get(node.name);
      for (const { type, counts } of this.channels.get(placeOf(each, origins ? origins[channel.slot] : channel.slot)) ??
        []) {
        give(type, key, scaling ? counts * scaling.scale + scaling.offset : counts);
      }
    }
    for (const [name, value] of this.named) give('set', name, value);
    // A fault names its signal or slot by a number that a move may have given to another.
    for (const fault of moves.size > 0 ? [] : this.faults) {
      ifPossible(() => bench.prepare({ type: 'fault', fault }, undefined)());
    }
    bench.wiring.publish();
  }
}
