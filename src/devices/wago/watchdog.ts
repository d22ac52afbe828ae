import type { Clock } from '../../core/clock.ts';
import type { DeviceHost } from '../../io/device.ts';
import { TIME_UNIT, type WatchdogSettings } from './settings.ts';

/** As register 0x1006 shows it. */
const WatchdogState = { Inactive: 0, Running: 1, Expired: 2 } as const;
type WatchdogState = (typeof WatchdogState)[keyof typeof WatchdogState];
const STATE_NAMES = ['inactive', 'running', 'expired'] as const;

const EVERY_FUNCTION = -1;
const NO_RESERVE_SEEN = 0xffff;

/** The timer that switches the outputs off when the master falls silent. */
export class Watchdog {
  state: WatchdogState = WatchdogState.Inactive;
  /** An expired standard watchdog refuses process data until it is told to go on. */
  blocksProcessData = false;
  /** The value last written to the trigger register. */
  trigger = 0;
  settings: Readonly<WatchdogSettings>;
  private readonly clock: Clock;
  /** Bit n-1 is set if function n would now feed, start or revive the timer. */
  private heeded = 0;
  /** The request under way has stopped the timer or chosen its type, so it is not yet the one that starts it. */
  private justSetUp = false;
  private ranOut = false;
  private timeout = 0;
  private deadline = Number.POSITIVE_INFINITY;
  private leastLeft = NO_RESERVE_SEEN * TIME_UNIT;

  constructor(
    private readonly host: DeviceHost,
    settings: WatchdogSettings,
    private readonly clearOutputs: () => void,
  ) {
    this.clock = host.clock;
    this.settings = { ...settings };
    this.enter(WatchdogState.Inactive);
  }

  get isInactive(): boolean {
    return this.state === WatchdogState.Inactive;
  }

  /** The least time that was left at any feed, in `TIME_UNIT`s. Only an expiry makes it 0. */
  get reserve(): number {
    return this.leastLeft < 0 ? 0 : Math.max(1, Math.floor(this.leastLeft / TIME_UNIT));
  }

  set reserve(units: number) {
    this.leastLeft = units * TIME_UNIT;
  }

  /** A master's request has succeeded. */
  hear(functionCode: number): void {
    if (((this.heeded >> (functionCode - 1)) & 1) === 0) return;
    if (this.state === WatchdogState.Running) this.feed();
    else if (!this.justSetUp) this.run();
  }

  /** Ends a request that wrote to a register, after `hear`. */
  settle(): void {
    this.justSetUp = false;
  }

  tick(): void {
    if (this.clock.now > this.deadline) this.expire();
  }

  change(settings: Partial<WatchdogSettings>): void {
    const wasAlternative = this.settings.alternative;
    this.settings = { ...this.settings, ...settings };
    if (settings.alternative) this.justSetUp = true;
    this.enter(wasAlternative && !this.settings.alternative ? WatchdogState.Inactive : this.state);
  }

  /** Starts, feeds or revives the timer. With a time of 0 it cannot run. */
  run(): void {
    if (this.state === WatchdogState.Running) {
      this.feed();
      return;
    }
    this.timeout = this.settings.time * TIME_UNIT;
    this.deadline = this.clock.now + this.timeout;
    this.enter(this.timeout > 0 ? WatchdogState.Running : WatchdogState.Inactive);
  }

  stop(): void {
    this.justSetUp = true;
    this.enter(WatchdogState.Inactive);
  }

  expire(): void {
    if (this.state === WatchdogState.Expired) return;
    this.ranOut = this.state === WatchdogState.Running;
    this.leastLeft = -1;
    this.enter(WatchdogState.Expired);
    this.clearOutputs();
    if (this.settings.closesConnections) this.host.closeConnections();
  }

  recover(resume: boolean): void {
    if (!this.blocksProcessData) return;
    if (resume && this.ranOut) this.run();
    else this.enter(WatchdogState.Inactive);
  }

  powerOn(settings: WatchdogSettings): void {
    this.settings = { ...settings };
    this.trigger = 0;
    this.reserve = NO_RESERVE_SEEN;
    this.enter(WatchdogState.Inactive);
  }

  private feed(): void {
    const { now } = this.clock;
    const left = this.deadline - now;
    if (left < this.leastLeft) this.leastLeft = left;
    this.deadline = now + this.timeout;
  }

  private enter(state: WatchdogState): void {
    const { alternative, lowMask, highMask } = this.settings;
    const running = state === WatchdogState.Running;
    const changed = state !== this.state;
    this.state = state;
    this.blocksProcessData = state === WatchdogState.Expired && !alternative;
    if (alternative) this.heeded = EVERY_FUNCTION;
    else this.heeded = running ? lowMask | (highMask << 16) : 0;
    if (!running) this.deadline = Number.POSITIVE_INFINITY;
    if (changed) this.host.watchdogChanged(STATE_NAMES[state]);
  }
}
