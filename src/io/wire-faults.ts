import type { Microseconds } from '../core/clock.ts';
import type { WireFault, WireScope } from '../core/commands.ts';
import type { Random } from '../core/random.ts';
import type { Door } from './door.ts';
import { Outcome, outcomeWithCode, type Transaction, tableOf } from './transaction.ts';
import { Gaps } from './wire-gaps.ts';

/** A wire fault in force. */
export interface LaidFault {
  readonly fault: WireFault;
  readonly random: Random;
  /** How many requests it has struck. */
  struck: number;
}

/** What reaches the master. `none` and `reset` carry no reply; `reset` also ends its connection. */
export type Reply = 'intact' | 'garbled' | 'truncated' | 'none' | 'reset';

/**
 * The faults on the way to one device, whatever the protocol. While `any` is false a master's request goes straight to
 * `Door.serve`; while it is true, every one must go through a `passage`.
 */
export class WireFaults {
  any = false;
  /** How many requests have been struck. */
  struck = 0;
  readonly gaps: Gaps;
  /** A new list after each change. */
  laid: readonly LaidFault[] = [];

  constructor(private readonly door: Door) {
    this.gaps = new Gaps(door.device, door.clock);
  }

  add(fault: LaidFault): void {
    this.laid = [...this.laid, fault];
    this.update();
  }

  remove(fault: LaidFault): void {
    this.laid = this.laid.filter((each) => each !== fault);
    this.update();
  }

  /** Forgets the faults, and what they did. */
  reset(): void {
    this.laid = [];
    this.struck = 0;
    this.gaps.clear();
    this.update();
  }

  /**
   * Draws the fate of one message from a master. It stands for one request, or in some protocols for several.
   * `among` leaves out the faults that a protocol lays over its frames itself.
   */
  passage(requests: readonly Transaction[], among?: (fault: WireFault) => boolean): Passage {
    const striking = (among ? this.laid.filter(({ fault }) => among(fault)) : this.laid).filter(
      ({ fault, random }) =>
        covers(fault, requests) && (fault.probability === undefined || random() < fault.probability),
    );
    for (const each of striking) each.struck++;
    if (striking.length > 0) this.struck++;
    return new Passage(
      this.door,
      striking.map(({ fault }) => fault),
    );
  }

  update(): void {
    this.any = this.laid.length > 0 || this.gaps.any;
  }
}

const isPartial = ({ table, access, address }: WireScope): boolean => (table ?? access ?? address) !== undefined;

function covers(scope: WireScope, requests: readonly Transaction[]): boolean {
  const { unit, table, access, address, count = 1 } = scope;
  if (unit === undefined && !isPartial(scope)) return true;
  const overlaps = (first: number, length: number) =>
    length > 0 && (address === undefined || (first < address + count && address < first + length));
  return requests.some((request) => {
    if (unit !== undefined && unit !== request.unit) return false;
    if (!isPartial(scope)) return true;
    if (table !== undefined && table !== tableOf(request.functionCode)) return false;
    return (
      (access !== 'write' && overlaps(request.readAddress, request.readCount)) ||
      (access !== 'read' && overlaps(request.writeAddress, request.writeCount))
    );
  });
}

/** Of several faults that strike one message, the one met first on its way decides. */
const ORDER: readonly WireFault['type'][] = ['reset', 'offline', 'no_reply', 'exception', 'corrupt'];

/** One message's way to the device and back. */
export class Passage {
  readonly reply: Reply = 'intact';
  /** How much later than usual the reply leaves. */
  readonly delay: Microseconds = 0;
  /** The pause in the middle of a split reply; 0 for a whole one. */
  readonly gap: Microseconds = 0;
  /** Set if the device does not get the request: how it ends instead, with `Pending` for silence. */
  readonly refusal: Outcome | undefined = undefined;
  private readonly exchangedUnits: number[] = [];

  constructor(
    private readonly door: Door,
    /** The faults that struck; often none. */
    readonly faults: readonly WireFault[],
  ) {
    for (const fault of faults.toSorted((a, b) => ORDER.indexOf(b.type) - ORDER.indexOf(a.type))) {
      if (fault.type === 'delay') this.delay += fault.time;
      else if (fault.type === 'split') this.gap += fault.gap;
      else if (fault.type === 'corrupt') this.reply = fault.how;
      else if (fault.type === 'exception') this.refusal = outcomeWithCode(fault.code);
      else if (fault.type === 'offline' && fault.unit !== undefined) this.refusal = Outcome.NoSuchUnit;
      else {
        this.reply = fault.type === 'reset' ? 'reset' : 'none';
        if (fault.type !== 'no_reply' || fault.lose === 'request') this.refusal = Outcome.Pending;
      }
    }
  }

  /** Whether any bytes come back. */
  get replies(): boolean {
    return this.reply !== 'none' && this.reply !== 'reset';
  }

  /** How much later than usual the reply is complete. */
  get lateness(): Microseconds {
    return this.delay + this.gap;
  }

  /** `serve`, for a master in this process: what it would make of the reply, or `Pending` if it would wait in vain. */
  exchange(request: Transaction): Outcome {
    const outcome = this.serve(request);
    if (this.reply === 'none' || this.reply === 'truncated') return Outcome.Pending;
    const unusable = this.reply !== 'intact' || outcome >= Outcome.NoSuchUnit;
    return unusable ? Outcome.DeviceFailure : outcome;
  }

  /**
   * In place of `Door.serve`. It does not yet show that a master is there: only `arrived` does.
   * `malformed` is the refusal of a request that is not fit to be served.
   */
  serve(request: Transaction, malformed?: Outcome): Outcome {
    const { door, refusal, faults } = this;
    const { gaps } = door.wire;
    const outcome = door.serveOnFaultyWire(request, refusal ?? malformed, this.reply === 'intact');
    if (malformed !== undefined || !door.hasUnit(request.unit) || !door.device.isProcessData(request)) return outcome;
    if (outcome === Outcome.Ok) this.exchangedUnits.push(request.unit);
    if (faults.some((fault) => !isPartial(fault))) gaps.unitLost(request.unit);
    if (request.writeCount > 0 && refusal !== undefined) gaps.writeLost(request);
    if (request.writeCount > 0 && outcome === Outcome.Ok) gaps.written(request);
    door.wire.update();
    return outcome;
  }

  /** The reply has reached a master that was still waiting for it. */
  arrived(): void {
    const { door, exchangedUnits } = this;
    if (this.reply !== 'intact' || exchangedUnits.length === 0) return;
    door.lastExchange = door.clock.now;
    for (const unit of exchangedUnits) door.wire.gaps.unitHeard(unit);
    door.wire.update();
  }
}
