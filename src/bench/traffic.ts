import type { Clock } from '../core/clock.ts';
import type { EventStream, TransactionRecord } from '../core/events.ts';
import type { DoorObserver } from '../io/door.ts';
import { Outcome, type Transaction, wordsCarried } from '../io/transaction.ts';
import { exceptionCode } from '../protocols/modbus/index.ts';
import type { RackNode } from './rack.ts';
import { trafficLines } from './traffic-lines.ts';
import { TransactionRing } from './transaction-ring.ts';

const LOGGED_BEFORE_FAILURE = 16;
const LOGGED_AFTER_FAILURE = 8;
const MOST_FAILURES_TRACED = 10;

/** Several times faster than spreading, which counts when every request of fifty nodes is logged. */
function listOf(words: Uint16Array, count: number): number[] {
  const list = [];
  for (let index = 0; index < count; index++) list.push(words[index]!);
  return list;
}

/** Puts a node's transactions into the event stream: all of them, or from a ring, those around each failure. */
export class TrafficLog implements DoorObserver {
  private readonly ring = new TransactionRing(LOGGED_BEFORE_FAILURE);
  private stillToLog = 0;
  private failures = 0;

  constructor(
    private readonly node: RackNode,
    private readonly clock: Clock,
    private readonly events: EventStream,
    private readonly logsAll: boolean,
  ) {
    node.door.observer = this;
    events.listen((event) => {
      const failedCheck = event.type === 'check' && (event.check.verdict === 'FAIL' || event.check.verdict === 'ERROR');
      const monitored = event.type === 'check' && event.check.episodeCount !== undefined;
      if ((failedCheck && !monitored) || event.type === 'violation' || event.type === 'error') this.recall();
    });
  }

  observe(transaction: Transaction, outcome: Outcome): void {
    if (this.logsAll || this.stillToLog > 0) this.logNow(transaction, outcome);
    else this.ring.add(transaction, outcome, this.clock.now);
  }

  private logNow(transaction: Transaction, outcome: Outcome): void {
    if (this.stillToLog > 0) this.stillToLog--;
    this.log(transaction, outcome, this.clock.now);
  }

  private recall(): void {
    if (++this.failures > MOST_FAILURES_TRACED) return;
    for (const { transaction, outcome, time } of this.ring.drain()) this.log(transaction, outcome, time);
    this.stillToLog = LOGGED_AFTER_FAILURE;
  }

  private log(request: Transaction, outcome: Outcome, time: number): void {
    const { origin, via, id, unit, functionCode, readAddress, readCount, writeAddress, writeCount } = request;
    const part = (address: number, count: number, words?: Uint16Array) => ({
      address,
      count,
      words: words ? listOf(words, wordsCarried(functionCode, count)) : [],
    });
    const lost = outcome === Outcome.Pending;
    const served = outcome === Outcome.Ok;
    const transaction: TransactionRecord = {
      node: this.node.name,
      origin,
      ...(via ?? { id, unit, functionCode }),
      ...(readCount > 0 && { read: part(readAddress, readCount, served ? request.read : undefined) }),
      ...(writeCount > 0 && { write: part(writeAddress, writeCount, request.written) }),
      ...(!served && (lost ? { lost } : via ? { refused: true } : { exception: exceptionCode(outcome) })),
    };
    const lines = trafficLines(request, outcome, this.node.door.device);
    const message = [...lines, ...(lost ? ['FAULT no usable reply'] : [])].join(' | ');
    this.events.emit({ type: 'transaction', transaction, message }, time);
  }
}
