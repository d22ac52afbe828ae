import { formatDuration, type Microseconds } from '../../core/clock.ts';
import type { Rig } from '../rig.ts';
import type { Evidence } from './evidence.ts';
import type { Check } from './ledger.ts';

/** A write shows at the next tick, and a momentary pulse at the one after at most. */
const TICKS_TO_SHOW = 2;

/**
 * A real PLC that has just died looks like one between two polls. So a pass on its outputs stands only if it is heard
 * again before `link_timeout` is up, or if the scenario's own fault keeps it from that.
 */
export class Hindsight {
  private readonly followed = new Map<Evidence, Check[]>();

  constructor(private readonly rig: Rig) {}

  follow(check: Check, evidence: Evidence): void {
    if (evidence.provisional) this.followed.getOrInsert(evidence, []).push(check);
  }

  /** True while some pass still waits for the PLC. `overtime` is the wall time since the run's last tick. */
  review(overtime: Microseconds = 0): boolean {
    let waiting = false;
    for (const [evidence, checks] of this.followed) {
      if (evidence.reliedAt < 0) continue;
      const unheard = this.unheardOutput(evidence);
      if (unheard && unheard.witness.silence + overtime <= this.rig.linkTimeout) {
        waiting = true;
        continue;
      }
      evidence.reliedAt = -1;
      if (!unheard) continue;
      const reason = evidence.sound ? this.neverReturned(unheard.name) : evidence.doubt;
      for (const check of checks) check.castDoubt(reason);
    }
    return waiting;
  }

  private neverReturned(output: string): string {
    const time = formatDuration(this.rig.linkTimeout);
    return `the PLC was silent when this passed, and stayed so for ${time}, so "${output}" proves nothing; "link: any" checks it regardless`;
  }

  private unheardOutput({ outputs, reliedAt }: Evidence) {
    const { rig } = this;
    const fresh = rig.clock.now - reliedAt + TICKS_TO_SHOW * rig.clock.tick;
    return outputs.find(
      ({ witness }) => witness.silence > fresh && !rig.wasCutOff(witness, reliedAt - rig.linkTimeout),
    );
  }
}
