import { MINUTE, type Microseconds } from '../../core/clock.ts';
import { Frame, type FrameOwner, type Port } from './port.ts';
import type { Scheduler, Timer } from './scheduler.ts';

const LONGEST_RETRANSMIT = 2 * MINUTE;

/** A slave works on one request at a time, whichever master it comes from. */
export class Processor {
  freeAt = 0;

  constructor(readonly processing: Microseconds) {}
}

/** A master's way to a slave and back. */
export interface Path {
  readonly scheduler: Scheduler;
  readonly out: readonly Port[];
  readonly back: readonly Port[];
  readonly processor: Processor;
  readonly retransmit: Microseconds;
}

/** The master and the slave, as an exchange sees them. */
export interface Parties {
  /** While true, the slave neither hears nor is heard. */
  isUnplugged(): boolean;
  /** The request has reached the slave. Returns the size of the reply, or 0 if there is none. */
  serve(): number;
  /** How long the slave holds back a reply that is ready. */
  replyDelay(): Microseconds;
  retransmitted(): void;
  /** The reply has reached the master. */
  answered(): void;
}

/** A request and its reply over TCP. It can be started again once answered, but not once abandoned. */
export class Exchange implements FrameOwner {
  private readonly frame = new Frame(this);
  private readonly timer: Timer;
  private replying = false;
  private abandoned = false;
  private bytes = 0;
  private attempts = 0;
  private sentAt = 0;

  constructor(
    private readonly path: Path,
    private readonly parties: Parties,
  ) {
    this.timer = path.scheduler.timer(() => this.transmit());
  }

  start(requestBytes: number): void {
    this.turn(false, requestBytes);
    this.transmit();
  }

  /** The master closes the connection. A request already on its way is still served, but nothing more is sent. */
  abandon(): void {
    this.abandoned = true;
    this.timer.cancel();
  }

  arrived(): void {
    if (this.replying) {
      if (!this.abandoned) this.parties.answered();
    } else if (this.parties.isUnplugged()) this.lost();
    else this.serve();
  }

  /** TCP sends the segment again, waiting twice as long each time. */
  lost(): void {
    if (this.abandoned) return;
    const { retransmit, scheduler } = this.path;
    const delay = Math.min(retransmit * 2 ** (this.attempts - 1), Math.max(retransmit, LONGEST_RETRANSMIT));
    this.timer.set(Math.max(scheduler.now, this.sentAt + delay));
  }

  private serve(): void {
    const { processor, scheduler } = this.path;
    const { now } = scheduler;
    this.turn(true, this.parties.serve());
    processor.freeAt = Math.max(now, processor.freeAt) + processor.processing;
    if (this.abandoned || this.bytes === 0) return;
    const readyAt = processor.freeAt + this.parties.replyDelay();
    if (readyAt > now) this.timer.set(readyAt);
    else this.transmit();
  }

  private turn(replying: boolean, bytes: number): void {
    this.replying = replying;
    this.bytes = bytes;
    this.attempts = 0;
  }

  private transmit(): void {
    const { path, parties } = this;
    if (this.attempts++ > 0) parties.retransmitted();
    this.sentAt = path.scheduler.now;
    if (this.replying && parties.isUnplugged()) this.lost();
    else this.frame.send(this.replying ? path.back : path.out, this.bytes);
  }
}
