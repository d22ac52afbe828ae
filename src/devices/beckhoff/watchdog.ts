import { MILLISECOND } from '../../core/clock.ts';
import type { DeviceHost } from '../../io/device.ts';
import type { Transaction } from '../../io/transaction.ts';

/** What a BK9000 keeps through a restart, in the units of its registers. */
export interface Settings {
  watchdogTime: number;
  /** 1: any request feeds the watchdog. 0: only writes do. */
  watchdogType: number;
  fastMode: number;
}

const STATES = ['inactive', 'running', 'expired'] as const;

/** The timer that switches the outputs off when the master that writes them falls silent. */
export class Watchdog {
  state: (typeof STATES)[number] = 'inactive';
  /** The master whose write started it. */
  private owner = '';
  private fedAt = 0;

  constructor(
    private readonly host: DeviceHost,
    private readonly settings: Readonly<Settings>,
    private readonly clearOutputs: () => void,
  ) {}

  /** 0, 1 or 2, as on every device. */
  get code(): number {
    return STATES.indexOf(this.state);
  }

  get elapsedMs(): number {
    return this.state === 'running' ? Math.floor((this.host.clock.now - this.fedAt) / MILLISECOND) : 0;
  }

  /** Whether another master supplies the outputs. */
  shutsOut({ origin, master }: Transaction): boolean {
    return this.state === 'running' && origin !== 'bench' && master !== this.owner;
  }

  /** A master's request has succeeded. */
  hear({ master, writeCount }: Transaction, wroteOutputs: boolean): void {
    const { settings } = this;
    if (this.state === 'inactive' && wroteOutputs && settings.watchdogTime > 0) {
      this.owner = master;
      this.enter('running');
    }
    if (master === this.owner && (writeCount > 0 || settings.watchdogType === 1)) this.fedAt = this.host.clock.now;
  }

  tick(): void {
    if (this.state !== 'running') return;
    if (this.host.clock.now - this.fedAt > this.settings.watchdogTime * MILLISECOND) this.expire();
  }

  expire(): void {
    if (this.state === 'expired') return;
    this.enter('expired');
    this.clearOutputs();
  }

  /** The next write of outputs starts it again. */
  reset(): void {
    if (this.state !== 'inactive') this.enter('inactive');
  }

  private enter(state: Watchdog['state']): void {
    this.state = state;
    this.host.outputsLocked(state === 'expired');
    this.host.watchdogChanged(state);
  }
}
