import type { WireFault } from '../../core/commands.ts';
import { type Random, seededRandom } from '../../core/random.ts';

export type Damage = 'lost' | 'garbled' | 'truncated';

/** A wire fault that strikes whole frames, as plain data that can go to another thread. */
export interface FrameFault {
  readonly id: number;
  readonly seed: number;
  readonly probability: number;
  readonly inbound: Damage | undefined;
  readonly outbound: Damage | undefined;
}

/** Undefined for a fault that is not about frames, or is about only some of the data in them. */
export function damageOf(fault: WireFault): Pick<FrameFault, 'inbound' | 'outbound'> | undefined {
  if ((fault.unit ?? fault.table ?? fault.access ?? fault.address) !== undefined) return undefined;
  if (fault.type === 'offline') return { inbound: 'lost', outbound: 'lost' };
  if (fault.type === 'corrupt') return { inbound: undefined, outbound: fault.how };
  if (fault.type !== 'no_reply') return undefined;
  return fault.lose === 'request' ? { inbound: 'lost', outbound: undefined } : { inbound: undefined, outbound: 'lost' };
}

/** Draws the fate of each frame. */
export class FrameFaults {
  private laid: readonly { fault: FrameFault; random: Random }[] = [];

  constructor(private readonly onStrike: (id: number) => void) {}

  /** A fault that stays goes on with its own series of random numbers. */
  set(faults: readonly FrameFault[]): void {
    this.laid = faults.map(
      (fault) =>
        this.laid.find((old) => old.fault.id === fault.id) ?? { fault, random: seededRandom(fault.seed, 'frames') },
    );
  }

  strike(way: 'inbound' | 'outbound'): Damage | undefined {
    let damage: Damage | undefined;
    for (const { fault, random } of this.laid) {
      if (!fault[way] || random() >= fault.probability) continue;
      this.onStrike(fault.id);
      if (damage !== 'lost') damage = fault[way];
    }
    return damage;
  }
}
