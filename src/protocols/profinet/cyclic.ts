import { join, u8, u16 } from './bytes.ts';
import { CLOCK_MS, type Iocr } from './connect.ts';
import type { ProfinetCounters } from './counters.ts';
import { DCP_MULTICAST } from './dcp.ts';
import { decodeFrame, encodeFrame, type Frame, FrameId } from './ethernet.ts';
import { type FrameFault, FrameFaults } from './frame-faults.ts';

export const DataStatus = { Primary: 0x01, Valid: 0x04, Run: 0x10, NoProblem: 0x20, Ignore: 0x80 } as const;

export interface CyclicData {
  readonly data: Uint8Array;
  readonly status: number;
}

export type CyclicCommand =
  | {
      readonly type: 'start';
      readonly session: number;
      readonly peer: string;
      readonly input: Iocr;
      readonly output: Iocr;
    }
  | ({ readonly type: 'provide' } & CyclicData)
  | { readonly type: 'stop' }
  | { readonly type: 'send'; readonly frame: Uint8Array }
  | { readonly type: 'faults'; readonly faults: readonly FrameFault[] };

export interface Tally {
  readonly counts: Partial<ProfinetCounters>;
  /** By the ID of each fault. */
  readonly strikes: Record<number, number>;
}

export type CyclicReport =
  | ({ readonly type: 'outputs'; readonly session: number } & CyclicData)
  | { readonly type: 'expired'; readonly session: number }
  | { readonly type: 'frame'; readonly frame: Uint8Array }
  | ({ readonly type: 'tally' } & Tally);

/** Outputs that have not changed are reported this often, to show that the controller is there; so are the counts. */
const REPORT_MS = 20;
/** Other frames past this many in that time are dropped, so that a flood cannot pile up before the main thread. */
const MOST_FORWARDED = 100;
/** A cycle counter that has advanced by more than this has gone back. */
const LARGEST_ADVANCE = 0xf000;
const TRAILER = 4;
const TRUNCATED_LENGTH = 32;
const NEVER = Number.POSITIVE_INFINITY;

type Session = Extract<CyclicCommand, { type: 'start' }> & {
  readonly since: number;
  inputs: CyclicData;
  nextCycle: number;
  /** The watchdog starts with the first good frame. */
  holdUntil: number;
  counter?: number;
  reported?: CyclicData & { at: number };
};

/** What must keep time whatever the main thread does: it sends the inputs, and watches the outputs come. */
export class CyclicEngine {
  private session: Session | undefined;
  private tally: Tally | undefined;
  private tallyDueAt = 0;
  private forwarded = 0;
  private readonly faults = new FrameFaults((id) => {
    const { strikes } = this.openTally();
    strikes[id] = (strikes[id] ?? 0) + 1;
  });

  constructor(
    private readonly mac: string,
    private readonly transmit: (frame: Buffer) => void,
    private readonly report: (report: CyclicReport) => void,
  ) {}

  obey(command: CyclicCommand, now: number): void {
    if (command.type === 'start') {
      const inputs = { data: new Uint8Array(command.input.length), status: DataStatus.Primary | DataStatus.Valid };
      this.session = { ...command, since: now, inputs, nextCycle: 0, holdUntil: NEVER };
    } else if (command.type === 'stop') this.session = undefined;
    else if (command.type === 'faults') this.faults.set(command.faults);
    else if (command.type === 'send') {
      if (!this.faults.strike('outbound')) this.transmit(Buffer.from(command.frame));
    } else if (this.session) this.session.inputs = command;
  }

  receive(bytes: Buffer, now: number): void {
    const frame = decodeFrame(bytes);
    if (!frame || (frame.destination !== this.mac && frame.destination !== DCP_MULTICAST)) return;
    if (this.faults.strike('inbound')) return;
    const { session } = this;
    if (frame.id >= FrameId.AlarmHigh) {
      this.openTally();
      if (this.forwarded++ < MOST_FORWARDED) this.report({ type: 'frame', frame: Uint8Array.from(bytes) });
      else this.count('frames_rejected');
    } else if (session) this.count(this.consume(frame, session, now) ? 'frames_received' : 'frames_rejected');
  }

  /** Does what is due, and returns when to come again. Frames that have arrived must be received first. */
  advance(now: number): number {
    if (this.session && now > this.session.holdUntil) {
      this.report({ type: 'expired', session: this.session.session });
      this.session = undefined;
    }
    const { session } = this;
    if (session) this.provide(session, now);
    if (this.tally && now >= this.tallyDueAt) {
      this.report({ type: 'tally', ...this.tally });
      this.tally = undefined;
      this.forwarded = 0;
      this.tallyDueAt = now + REPORT_MS;
    }
    const cyclic = session
      ? Math.min(session.holdUntil, session.since + session.nextCycle * session.input.periodMs)
      : NEVER;
    return Math.min(cyclic, this.tally ? this.tallyDueAt : NEVER);
  }

  /** Deadlines are absolute, and a cycle that is over is skipped, not made up for. */
  private provide(session: Session, now: number): void {
    const { input, inputs, peer } = session;
    const cycle = Math.floor((now - session.since) / input.periodMs);
    if (cycle < session.nextCycle) return;
    this.count('cycles_skipped', cycle - session.nextCycle);
    session.nextCycle = cycle + 1;
    const damage = this.faults.strike('outbound');
    if (damage === 'lost') return;
    const counter = ((cycle * input.periodMs) / CLOCK_MS) % 0x10000;
    // An adapter adds the checksum itself. A transfer status of 1 is how a switch marks a frame whose checksum was bad.
    const trailer = join(u16(counter), u8(inputs.status, damage === 'garbled' ? 1 : 0));
    const payload = join(inputs.data, trailer);
    const frame = encodeFrame({ destination: peer, source: this.mac, tag: input.tag, id: input.frameId, payload });
    this.transmit(damage === 'truncated' ? frame.subarray(0, TRUNCATED_LENGTH) : frame);
    this.count('frames_sent');
  }

  /** Only a whole, valid and new frame from the controller feeds the watchdog. */
  private consume({ source, id, payload }: Frame, session: Session, now: number): boolean {
    const { length, frameId, periodMs, holdMs } = session.output;
    if (source !== session.peer || id !== frameId || payload.length !== length + TRAILER) return false;
    const [counter, status, transferStatus] = [payload.readUInt16BE(length), payload[length + 2]!, payload[length + 3]];
    const step = periodMs / CLOCK_MS;
    const advance = session.counter === undefined ? step : (counter - session.counter) & 0xffff;
    const valid = (status & (DataStatus.Valid | DataStatus.Ignore)) === DataStatus.Valid;
    if (transferStatus !== 0 || !valid || advance === 0 || advance > LARGEST_ADVANCE) return false;

    this.count('frames_missed', Math.max(0, Math.round(advance / step) - 1));
    session.counter = counter;
    session.holdUntil = now + holdMs;
    const { reported } = session;
    const received = payload.subarray(0, length);
    if (reported?.status !== status || now - reported.at >= REPORT_MS || !received.equals(reported.data)) {
      const data = Uint8Array.from(received);
      session.reported = { data, status, at: now };
      this.report({ type: 'outputs', session: session.session, data, status });
    }
    return true;
  }

  private count(name: keyof ProfinetCounters, more = 1): void {
    const { counts } = this.openTally();
    counts[name] = (counts[name] ?? 0) + more;
  }

  private openTally(): Tally {
    this.tally ??= { counts: {}, strikes: {} };
    return this.tally;
  }
}
