import type { Door } from '../io/door.ts';
import type { Link } from '../io/link.ts';
import { Outcome, type Transaction } from '../io/transaction.ts';
import type { Passage } from '../io/wire-faults.ts';

/** The built-in PLC's way to a device in the same process. It meets the same faults as a master on the network. */
export class DirectLink implements Link {
  private deliver: (() => void) | undefined = undefined;
  private dueAt = 0;

  constructor(private readonly door: Door) {
    door.connections++;
  }

  send(transaction: Transaction, onLateReply: (outcome: Outcome) => void): Outcome {
    const { door } = this;
    if (door.cablePulled) return Outcome.Pending;
    if (door.wire.any) return this.sendOnFaultyWire(transaction, onLateReply);
    const outcome = door.serve(transaction);
    if (door.replyDelay === 0) return outcome;
    this.holdBack(outcome, undefined, onLateReply);
    return Outcome.Pending;
  }

  abandon(): void {
    this.deliver = undefined;
  }

  /** Hands over a delayed reply once its time has come. */
  tick(): void {
    const { deliver, door } = this;
    if (!deliver || door.clock.now < this.dueAt) return;
    this.deliver = undefined;
    if (!door.cablePulled) deliver();
  }

  private sendOnFaultyWire(transaction: Transaction, onLateReply: (outcome: Outcome) => void): Outcome {
    const passage = this.door.wire.passage([transaction]);
    const outcome = passage.exchange(transaction);
    if (outcome === Outcome.Pending) return outcome;
    if (this.door.replyDelay + passage.lateness > 0) {
      this.holdBack(outcome, passage, onLateReply);
      return Outcome.Pending;
    }
    passage.arrived();
    return outcome;
  }

  private holdBack(outcome: Outcome, passage: Passage | undefined, onLateReply: (outcome: Outcome) => void): void {
    this.dueAt = this.door.clock.now + this.door.replyDelay + (passage?.lateness ?? 0);
    this.deliver = () => {
      passage?.arrived();
      onLateReply(outcome);
    };
  }
}
