import type { Bench } from '../../bench/bench.ts';
import { InputPoint } from '../../bench/points/input-point.ts';
import { formatDuration } from '../../core/clock.ts';

/** Sees to it that a swept fault stays in force, and in sight of the PLC, until the run ends. */
export class FaultWatch {
  /** Why the fault was not tested to the end. */
  interference: string | undefined;
  private id: number | undefined;
  private deedsSeen = -1;

  constructor(private readonly bench: Bench) {}

  /** Just before the fault is laid. */
  expect(): void {
    this.id = this.bench.faults.nextId;
  }

  /** At the end of every tick. Only a force or a fault can get in its way, and each of those is an intervention. */
  tick(): void {
    const { interventions, clock } = this.bench;
    const deeds = interventions.listed.length + interventions.omitted;
    if (this.id === undefined || this.interference || deeds === this.deedsSeen) return;
    this.deedsSeen = deeds;
    const obstacle = this.obstacle();
    this.interference = obstacle && `at ${formatDuration(clock.now)}, the scenario ${obstacle}`;
  }

  private obstacle(): string | undefined {
    const { faults, wiring, signals } = this.bench;
    const active = faults.active.find(({ id }) => id === this.id);
    if (!active) return 'ended the fault';
    const { fault, target } = active;
    const point = 'signal' in fault && wiring.pointOf(signals.get(target));
    if (!(point instanceof InputPoint)) return undefined;
    if (point.forcedTo !== undefined) return `hid the fault by forcing ${target}`;
    return point.faults.length > 1 ? `had another fault on ${target}` : undefined;
  }
}
