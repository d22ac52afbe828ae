import { MILLISECOND } from '../../core/clock.ts';
import { Outcome } from '../../io/transaction.ts';
import type { Bench } from '../bench.ts';
import { tap } from './registers.ts';

/** No watchdog has a shorter time, so a request that comes sooner after the PLC's own has kept nothing alive. */
const HARMLESS_GAP = 100 * MILLISECOND;

/**
 * The nodes stay on the network while the built-in PLC is tested. Another master may watch, but the run cannot pass
 * once that master may have stood in for the PLC.
 */
export function watchOtherMasters({ rack, interventions, clock }: Bench): void {
  for (const { name, door } of rack.nodes) {
    let plcHeardAt = 0;
    let noted = false;
    tap(door, ({ origin, writeCount }, outcome) => {
      if (origin === 'builtin' && outcome === Outcome.Ok) plcHeardAt = clock.now;
      if (noted || origin !== 'network') return;
      if (writeCount === 0 && outcome === Outcome.Ok && clock.now - plcHeardAt < HARMLESS_GAP) return;
      noted = true;
      const deed = writeCount > 0 ? 'wrote to' : outcome === Outcome.Ok ? 'kept up the polling of' : 'was refused by';
      const detail = `a master on the network ${deed} ${name}`;
      interventions.list({ action: 'other master', target: name, detail });
      interventions.spoil(`${detail} while the built-in PLC was being tested`);
    });
  }
}
