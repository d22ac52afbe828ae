import type { Rail } from '../modules/rail.ts';
import { accepting, anyValue, constant, type Register, run, textWords } from '../register.ts';
import type { Settings, Watchdog } from './watchdog.ts';

interface Parts {
  readonly rail: Rail;
  readonly settings: Settings;
  readonly watchdog: Watchdog;
  busBroken(): boolean;
  settingsChanged(): void;
}

const Status = { BusError: 0x0001, WatchdogExpired: 0x8000 } as const;
const RESET_KEYS = [0xbecf, 0xaffe] as const;

/** A register that reads back what was written, and hands the value before it to `act`. */
function memory(name: string, act?: (value: number, previous: number) => void): Register {
  let last = 0;
  const write = accepting(anyValue, (value) => {
    act?.(value, last);
    last = value;
  });
  return { name, read: () => [last], write };
}

/** The coupler's own registers, each one word. */
export function couplerRegisters({
  rail,
  settings,
  watchdog,
  busBroken,
  settingsChanged,
}: Parts): Map<number, Register> {
  const setting = (name: string, key: keyof Settings, accepts: (value: number) => boolean): Register => ({
    name,
    read: () => [settings[key]],
    write: accepting(accepts, (value) => {
      if (settings[key] === value) return;
      settings[key] = value;
      settingsChanged();
    }),
  });
  const status = () =>
    (busBroken() ? Status.BusError : 0) | (watchdog.state === 'expired' ? Status.WatchdogExpired : 0);
  const { inputs, outputs } = rail;
  return new Map([
    ...run(
      0x1000,
      textWords('BK9000', 7).map((word) => constant('identification', word)),
    ),
    ...run(0x100a, [
      constant('PLC interface', 0),
      constant('terminal diagnosis', 0),
      { name: 'coupler status', read: () => [status()] },
    ]),
    ...run(0x1010, [
      constant('bits of analog outputs', 16 * outputs.words),
      constant('bits of analog inputs', 16 * inputs.words),
      constant('number of digital outputs', outputs.bits),
      constant('number of digital inputs', inputs.bits),
    ]),
    [0x1020, { name: 'watchdog time elapsed', read: () => [watchdog.elapsedMs] }],
    ...run(0x110a, [memory('PLC interface'), memory('terminal diagnosis')]),
    ...run(0x1120, [
      setting('watchdog time', 'watchdogTime', () => watchdog.state !== 'running'),
      memory('watchdog reset', (value, previous) => {
        if (previous === RESET_KEYS[0] && value === RESET_KEYS[1]) watchdog.reset();
      }),
      setting('watchdog type', 'watchdogType', (value) => value <= 1),
      setting('fast Modbus mode', 'fastMode', (value) => value <= 1),
    ]),
  ]);
}
