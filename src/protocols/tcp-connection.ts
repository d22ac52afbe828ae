import type { Socket } from 'node:net';
import { formatDuration, MILLISECOND } from '../core/clock.ts';
import type { Door } from '../io/door.ts';
import type { Passage } from '../io/wire-faults.ts';
import { type Carrier, Outbox } from './outbox.ts';
import type { Session, SessionMaker, SessionOutput } from './session.ts';

/** How long a closing connection waits for a master that does not take its last replies. */
const LINGER_MS = 1000;
const CLOSED_BY_MASTER = 'closed by the master';
const CLOSED_BY_DEVICE = 'closed by the device';

export interface ConnectionListener {
  readonly onTrace: ((line: string) => void) | undefined;
  /** Called once, when the connection gives up its slot. Its last replies may still be on their way. */
  onEnded(reason: string): void;
}

/** One master's socket: its pace, its delayed replies, its idle timeout and its end. */
export class TcpConnection implements SessionOutput, Carrier {
  readonly onTrace: ((line: string) => void) | undefined;
  readonly master: string;
  private readonly session: Session;
  private readonly outbox: Outbox;
  private timer: NodeJS.Timeout | undefined = undefined;
  private lastHeardAt = performance.now();
  private serving = false;
  private ended = false;
  /** The device has closed the connection, but the master cannot learn of it yet. */
  private closeIsDue = false;

  constructor(
    private readonly socket: Socket,
    door: Door,
    makeSession: SessionMaker,
    private readonly listener: ConnectionListener,
  ) {
    this.onTrace = listener.onTrace;
    this.master = socket.remoteAddress ?? '';
    this.session = makeSession(door, this);
    this.outbox = new Outbox(this.session, this);
    door.connections++;
    socket.on('data', (chunk: Buffer) => this.receive(chunk));
    socket.on('drain', () => this.pace());
    socket.on('end', () => {
      this.outbox.masterLeft();
      this.end(CLOSED_BY_MASTER);
    });
    socket.on('error', () => this.destroy('reset by the master'));
    socket.on('close', () => this.destroy(CLOSED_BY_MASTER));
    // As on the device, a new idle timeout applies to later connections only.
    const { idleTimeout } = door.device;
    if (idleTimeout > 0) this.watchIdleness(idleTimeout);
  }

  get isBehind(): boolean {
    return this.outbox.isBehind;
  }

  send(replies: Buffer, passage?: Passage): void {
    if (passage?.reply === 'reset') {
      this.socket.resetAndDestroy();
      this.destroy('reset by a fault');
      return;
    }
    this.outbox.send(replies, passage);
    if (!this.outbox.isEmpty) this.pace();
  }

  write(bytes: Buffer): void {
    if (!this.socket.write(bytes)) this.pace();
  }

  onReleased(): void {
    this.pace();
    if (this.ended && this.outbox.isEmpty) this.finish();
  }

  rebind(door: Door): void {
    if (!this.ended) {
      this.door.connections--;
      door.connections++;
    }
    this.session.door = door;
  }

  /** Only the reply to the request that caused this still goes out. */
  closeForDevice(): void {
    this.session.stop();
    this.closeIsDue = true;
    if (this.serving) return;
    this.outbox.clear();
    if (this.ended) this.finish();
    else if (!this.door.cablePulled) this.end(CLOSED_BY_DEVICE);
    else this.pace();
  }

  destroy(reason: string): void {
    this.giveUpSlot(reason);
    clearTimeout(this.timer);
    this.outbox.clear();
    this.socket.destroy();
  }

  private get door(): Door {
    return this.session.door;
  }

  private receive(chunk: Buffer): void {
    this.lastHeardAt = performance.now();
    this.serving = true;
    this.session.receive(chunk);
    this.serving = false;
    if (this.closeIsDue && !this.door.cablePulled) this.end(CLOSED_BY_DEVICE);
  }

  /** Takes no more requests while replies pile up, so that a master that never reads costs bounded memory. */
  private pace(): void {
    if (this.socket.writableNeedDrain || this.outbox.isFull) this.socket.pause();
    else this.socket.resume();
  }

  private watchIdleness(timeout: number): void {
    // With the cable out, nothing may reach the master, not even the end of the connection.
    if (this.door.cablePulled) this.lastHeardAt = performance.now();
    const left = this.lastHeardAt + timeout / MILLISECOND - performance.now();
    if (left <= 0) this.destroy(`idle for ${formatDuration(timeout)}`);
    else this.timer = setTimeout(() => this.watchIdleness(timeout), Math.ceil(left));
  }

  private end(reason: string): void {
    if (this.ended) return;
    this.giveUpSlot(reason);
    if (this.outbox.isEmpty) this.finish();
  }

  private finish(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.socket.destroy(), LINGER_MS);
    this.socket.destroySoon();
  }

  private giveUpSlot(reason: string): void {
    if (this.ended) return;
    this.ended = true;
    this.session.stop();
    this.door.connections--;
    this.listener.onEnded(reason);
  }
}
