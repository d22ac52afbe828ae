import { MILLISECOND } from '../../core/clock.ts';
import type { RetainedSettings } from '../../io/device.ts';
import { retainedWord } from '../retained.ts';

/** The unit of the watchdog time and of the idle timeout. */
export const TIME_UNIT = 100 * MILLISECOND;
export const LONGEST_RESPONSE_DELAY_MS = 32;

/** Either word confirms a command such as a restart. */
export const isKey = (word: number): boolean => word === 0xaa55 || word === 0x55aa;

export const BootMode = { BootP: 1, Dhcp: 2, StoredAddress: 4 } as const;

export interface WatchdogSettings {
  alternative: boolean;
  /** In `TIME_UNIT`s. */
  time: number;
  closesConnections: boolean;
  /** Which function codes feed the timer: 1 to 16, and 17 to 32. */
  lowMask: number;
  highMask: number;
}

/** What a coupler keeps through a restart, in the units of its registers. */
export interface StoredSettings {
  watchdog: WatchdogSettings;
  /** In `TIME_UNIT`s. */
  idleTimeout: number;
  responseDelayMs: number;
  typeOfService: number;
  bootMode: number;
  imageSettings: number;
}

export const factorySettings = (): StoredSettings => ({
  watchdog: { alternative: false, time: 100, closesConnections: false, lowMask: 0xffff, highMask: 0xffff },
  idleTimeout: 600,
  responseDelayMs: 0,
  typeOfService: 0,
  bootMode: BootMode.StoredAddress,
  imageSettings: 0,
});

export const flatten = ({ watchdog, ...others }: StoredSettings): RetainedSettings => ({
  watchdogAlternative: Number(watchdog.alternative),
  watchdogTime: watchdog.time,
  watchdogClosesConnections: Number(watchdog.closesConnections),
  watchdogLowMask: watchdog.lowMask,
  watchdogHighMask: watchdog.highMask,
  ...others,
});

export function restored(present: StoredSettings, saved: RetainedSettings): StoredSettings {
  const fallback = flatten(present);
  const take = (key: string, most?: number) => retainedWord(saved[key], most) ?? fallback[key]!;
  return {
    watchdog: {
      alternative: take('watchdogAlternative', 1) === 1,
      time: take('watchdogTime'),
      closesConnections: take('watchdogClosesConnections', 1) === 1,
      lowMask: take('watchdogLowMask'),
      highMask: take('watchdogHighMask'),
    },
    idleTimeout: take('idleTimeout'),
    responseDelayMs: take('responseDelayMs', LONGEST_RESPONSE_DELAY_MS),
    typeOfService: take('typeOfService'),
    bootMode: take('bootMode', BootMode.StoredAddress),
    imageSettings: take('imageSettings'),
  };
}

/** What a coupler says about itself. */
export interface Identity {
  readonly series: number;
  readonly item: number;
  readonly firmwareIndex: number;
  readonly firmwareMajor: number;
  readonly firmwareMinor: number;
  readonly description: string;
  readonly buildTime: string;
  readonly buildDate: string;
  readonly loader: string;
  /** Three words. */
  readonly mac: readonly number[];
}
