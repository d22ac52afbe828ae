import { MILLISECOND } from '../core/clock.ts';
import type { Passage } from '../io/wire-faults.ts';
import { DelayLine } from './delay-line.ts';
import type { Session } from './session.ts';

/** The way to one master. */
export interface Carrier {
  write(bytes: Buffer): void;
  /** Held bytes have left, or have been lost to a pulled cable. */
  onReleased?(): void;
}

/** Sends one master's replies in order, as late, as broken up and as seldom as the device and the faults have it. */
export class Outbox {
  private readonly held = new DelayLine();
  private faultedHeld = 0;
  /** A master that has asked again may have given up on its earlier requests, so only its latest counts as answered. */
  private awaited: Passage | undefined = undefined;

  constructor(
    private readonly session: Pick<Session, 'door'>,
    private readonly carrier: Carrier,
  ) {}

  get isEmpty(): boolean {
    return this.held.isEmpty;
  }

  get isFull(): boolean {
    return this.held.isFull;
  }

  get isBehind(): boolean {
    return this.faultedHeld > 0;
  }

  send(replies: Buffer, passage?: Passage): void {
    const delay = this.session.door.replyDelay;
    if (passage) this.sendOver(passage, replies, delay);
    else if (delay === 0 && this.held.isEmpty) this.carrier.write(replies);
    else this.hold(replies, delay);
  }

  /** The master has closed its end, perhaps because it was tired of waiting. */
  masterLeft(): void {
    this.awaited = undefined;
  }

  clear(): void {
    this.held.clear();
    this.faultedHeld = 0;
  }

  private sendOver(passage: Passage, reply: Buffer, usualDelay: number): void {
    this.awaited = passage;
    if (!passage.replies) return;
    const bytes = passage.reply === 'truncated' ? reply.subarray(0, -1) : reply;
    const delay = usualDelay + passage.delay;
    if (delay + passage.gap === 0 && this.held.isEmpty) {
      this.carrier.write(bytes);
      passage.arrived();
      return;
    }
    const cut = passage.gap > 0 ? bytes.length >> 1 : 0;
    let whole = true;
    if (cut > 0) this.hold(bytes.subarray(0, cut), delay, (sent) => (whole = sent));
    const isLate = passage.lateness > 0;
    if (isLate) this.faultedHeld++;
    const onLeft = (sent: boolean) => {
      if (isLate) this.faultedHeld--;
      if (sent && whole && this.awaited === passage) passage.arrived();
    };
    this.hold(bytes.subarray(cut), delay, onLeft, passage.gap);
  }

  private hold(bytes: Buffer, delay: number, onLeft?: (sent: boolean) => unknown, pause = 0): void {
    const release = () => {
      const sent = !this.session.door.cablePulled;
      if (sent) this.carrier.write(bytes);
      onLeft?.(sent);
      this.carrier.onReleased?.();
    };
    this.held.hold({ size: bytes.length, release, pauseMs: pause / MILLISECOND }, delay / MILLISECOND);
  }
}
