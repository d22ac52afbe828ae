import { connect, type Socket } from 'node:net';
import type { Link } from '../../io/link.ts';
import { Outcome, type Transaction } from '../../io/transaction.ts';
import type { Endpoint } from '../listen.ts';
import { decodeReply, encodeRequest } from './client-pdu.ts';
import { FrameReader, frameId, frameUnit, HEADER_SIZE, LARGEST_FRAME, putHeader } from './mbap.ts';

const FIRST_RETRY_MS = 20;
const LONGEST_RETRY_MS = 500;
const CONNECT_TIMEOUT_MS = 3000;
/** Room for any `Transaction`, so that one too large for a frame is noticed rather than cut short. */
const REQUEST_ROOM = 2 * LARGEST_FRAME;

interface InFlight {
  readonly request: Transaction;
  readonly onReply: (outcome: Outcome) => void;
}

/** A Modbus TCP master's connection to one device. It connects, and reconnects, until it is closed. */
export class ModbusTcpClient implements Link {
  private socket: Socket | undefined = undefined;
  private established = false;
  private inFlight: InFlight | undefined = undefined;
  private timer: NodeJS.Timeout | undefined = undefined;
  private retryMs = FIRST_RETRY_MS;
  private lastId = 0;
  private closed = false;

  constructor(private readonly endpoint: Endpoint) {
    this.connect();
  }

  get connected(): boolean {
    return this.established;
  }

  /** Numbers the request itself, in `request.id`. */
  send(request: Transaction, onLateReply: (outcome: Outcome) => void): Outcome {
    if (this.inFlight) throw new Error('a request is already in flight; wait for its reply or abandon it');
    if (!this.established) return Outcome.DeviceFailure;
    const frame = Buffer.allocUnsafe(REQUEST_ROOM);
    const end = encodeRequest(frame, HEADER_SIZE, request);
    if (end > LARGEST_FRAME) return Outcome.BadLength;
    request.id = this.lastId = (this.lastId + 1) & 0xffff;
    putHeader(frame, 0, end, request);
    this.inFlight = { request, onReply: onLateReply };
    this.socket!.write(frame.subarray(0, end));
    return Outcome.Pending;
  }

  /** Also drops the connection: a peer that has died without a word would otherwise look connected for minutes. */
  abandon(): void {
    this.inFlight = undefined;
    if (this.established) this.drop();
  }

  /** A request in flight gets no reply. */
  close(): void {
    this.closed = true;
    this.inFlight = undefined;
    this.drop();
  }

  private connect(): void {
    const { host, port } = this.endpoint;
    const socket = connect({ host, port, noDelay: true });
    this.socket = socket;
    const drop = () => {
      if (this.socket === socket) this.drop();
    };
    // Bytes that follow a frame were sent before the next request was, so they cannot answer it.
    let expected: InFlight | undefined;
    const reader = new FrameReader({
      frame: (bytes, start, end) => {
        if (!expected || expected !== this.inFlight || !this.takeReply(expected, bytes, start, end)) drop();
      },
      badFrame: drop,
    });
    this.timer = setTimeout(drop, CONNECT_TIMEOUT_MS);
    socket.on('connect', () => {
      clearTimeout(this.timer);
      this.established = true;
    });
    socket.on('data', (chunk: Buffer) => {
      expected = this.inFlight;
      reader.push(chunk);
    });
    socket.on('error', drop).on('end', drop).on('close', drop);
  }

  /** False if the frame does not answer the request; nothing more from that connection can then be believed. */
  private takeReply({ request, onReply }: InFlight, bytes: Uint8Array, start: number, end: number): boolean {
    if (frameId(bytes, start) !== request.id || frameUnit(bytes, start) !== request.unit) return false;
    const outcome = decodeReply(bytes, start + HEADER_SIZE, end, request);
    if (outcome === undefined) return false;
    this.inFlight = undefined;
    this.retryMs = FIRST_RETRY_MS;
    onReply(outcome);
    return true;
  }

  private drop(): void {
    const { inFlight } = this;
    clearTimeout(this.timer);
    this.socket?.destroy();
    this.socket = this.inFlight = undefined;
    this.established = false;
    if (!this.closed) this.timer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    inFlight?.onReply(Outcome.DeviceFailure);
  }
}
