import type { Door } from '../../io/door.ts';
import { Outcome } from '../../io/transaction.ts';
import type { Counters } from '../binding.ts';
import type { RTU_COUNTERS } from '../counters.ts';
import { type Catch, FrameHunter } from '../frame-hunter.ts';
import { rawLine, type Session, type SessionOutput } from '../session.ts';
import { Responder } from './responder.ts';
import { CRC_SIZE, LARGEST_RTU_FRAME, measureRequest, putCrc } from './rtu.ts';
import { encodeReply } from './server-pdu.ts';

const BROADCAST = 0;
/** The write functions, which are all that may be broadcast. */
const BROADCAST_FUNCTIONS = [5, 6, 15, 16, 22];

export interface RtuSettings {
  /** The address of a device that has no units of its own. */
  readonly unit: number;
  readonly counters: Counters<typeof RTU_COUNTERS>;
}

/** Modbus RTU. The line may be shared, so a frame that is damaged or is for another slave gets no reply. */
export class RtuSession extends Responder implements Session, Catch {
  private readonly hunter = new FrameHunter(measureRequest, this);

  constructor(
    door: Door,
    output: SessionOutput,
    private readonly settings: RtuSettings,
  ) {
    super(door, output);
  }

  receive(chunk: Uint8Array, now?: number): void {
    if (this.door.cablePulled) this.hunter.reset();
    else this.hunter.push(chunk, now);
  }

  frame(frame: Uint8Array): void {
    if (this.stopped) return;
    const { counters } = this.settings;
    const unit = frame[0]!;
    if (this.owns(unit)) {
      counters.requests++;
      this.answer(frame, this.serveFor(unit, frame));
    } else if (unit === BROADCAST && BROADCAST_FUNCTIONS.includes(frame[1]!)) {
      counters.broadcasts++;
      for (let each = 1; each <= 0xff; each++) if (this.owns(each)) this.obey(each, frame);
    } else {
      counters.other_units++;
      this.output.onTrace?.(rawLine(frame, `for unit ${unit}`));
    }
  }

  garbage(bytes: Uint8Array, badChecksum: boolean): void {
    this.settings.counters[badChecksum ? 'bad_checksum' : 'bad_frames']++;
    this.output.onTrace?.(rawLine(bytes, badChecksum ? 'bad checksum' : 'not a request'));
  }

  private owns(unit: number): boolean {
    return this.door.device.hasUnit?.(unit) ?? unit === this.settings.unit;
  }

  private serveFor(unit: number, frame: Uint8Array): Outcome {
    this.request.unit = unit;
    return this.serve(frame, 1, frame.length - CRC_SIZE);
  }

  private obey(unit: number, frame: Uint8Array): void {
    const outcome = this.serveFor(unit, frame);
    if (this.output.onTrace) this.trace(frame, outcome, false);
    this.passage?.arrived();
  }

  private answer(frame: Uint8Array, outcome: Outcome): void {
    const { request, passage } = this;
    const absent =
      outcome === Outcome.NoSuchUnit &&
      !passage?.faults.some((fault) => fault.type === 'exception' && fault.code === 11);
    if (this.output.onTrace) this.trace(frame, outcome, !absent);
    if (absent) return;
    const reply = Buffer.allocUnsafe(LARGEST_RTU_FRAME);
    reply[0] = request.unit;
    const size = putCrc(reply, encodeReply(reply, 1, request, outcome));
    if (passage?.reply === 'garbled') reply[size - 1]! ^= 0xff;
    this.output.send(reply.subarray(0, size), passage);
  }
}
