import { type Microseconds, toMs } from '../../core/clock.ts';
import { Outcome, type Transaction } from '../../io/transaction.ts';
import { exceptionCode, functionName } from '../../protocols/modbus/index.ts';
import type { Bench } from '../bench.ts';
import type { RackNode } from '../rack.ts';
import { trafficLines } from '../traffic-lines.ts';
import { type PastTransaction, TransactionRing } from '../transaction-ring.ts';
import { tap } from './registers.ts';
import type { TraceEntry, TraceQuery, TraceView } from './views.ts';

const ORDINARY_KEPT = 2048;
const NOTABLE_KEPT = 256;
const DEFAULT_LIMIT = 200;

function matches(
  { transaction: request, outcome }: PastTransaction,
  { functionCode, unit, only }: TraceQuery,
): boolean {
  const kinds = { exceptions: outcome !== Outcome.Ok, writes: request.writeCount, reads: request.readCount };
  if (only && !kinds[only]) return false;
  if (request.via) return functionCode === undefined && unit === undefined;
  return (functionCode ?? request.functionCode) === request.functionCode && (unit ?? request.unit) === request.unit;
}

/** Undefined unless its lines hold `search`. */
function decode(past: PastTransaction, node: RackNode, sequence: number, search: string): TraceEntry | undefined {
  const { transaction, outcome, time } = past;
  const { origin, via, unit, functionCode } = transaction;
  const lines = trafficLines(transaction, outcome, node.door.device);
  if (!lines.join('\n').toLowerCase().includes(search)) return undefined;
  const [request = '', reply = null] = lines.map((line) => line.replace(/^[^:]*(: )?/, ''));
  return {
    sequence,
    timeMs: toMs(time),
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

/** Requests as they ended, with their nodes and numbers. They are decoded only when somebody looks. */
class Shelf {
  private readonly ring: TransactionRing;
  private readonly sequences: Float64Array;
  private readonly nodes: RackNode[] = [];

  constructor(size: number) {
    this.ring = new TransactionRing(size);
    this.sequences = new Float64Array(size);
  }

  add(request: Transaction, outcome: Outcome, time: Microseconds, node: RackNode, sequence: number): void {
    const index = this.ring.add(request, outcome, time);
    this.sequences[index] = sequence;
    this.nodes[index] = node;
  }

  list() {
    const { ring, sequences, nodes } = this;
    return ring.used.map((index) => ({ sequence: sequences[index]!, node: nodes[index]!, read: () => ring.at(index) }));
  }
}

/** The latest requests. Refusals and the bench's own have a shelf apart, which cyclic polling does not flush. */
export class TrafficTrace {
  private readonly ordinary = new Shelf(ORDINARY_KEPT);
  private readonly notable = new Shelf(NOTABLE_KEPT);
  private last = 0;

  follow({ rack, clock }: Bench): void {
    for (const node of rack.nodes) {
      tap(node.door, (request, outcome) => {
        const shelf = outcome === Outcome.Ok && request.origin !== 'bench' ? this.ordinary : this.notable;
        shelf.add(request, outcome, clock.now, node, ++this.last);
      });
    }
  }

  query(query: TraceQuery = {}): TraceView {
    const { after = 0, limit = DEFAULT_LIMIT } = query;
    const search = query.search?.toLowerCase() ?? '';
    const newestFirst = [...this.ordinary.list(), ...this.notable.list()]
      .filter(({ sequence, node }) => sequence > after && (query.node ?? node.name) === node.name)
      .sort((a, b) => b.sequence - a.sequence);
    const entries: TraceEntry[] = [];
    for (const { sequence, node, read } of newestFirst) {
      if (entries.length >= limit) break;
      const past = read();
      const entry = matches(past, query) ? decode(past, node, sequence, search) : undefined;
      if (entry) entries.push(entry);
    }
    return { entries: entries.reverse(), last: this.last };
  }
}
