import type { Clock, Microseconds } from '../core/clock.ts';
import type { Channel, ProcessImage } from './channel.ts';
import type { Outcome, Transaction } from './transaction.ts';

/** The most that one request may carry, and the most masters at a time. */
export interface DeviceLimits {
  readonly functionCodes: readonly number[];
  readonly readBits: number;
  readonly writeBits: number;
  readonly readWords: number;
  readonly writeWords: number;
  readonly connections: number;
}

/** What a master has had a device do. `settings retained`: what it keeps through a restart has changed. */
export type DeviceNotice = 'bus reset' | 'restart' | 'factory reset' | 'settings retained';

/** The settings that a device keeps without power, in the units of its registers. */
export type RetainedSettings = Readonly<Record<string, number>>;

/** What a device needs from its surroundings, and what it tells them. */
export interface DeviceHost {
  readonly clock: Clock;
  /** How many masters are connected. */
  readonly connections: number;
  /** The device has just set its own outputs to 0, or `only` some of them to their safe values. */
  outputsCleared(cause: 'watchdog' | 'restart', only?: readonly Channel[]): void;
  /** The watchdog has started, stopped, expired or recovered. */
  watchdogChanged(state: 'inactive' | 'running' | 'expired'): void;
  /** A watchdog has taken over the outputs of the node or of one unit, or let them go. Other requests may still succeed. */
  outputsLocked(locked: boolean, unit?: number): void;
  /** Every connection is to be closed, once the reply under way has gone out. */
  closeConnections(): void;
  /** Comes once the device has acted, and before the reply has gone out. */
  notify(notice: DeviceNotice): void;
}

/** What the field gives to counters and encoders. These channels have words of their own, which no master sees. */
export interface Field {
  readonly channels: readonly Channel[];
  readonly words: Uint16Array;
  /** Has the modules act on what is in `words` now. */
  update(): void;
  /** Everything back to 0, for a new scenario. */
  reset(): void;
}

export interface AddressAccess {
  readonly bits: boolean;
  readonly write: boolean;
  readonly unit?: number;
  readonly functionCode?: number;
}

/**
 * A piece of remote I/O, as every profile presents it. Servers, the built-in PLC and scenarios reach it through a
 * `Door`, and know nothing else about it.
 */
export interface Device {
  readonly channels: readonly Channel[];
  /** Points that hold text. They lie in the image like channels, but no signal stands for them. */
  readonly texts?: readonly Channel[];
  readonly field?: Field | undefined;
  readonly image: ProcessImage;
  readonly limits: DeviceLimits;
  /** Its outputs may be settings, so a master must not write those that it does not use. */
  readonly hasSettings?: boolean;
  /** Values that a scenario reads as `device.NAME`: `watchdog`, `stats.BadAddress` and the like. */
  readonly status: ReadonlyMap<string, () => number>;
  /** How long a connection may stay silent; 0 for no limit. */
  readonly idleTimeout: Microseconds;
  readonly replyDelay: Microseconds;

  /** Left out by a device that answers to every unit. */
  hasUnit?(unit: number): boolean;
  /** Whether a request reads or writes the process image, as against the device's own registers. */
  isProcessData(transaction: Transaction): boolean;
  /** Carries out a request that is within `limits`. A refused request changes no output. */
  execute(transaction: Transaction): Outcome;
  /** Hears how every request ended, including those refused before `execute`: for statistics and the watchdog. */
  account(transaction: Transaction, outcome: Outcome): void;
  /** Called at the start of every tick, after the clock has advanced. */
  tick(): void;
  /** What an address means on this device, for traces: `%IW3 input word`, `watchdog time`, `illegal area`. */
  describeAddress(address: number, access: AddressAccess): string;

  /** Both are left out by a device that retains nothing. */
  retained?(): RetainedSettings;
  /** Takes up retained settings as at power-on. It ignores a key that it lacks, and a value that it cannot hold. */
  restore?(settings: RetainedSettings): void;

  /** Faults that show inside the device. A profile leaves out those that it does not have. */
  expireWatchdog?(): void;
  /** Ends an expiry without the master's help. With `resume`, a timer that only a register can start runs on. */
  recoverWatchdog?(options?: { resume: boolean }): void;
  setDiagnosis?(diagnosis: { module: number; channel: number; value: number }): void;
  setErrorLed?(led: { code: number; argument: number }): void;
  /** Shows or clears whatever the device displays while its local bus is broken. */
  showBusFault?(broken: boolean): void;
}

/** The unit that a request goes to when nothing names one. */
export const firstUnitOf = ({ channels }: Device): number => channels[0]?.wire.unit ?? 1;
