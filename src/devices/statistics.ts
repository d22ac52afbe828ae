import { FunctionCode, Outcome } from '../io/transaction.ts';

// Local, so that V8 folds them into the code that runs for every request.
const { Ok } = Outcome;
const { GetCommEventCounter } = FunctionCode;

/** The first eight words of a WAGO's register 0x1029, in order. The ninth counts every request. */
const REFUSALS = [
  ['SlaveDeviceFailure', Outcome.DeviceFailure],
  ['BadProtocol', Outcome.BadProtocol],
  ['BadLength', Outcome.BadLength],
  ['BadFunction', Outcome.BadFunction],
  ['BadAddress', Outcome.BadAddress],
  ['BadData', Outcome.BadData],
  ['TooManyRegisters', Outcome.TooManyRegisters],
  ['TooManyBits', Outcome.TooManyBits],
] as const;

/** Counts requests by how they ended. Only the wire's words wrap at 65536, so that a check cannot miss a count. */
export class Statistics {
  /** What function 11 reports: successful requests other than its own. */
  events = 0;
  private eventsAtClear = 0;
  /** The requests that are not events, by outcome. */
  private readonly counts = new Float64Array(Outcome.Pending + 1);

  count(functionCode: number, outcome: Outcome): void {
    if (outcome === Ok && functionCode !== GetCommEventCounter) this.events++;
    else this.counts[outcome]!++;
  }

  /** Leaves the event counter running. */
  clear(): void {
    this.counts.fill(0);
    this.eventsAtClear = this.events;
  }

  powerOn(): void {
    this.events = 0;
    this.clear();
  }

  /** The request that reads them has been received too, though it has not ended yet. */
  words(): number[] {
    return [...REFUSALS.map(([, outcome]) => this.counts[outcome]!), this.requests() + 1];
  }

  status(): [string, () => number][] {
    return [
      ...REFUSALS.map(([name, outcome]): [string, () => number] => [`stats.${name}`, () => this.counts[outcome]!]),
      ['stats.ModTcpMessageCounter', () => this.requests()],
      ['event_counter', () => this.events],
    ];
  }

  refusals(): number {
    return this.requests() - (this.events - this.eventsAtClear) - this.counts[Ok]!;
  }

  requests(): number {
    let total = this.events - this.eventsAtClear;
    for (let outcome = 0; outcome < this.counts.length; outcome++) total += this.counts[outcome]!;
    return total;
  }
}
