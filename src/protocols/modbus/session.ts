import type { Outcome } from '../../io/transaction.ts';
import type { Passage } from '../../io/wire-faults.ts';
import { rawLine, type Session } from '../session.ts';
import {
  type FrameHandler,
  FrameReader,
  frameId,
  frameUnit,
  garbleFrame,
  HEADER_SIZE,
  type HeaderFault,
  LARGEST_FRAME,
  putHeader,
} from './mbap.ts';
import { Responder } from './responder.ts';
import { encodeReply } from './server-pdu.ts';
import { outcomeName } from './trace.ts';

/** Replies are written one after another into a block of this size, so that a request allocates nothing. */
const BLOCK_SIZE = 64 * 1024;

/** Modbus with MBAP headers, as TCP and UDP carry it. */
export class ServerSession extends Responder implements Session, FrameHandler {
  private readonly reader = new FrameReader(this);
  private block = Buffer.allocUnsafe(BLOCK_SIZE);
  private sentUpTo = 0;
  private filledUpTo = 0;
  /** Part of the frame under way arrived while the cable was out. */
  private frameIsLost = false;

  /** Serves every request that the chunk completes, and sends their replies together. */
  receive(chunk: Uint8Array): void {
    // Frames are still counted off with the cable out, so that the first one afterwards is found.
    this.reader.push(chunk);
    if (this.door.cablePulled) this.frameIsLost = this.reader.isMidFrame;
    this.flush();
  }

  /** A datagram stands alone, so a frame that it leaves unfinished is a bad one. */
  receiveDatagram(datagram: Uint8Array, master: string): void {
    this.request.master = master;
    this.reader.push(datagram);
    this.reader.end();
    this.flush();
  }

  frame(bytes: Uint8Array, start: number, end: number): void {
    if (this.dropsFrame()) return;
    const { request } = this;
    request.id = frameId(bytes, start);
    request.unit = frameUnit(bytes, start);
    const outcome = this.serve(bytes, start + HEADER_SIZE, end);
    if (this.output.onTrace) this.trace(bytes.subarray(start, end), outcome);
    if (this.passage) this.replyOver(this.passage, outcome);
    else this.reply(outcome);
  }

  badFrame(bytes: Uint8Array, start: number, end: number, fault: HeaderFault): void {
    if (this.dropsFrame()) return;
    const { request } = this;
    request.id = frameId(bytes, start);
    request.unit = request.functionCode = request.readCount = request.writeCount = 0;
    this.door.conclude(request, fault);
    this.output.onTrace?.(rawLine(bytes.subarray(start, end), outcomeName(fault)));
  }

  private dropsFrame(): boolean {
    const lost = this.frameIsLost;
    this.frameIsLost = false;
    return lost || this.stopped || this.door.cablePulled;
  }

  private reply(outcome: Outcome): void {
    if (this.filledUpTo > BLOCK_SIZE - LARGEST_FRAME) {
      this.flush();
      this.block = Buffer.allocUnsafe(BLOCK_SIZE);
      this.sentUpTo = this.filledUpTo = 0;
    }
    const start = this.filledUpTo;
    this.filledUpTo = encodeReply(this.block, start + HEADER_SIZE, this.request, outcome);
    putHeader(this.block, start, this.filledUpTo, this.request);
  }

  private replyOver(passage: Passage, outcome: Outcome): void {
    this.flush();
    this.reply(outcome);
    if (passage.reply === 'garbled') garbleFrame(this.block, this.sentUpTo);
    this.flush(passage);
  }

  private flush(passage?: Passage): void {
    if (this.filledUpTo === this.sentUpTo) return;
    const replies = this.block.subarray(this.sentUpTo, this.filledUpTo);
    this.sentUpTo = this.filledUpTo;
    this.output.send(replies, passage);
  }
}
