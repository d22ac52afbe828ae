import type { Microseconds } from '../../core/clock.ts';
import { type Channel, isInput, type ProcessImage, writeChannel } from '../../io/channel.ts';
import type { DeviceHost } from '../../io/device.ts';

const STATES = ['inactive', 'running', 'expired'] as const;

/** A unit's guard against a silent master. The first request starts it, and the next one after expiry revives it. */
export class UnitTimeout {
  /** 0, 1 or 2, as on every device. */
  state = 0;
  private deadline = Number.POSITIVE_INFINITY;

  /** `channels` are those of the unit that have an `onTimeout` value. */
  constructor(
    private readonly host: DeviceHost,
    private readonly image: ProcessImage,
    private readonly after: Microseconds,
    private readonly channels: readonly Channel[],
  ) {}

  feed(): void {
    this.deadline = this.host.clock.now + this.after;
    if (this.state !== 1) this.enter(1);
  }

  tick(): void {
    if (this.host.clock.now > this.deadline) this.expire();
  }

  expire(): void {
    if (this.state === 2) return;
    const { image, channels } = this;
    this.deadline = Number.POSITIVE_INFINITY;
    for (const channel of channels) {
      writeChannel(isInput(channel.type) ? image.inputs : image.outputs, channel, channel.onTimeout!);
    }
    this.enter(2);
    this.host.outputsCleared('watchdog', channels);
  }

  private enter(state: number): void {
    this.state = state;
    this.host.outputsLocked(state === 2, this.channels[0]!.wire.unit);
    this.host.watchdogChanged(STATES[state]!);
  }
}
