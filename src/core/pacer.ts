import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Clock, MILLISECOND, type Microseconds } from './clock.ts';

const LONGEST_CATCH_UP = 100 * MILLISECOND;

const wallTime = (): Microseconds => performance.now() * MILLISECOND;

/** Holds ticks to absolute wall-clock deadlines. Short lateness is caught up; beyond that the clock slips. */
export class Pacer {
  private deadline = wallTime();

  constructor(
    private readonly clock: Clock,
    private readonly onSlip: (lost: Microseconds) => void,
  ) {}

  /** Resolves when the next tick is due. It always yields, so that requests are served between late ticks too. */
  async nextTick(signal?: AbortSignal): Promise<void> {
    const { clock } = this;
    this.deadline += clock.tick;
    const early = this.deadline - wallTime();
    if (early > 0) {
      // Only a long wait is worth cutting short. It rejects for no other reason.
      const options = early > LONGEST_CATCH_UP ? { signal } : undefined;
      await setTimeout(Math.ceil(early / MILLISECOND), undefined, options).catch(() => {});
    }
    // Timers fire before sockets are read: without this turn, a tick after a stall would miss what came meanwhile.
    await setImmediate();

    let late = Math.max(0, Math.round(wallTime() - this.deadline));
    if (late >= LONGEST_CATCH_UP) {
      this.deadline += late;
      clock.slipped += late;
      this.onSlip(late);
      late = 0;
    }
    clock.lag = clock.slipped + late - (late % clock.tick);
  }
}
