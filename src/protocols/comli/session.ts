import { isInput } from '../../io/channel.ts';
import type { Door } from '../../io/door.ts';
import { Outcome } from '../../io/transaction.ts';
import type { Passage } from '../../io/wire-faults.ts';
import type { Counters } from '../binding.ts';
import type { COMLI_COUNTERS } from '../counters.ts';
import { type Catch, FrameHunter } from '../frame-hunter.ts';
import { outcomeName } from '../modbus/trace.ts';
import { faultLines, rawLine, type Session, type SessionOutput } from '../session.ts';
import { Access, type Span } from './access.ts';
import { decodeMessage, type Message, measureMessage } from './frame.ts';
import { type Cell, comliMap, type MapStarts } from './map.ts';
import { type Demand, demandOf, describeAccess, describeData, heading, type Mode, replyTo } from './messages.ts';

/** A master asks for the same few spans over and over. */
const MOST_SPANS_KEPT = 256;

export interface ComliSettings {
  readonly id: number;
  readonly mode: Mode;
  readonly starts?: MapStarts | undefined;
  readonly counters: Counters<typeof COMLI_COUNTERS>;
}

/** A COMLI slave. The protocol has no way to refuse, so what cannot be served gets no reply. */
export class ComliSession implements Session, Catch {
  private readonly hunter = new FrameHunter(measureMessage, this);
  private readonly accesses = new Map<string, Access>();
  private mapped: { door: Door; cells: readonly Cell[] } | undefined;
  private previous: Buffer = Buffer.alloc(0);
  private stopped = false;

  constructor(
    public door: Door,
    private readonly output: SessionOutput,
    private readonly settings: ComliSettings,
  ) {}

  receive(chunk: Uint8Array, now?: number): void {
    if (this.door.cablePulled) this.hunter.reset();
    else this.hunter.push(chunk, now);
  }

  stop(): void {
    this.stopped = true;
  }

  frame(frame: Uint8Array): void {
    if (this.stopped) return;
    const { id, mode, counters } = this.settings;
    const message = decodeMessage(frame);
    if (message.destination !== id) {
      counters.other_slaves++;
      this.output.onTrace?.(rawLine(frame, `for identity ${message.destination}`));
      return;
    }
    counters.requests++;
    // Some masters never change the stamp, so a message that looks like a retry is still served afresh.
    if (this.previous.equals(frame)) counters.retries++;
    this.previous = Buffer.from(frame);

    const demand = demandOf(message, mode);
    if (typeof demand === 'string') this.output.onTrace?.(rawLine(frame, 'refused'));
    const refusal = typeof demand === 'string' ? demand : this.serve(message, demand);
    if (refusal === undefined) return;
    counters.refused++;
    this.output.onTrace?.(`EXC ${heading(message)}: no reply (${refusal})`);
  }

  garbage(bytes: Uint8Array, badChecksum: boolean): void {
    this.settings.counters[badChecksum ? 'bad_checksum' : 'bad_frames']++;
    this.output.onTrace?.(rawLine(bytes, badChecksum ? 'bad checksum' : 'not a message'));
  }

  /** Returns why, if it refuses. */
  private serve(message: Message, demand: Demand): string | undefined {
    const { output, settings } = this;
    const access = this.accessFor(demand);
    const { cells, transactions } = access;
    const written = output.onTrace && demand.data ? ` = ${describeData(demand, demand.data)}` : '';
    output.onTrace?.(`REQ ${heading(message)}: ${describeAccess(access)}${written}`);
    if (cells.length === 0) settings.counters.unmapped++;
    if (demand.data) {
      if (cells.length === 0) return 'no output is there';
      if (cells.some(({ channel }) => isInput(channel.type))) return 'inputs cannot be written';
      access.write(demand.data);
    }

    // Always by a passage: a message may be several requests, and only a reply to them all shows an exchange.
    const passage = this.door.wire.passage(transactions);
    for (const line of faultLines(passage)) output.onTrace?.(line);
    const outcome = this.carryOut(access, passage);
    if (outcome !== Outcome.Ok && outcome !== Outcome.Pending) return outcomeName(outcome);

    const data = demand.write ? undefined : access.read();
    const reply = replyTo(message, data, settings.mode);
    if (passage.reply === 'garbled') reply[reply.length - 1]! ^= 0x7f;
    if (passage.replies) output.onTrace?.(`RSP ${heading(message)}: ${data ? describeData(demand, data) : 'done'}`);
    output.send(reply, passage);
    return undefined;
  }

  private carryOut({ transactions }: Access, passage: Passage): Outcome {
    for (const transaction of transactions) {
      const outcome = passage.serve(transaction);
      // After a fault's refusal the rest follow, so that every output that it has cut off is known.
      if (outcome !== Outcome.Ok && passage.refusal === undefined) return outcome;
    }
    return passage.refusal ?? Outcome.Ok;
  }

  private accessFor({ address, bits, write }: Span): Access {
    const { door, accesses } = this;
    if (this.mapped?.door !== door) {
      this.mapped = { door, cells: comliMap(door.device.channels, this.settings.starts) };
      accesses.clear();
    }
    const key = `${address} ${bits} ${write}`;
    const known = accesses.get(key);
    if (known) return known;
    if (accesses.size >= MOST_SPANS_KEPT) accesses.clear();
    const access = new Access(this.mapped.cells, { address, bits, write }, door.device);
    for (const transaction of access.transactions) transaction.master = this.output.master ?? '';
    accesses.set(key, access);
    return access;
  }
}
