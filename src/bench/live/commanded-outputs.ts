import { type Channel, isInput, readChannel, writeChannel } from '../../io/channel.ts';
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
      door.on('outputsCleared', (_, only) => this.cleared(door, only));
      tap(door, (request, outcome) => {
        if (request.writeCount > 0 && outcome === Outcome.Ok && request.origin !== 'bench') this.repeat(door, request);
      });
    }
  }

  /** Takes back what hands have written. The forces must have been released. */
  restore(door: Door): void {
    const commanded = this.images.get(door);
    if (commanded) door.device.image.outputs.set(commanded);
    door.pulses.look();
    this.images.delete(door);
  }

  private remember(door: Door): void {
    if (this.images.has(door)) return;
    door.forces.lift();
    this.images.set(door, door.device.image.outputs.slice());
    door.forces.lay();
  }

  private cleared(door: Door, only: readonly Channel[] | undefined): void {
    const commanded = this.images.get(door);
    if (!only) this.images.delete(door);
    if (!commanded || !only) return;
    door.forces.lift();
    for (const channel of only.filter(({ type }) => !isInput(type))) {
      writeChannel(commanded, channel, readChannel(door.device.image.outputs, channel));
    }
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
