import type { Clock, Microseconds } from '../../core/clock.ts';
import type { Signal } from '../../core/signals.ts';

interface Motion {
  readonly startedAt: Microseconds;
  readonly length: Microseconds;
  /** Gets the share of `length` that has passed; 1 exactly once, at the end. */
  readonly move: (share: number) => void;
}

/** Pulses and ramps under way, one to a signal. They go through commands, so they can move an output too. */
export class Motions {
  private readonly running = new Map<Signal, Motion>();

  constructor(private readonly clock: Clock) {}

  start(signal: Signal, length: Microseconds, move: Motion['move']): void {
    this.running.set(signal, { startedAt: this.clock.now, length, move });
  }

  stop(signal: Signal): void {
    this.running.delete(signal);
  }

  /** Brings each to its end, so that no pulse is left standing. */
  finish(): void {
    for (const { move } of this.running.values()) move(1);
    this.running.clear();
  }

  tick(): void {
    if (this.running.size === 0) return;
    for (const [signal, { startedAt, length, move }] of this.running) {
      const share = Math.min(1, (this.clock.now - startedAt) / length);
      if (share === 1) this.running.delete(signal);
      move(share);
    }
  }
}
