import { type Microseconds, toMs } from '../../core/clock.ts';
import { Outcome, Transaction } from '../../io/transaction.ts';
import { exceptionCode, functionName } from '../../protocols/modbus/index.ts';
import type { Bench } from '../bench.ts';
import type { RackNode } from '../rack.ts';
import { trafficLines } from '../traffic-lines.ts';
import { tap } from './registers.ts';
import type { TraceEntry, TraceQuery, TraceView } from './views.ts';

const ORDINARY_KEPT = 2000;
const NOTABLE_KEPT = 200;
const DEFAULT_LIMIT = 200;

/** A request as it ended. It is decoded only when somebody looks. */
class Slot {
  sequence = 0;
  time: Microseconds = 0;
  outcome: Outcome = Outcome.Ok;
  origin: Transaction['origin'] = 'network';
  node!: RackNode;
  readonly request = new Transaction('bench');

  copy(from: Transaction): void {
    const { request } = this;
    this.origin = from.origin;
    request.id = from.id;
    request.via = from.via;
    request.unit = from.unit;
    request.functionCode = from.functionCode;
    request.readAddress = from.readAddress;
    request.readCount = from.readCount;
    request.writeAddress = from.writeAddress;
    request.writeCount = from.writeCount;
    if (from.writeCount > 0) request.written.set(from.written);
    request.read.set(from.read);
  }

  matches({ node, functionCode, unit, only }: TraceQuery): boolean {
    const { request } = this;
    const kinds = { exceptions: this.outcome !== Outcome.Ok, writes: request.writeCount, reads: request.readCount };
    if (only && !kinds[only]) return false;
    if (node !== undefined && node !== this.node.name) return false;
    if (request.via) return functionCode === undefined && unit === undefined;
    return (functionCode ?? request.functionCode) === request.functionCode && (unit ?? request.unit) === request.unit;
  }

  /** Undefined unless its lines hold `search`. */
  decode(search: string): TraceEntry | undefined {
    const { sequence, origin, node, outcome } = this;
    const { via, unit, functionCode } = this.request;
    const lines = trafficLines(this.request, outcome, node.door.device);
    if (!lines.join('\n').toLowerCase().includes(search)) return undefined;
    const [request = '', reply = null] = lines.map((line) => line.replace(/^[^:]*(: )?/, ''));
    return {
      sequence,
      timeMs: toMs(this.time),
      node: node.name,
      origin,
      operation: via?.protocol ?? functionName(functionCode),
      unit: via ? null : unit,
      functionCode: via ? null : functionCode,
      request,
      reply,
      refused: outcome !== Outcome.Ok && outcome !== Outcome.Pending,
      exception: via ? null : exceptionCode(outcome) || null,
    };
  }
}

class Ring {
  readonly slots: Slot[] = [];
  private next = 0;

  constructor(private readonly size: number) {}

  take(): Slot {
    if (this.next === this.slots.length) this.slots.push(new Slot());
    const slot = this.slots[this.next]!;
    this.next = (this.next + 1) % this.size;
    return slot;
  }
}

/** The latest requests. Refusals and the bench's own have a ring apart, which cyclic polling does not flush. */
export class TrafficTrace {
  private readonly ordinary = new Ring(ORDINARY_KEPT);
  private readonly notable = new Ring(NOTABLE_KEPT);
  private last = 0;

  follow({ rack, clock }: Bench): void {
    for (const node of rack.nodes) {
      tap(node.door, (request, outcome) => {
        const slot = (outcome === Outcome.Ok && request.origin !== 'bench' ? this.ordinary : this.notable).take();
        slot.sequence = ++this.last;
        slot.time = clock.now;
        slot.outcome = outcome;
        slot.node = node;
        slot.copy(request);
      });
    }
  }

  query(query: TraceQuery = {}): TraceView {
    const { after = 0, limit = DEFAULT_LIMIT } = query;
    const search = query.search?.toLowerCase() ?? '';
    const newestFirst = [...this.ordinary.slots, ...this.notable.slots]
      .filter((slot) => slot.sequence > after && slot.matches(query))
      .sort((a, b) => b.sequence - a.sequence);
    const entries: TraceEntry[] = [];
    for (const slot of newestFirst) {
      if (entries.length >= limit) break;
      const entry = slot.decode(search);
      if (entry) entries.push(entry);
    }
    return { entries: entries.reverse(), last: this.last };
  }
}
