import type { Door } from '../../io/door.ts';
import { Outcome, type Transaction } from '../../io/transaction.ts';
import type { Panel } from './panel.ts';
import { tap } from './registers.ts';

/**
 * Remembers the outputs as the masters alone would have left them, while a hand has written some. A PLC that writes
 * only on a change never undoes such a write, and a scenario would take it for the PLC's.
 */
export class CommandedOutputs {
  private readonly images = new WeakMap<Door, Uint16Array>();

  follow({ bench, hand }: Panel): void {
    for (const { door } of bench.rack.nodes) {
      hand.on('writing', () => this.remember(door));
      door.on('outputsCleared', () => this.cleared(door));
      tap(door, (request, outcome) => {
        if (request.writeCount > 0 && outcome === Outcome.Ok && request.origin !== 'bench') this.repeat(door, request);
      });
    }
  }

  /** Takes back what hands have written. The forces must have been released. */
  restore(door: Door): void {
    const commanded = this.images.get(door);
    if (commanded) door.device.image.outputs.set(commanded);
    this.images.delete(door);
  }

  private remember(door: Door): void {
    if (this.images.has(door)) return;
    door.forces.lift();
    this.images.set(door, door.device.image.outputs.slice());
    door.forces.lay();
  }

  /** A device may clear only some outputs, so the others are still in doubt. */
  private cleared(door: Door): void {
    const { outputs } = door.device.image;
    const commanded = this.images.get(door);
    if (!commanded) return;
    door.forces.lift();
    if (outputs.every((word) => word === 0)) this.images.delete(door);
    door.forces.lay();
  }

  /** Only the device knows which outputs an address reaches, so it carries out the write on the copy as well. */
  private repeat(door: Door, request: Transaction): void {
    const commanded = this.images.get(door);
    if (!commanded || !door.device.isProcessData(request)) return;
    const { outputs } = door.device.image;
    const shown = outputs.slice();
    const reply = request.read.slice();
    outputs.set(commanded);
    door.device.execute(request);
    commanded.set(outputs);
    outputs.set(shown);
    request.read.set(reply);
    if (!door.forces.any && commanded.every((word, index) => word === shown[index])) this.images.delete(door);
  }
}
