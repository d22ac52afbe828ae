import type { Clock, Microseconds } from '../core/clock.ts';
import { RunError, type SourcePosition } from '../core/errors.ts';
import { inOrder, type Stage, stagesFor } from '../core/stages.ts';
import { hex } from '../io/hex.ts';
import type { Link } from '../io/link.ts';
import { FunctionCode, Outcome } from '../io/transaction.ts';
import { exceptionCode } from '../protocols/modbus/index.ts';
import { Poll } from './poll.ts';

const { Ok, Pending } = Outcome;

interface Turn {
  readonly poll: Poll;
  readonly index: number;
}

export interface InitialWrite {
  readonly unit_id?: number | undefined;
  readonly register: number;
  readonly value: number;
  readonly at: SourcePosition;
}

/**
 * A PLC's exchanges with one node, one request in flight. With prompt replies, inputs are read before the scan and
 * outputs written after it. With late ones the cycle runs on at its own pace, and scans use what has arrived.
 */
export class RemoteIo {
  private readonly cycle: Poll[];
  private readonly sendReads: Stage;
  private readonly sendWrites: Stage;
  /** The cycle starts past the initial writes that have been made. */
  private first = 0;
  private next = 0;
  private waiting = false;
  private sentAt = 0;
  private failures = 0;
  private heard = false;
  /** Thrown at the next scan, because a late reply has no caller to throw to. */
  private refusal: RunError | undefined = undefined;
  private readonly onLateReply = (outcome: Outcome): void => {
    this.waiting = false;
    this.settle(this.cycle[this.next]!, outcome);
    this.sendReads();
    this.sendWrites();
  };

  constructor(
    private readonly link: Link,
    polls: readonly Poll[],
    private readonly init: readonly InitialWrite[],
    private readonly timeout: Microseconds,
    private readonly clock: Clock,
  ) {
    const initial = init.map(({ unit_id: unit = 0, register: address, value }) => {
      const functionCode = FunctionCode.WriteSingleRegister;
      return new Poll({ unit, functionCode, address, writes: true, area: Uint16Array.of(value), places: [0] });
    });
    const reads = polls.filter(({ writes }) => !writes);
    this.cycle = [...initial, ...reads, ...polls.filter(({ writes }) => writes)];
    const turns = this.cycle.map((poll, index) => ({ poll, index }));
    const taking = (some: Turn[]) => inOrder(stagesFor(some, (turn) => this.takeTurn(turn)));
    this.sendReads = taking(turns.slice(0, initial.length + reads.length));
    this.sendWrites = taking(turns.slice(initial.length + reads.length));
  }

  /** Whether the last exchange of every poll succeeded. */
  get ok(): boolean {
    return this.heard && this.failures === 0;
  }

  beforeScan(): void {
    if (this.waiting && this.clock.now - this.sentAt >= this.timeout) {
      this.link.abandon();
      // The cycle goes on, or one silent unit would keep every later poll from being sent.
      this.onLateReply(Pending);
    }
    if (!this.waiting) {
      this.next = this.first;
      this.sendReads();
    }
    if (this.refusal) throw this.refusal;
  }

  afterScan(): void {
    this.sendWrites();
  }

  /** Sends a poll if it is the next one, and none is in flight. */
  private takeTurn({ poll, index }: Turn): void {
    if (index !== this.next || this.waiting) return;
    const { now } = this.clock;
    if (poll.every > 0 && !poll.failed) {
      if (now < poll.dueAt) {
        this.next++;
        return;
      }
      poll.dueAt = now + poll.every;
    }
    if (poll.writes) poll.takeOutputs();
    const outcome = this.link.send(poll.transaction, this.onLateReply);
    if (outcome !== Pending) this.settle(poll, outcome);
    else {
      this.waiting = true;
      this.sentAt = now;
    }
  }

  private settle(poll: Poll, outcome: Outcome): void {
    const index = this.next++;
    const failed = outcome !== Ok;
    if (failed !== poll.failed) {
      poll.failed = failed;
      this.failures += failed ? 1 : -1;
    }
    if (!failed) {
      this.heard = true;
      if (!poll.writes) poll.storeInputs();
    }
    if (index < this.init.length) this.settleInitialWrite(this.init[index]!, outcome);
  }

  private settleInitialWrite({ register, value, at }: InitialWrite, outcome: Outcome): void {
    if (outcome === Ok) {
      this.first++;
      return;
    }
    this.next = this.cycle.length;
    if (outcome === Pending || outcome === Outcome.DeviceFailure) return;
    const message = `the device refused ${value} at register ${hex(register)} with exception ${exceptionCode(outcome)}`;
    this.refusal = new RunError(message, at);
  }
}
