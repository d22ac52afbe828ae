import { join } from 'node:path';
import type { BenchEvent } from '../core/events.ts';
import { csvRow, csvRows } from './csv.ts';
import { LogFile } from './log-file.ts';

/** A bounded log keeps this many routine events from the start of the run, and as many from its end. */
const KEPT_AT_EACH_END = 400;
/** The CSV library has a high cost for each call. */
const ROWS_AT_A_TIME = 200;
const NEVER_DROPPED: readonly BenchEvent['type'][] = ['start', 'warning', 'check', 'error', 'end'];

function subjectAndValue(event: BenchEvent): [subject?: string, value?: string | number] {
  switch (event.type) {
    case 'output':
    case 'saturation':
      return [event.signal, event.value];
    case 'maintenance':
      return [event.parameter, event.value];
    case 'watchdog':
    case 'connection':
      return [event.node, event.state];
    case 'transaction':
      return [event.transaction.node, event.transaction.protocol ?? event.transaction.functionCode];
    case 'check':
      return [event.check.label, event.check.verdict];
    case 'violation':
      return [event.label];
    case 'step':
      return [event.source];
    case 'state':
      return [event.state];
    case 'end':
      return [undefined, event.verdict];
    default:
      return [];
  }
}

/** Streams events to `events.jsonl` and `events.csv`, and snapshots to `snapshots.csv`. */
export class EventLog {
  private readonly json: LogFile;
  private readonly csv: LogFile;
  private snapshots: LogFile | undefined;
  private readonly rows: unknown[][] = [];
  private routine = 0;
  /** The latest routine events, as a ring, once the start of a bounded log is full. */
  private latest: BenchEvent[] = [];
  private readonly held: BenchEvent[] = [];

  constructor(
    private readonly folder: string,
    private readonly bounded: boolean,
  ) {
    this.json = new LogFile(join(folder, 'events.jsonl'));
    this.csv = new LogFile(join(folder, 'events.csv'));
    this.csv.write(csvRow(['time_ms', 'type', 'subject', 'value', 'message']));
  }

  add(event: BenchEvent): void {
    if (event.type === 'snapshot') this.addSnapshot(event.timeMs, event.values);
    else if (NEVER_DROPPED.includes(event.type)) {
      if (this.latest.length > 0) this.held.push(event);
      else this.write(event);
    } else if (!this.bounded || ++this.routine <= KEPT_AT_EACH_END) this.write(event);
    else this.latest[(this.routine - 1) % KEPT_AT_EACH_END] = event;
  }

  flush(): void {
    this.writeRows();
    for (const file of [this.json, this.csv, this.snapshots]) file?.flush();
  }

  close(): void {
    const oldest = this.routine % KEPT_AT_EACH_END;
    const tail = [...this.latest.slice(oldest), ...this.latest.slice(0, oldest)];
    const dropped = this.routine - 2 * KEPT_AT_EACH_END;
    if (dropped > 0)
      tail.unshift({ timeMs: tail[0]!.timeMs, type: 'omitted', message: `${dropped} events are not logged` });
    this.latest = [];
    for (const event of [...tail, ...this.held.splice(0)].sort((a, b) => a.timeMs - b.timeMs)) this.write(event);
    this.flush();
  }

  private write(event: BenchEvent): void {
    const [subject, value] = subjectAndValue(event);
    this.json.write(`${JSON.stringify(event)}\n`);
    if (this.rows.push([event.timeMs, event.type, subject, value, event.message]) >= ROWS_AT_A_TIME) this.writeRows();
  }

  private writeRows(): void {
    if (this.rows.length > 0) this.csv.write(csvRows(this.rows.splice(0)));
  }

  private addSnapshot(timeMs: number, values: Record<string, number>): void {
    if (!this.snapshots) {
      this.snapshots = new LogFile(join(this.folder, 'snapshots.csv'));
      this.snapshots.write(csvRow(['time_ms', ...Object.keys(values)]));
    }
    this.snapshots.write(`${[timeMs, ...Object.values(values)].join(',')}\n`);
  }
}
