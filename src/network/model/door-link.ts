import type { Microseconds } from '../../core/clock.ts';
import type { Door } from '../../io/door.ts';
import type { Link } from '../../io/link.ts';
import { Outcome, Transaction } from '../../io/transaction.ts';
import type { Passage } from '../../io/wire-faults.ts';
import type { FrameSizes } from '../frame-sizes.ts';
import { Exchange, type Parties, type Path } from './exchange.ts';
import { Tally } from './tally.ts';

/** A request as it was sent. The master reuses its transaction, so a request that outlives its timeout needs a copy. */
class Call implements Parties {
  readonly exchange: Exchange;
  readonly carried = new Transaction('builtin');
  outcome: Outcome = Outcome.Pending;
  passage: Passage | undefined = undefined;

  constructor(
    private readonly link: DoorLink,
    readonly answered: () => void,
  ) {
    this.exchange = new Exchange(link.path, this);
  }

  start(request: Transaction): void {
    const { carried } = this;
    carried.id = request.id;
    carried.unit = request.unit;
    carried.functionCode = request.functionCode;
    carried.readAddress = request.readAddress;
    carried.readCount = request.readCount;
    carried.writeAddress = request.writeAddress;
    carried.writeCount = request.writeCount;
    if (request.writeCount > 0) carried.written.set(request.written);
    this.exchange.start(this.link.sizes.request(carried));
  }

  isUnplugged(): boolean {
    return this.link.door.cablePulled;
  }

  serve(): number {
    const { door, sizes } = this.link;
    this.passage = door.wire.any ? door.wire.passage([this.carried]) : undefined;
    this.outcome = this.passage ? this.passage.exchange(this.carried) : door.serve(this.carried);
    return this.outcome === Outcome.Pending ? 0 : sizes.reply(this.carried, this.outcome);
  }

  replyDelay(): Microseconds {
    return this.link.door.replyDelay + (this.passage?.lateness ?? 0);
  }

  retransmitted(): void {
    this.link.tally.retransmissions++;
  }
}

/** The built-in PLC's way to a device through the model. The device hears a request when its frame arrives. */
export class DoorLink implements Link {
  readonly tally = new Tally();
  private call: Call;
  private request: Transaction | undefined = undefined;
  private onReply: ((outcome: Outcome) => void) | undefined = undefined;
  private sentAt = 0;

  constructor(
    readonly door: Door,
    readonly path: Path,
    readonly sizes: FrameSizes,
  ) {
    door.connections++;
    this.call = this.newCall();
  }

  send(transaction: Transaction, onLateReply: (outcome: Outcome) => void): Outcome {
    this.request = transaction;
    this.onReply = onLateReply;
    this.sentAt = this.path.scheduler.now;
    this.call.start(transaction);
    return Outcome.Pending;
  }

  abandon(): void {
    if (this.request === undefined) return;
    this.request = undefined;
    this.tally.timeouts++;
    this.call.exchange.abandon();
    this.call = this.newCall();
  }

  private newCall(): Call {
    return new Call(this, () => this.deliver());
  }

  private deliver(): void {
    const { carried, outcome, passage } = this.call;
    passage?.arrived();
    if (outcome === Outcome.Ok) this.request!.read.set(carried.read);
    this.request = undefined;
    this.tally.record(this.path.scheduler.now - this.sentAt);
    this.onReply!(outcome);
  }
}
