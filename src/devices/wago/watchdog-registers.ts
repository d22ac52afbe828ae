import { accepting, anyValue, type Register, type RegisterEntry, run } from '../register.ts';
import { isKey, type StoredSettings, type WatchdogSettings } from './settings.ts';
import type { Watchdog } from './watchdog.ts';

/** The manuals allow one word per access. On hardware two have been seen to work, and 32 to fail. */
const LONGEST_READ = 2;

const isFlag = (value: number): boolean => value <= 1;

/** Registers 0x1000 to 0x100B, as they are after power-on. */
export function watchdogRegisters(watchdog: Watchdog, stored: () => StoredSettings): RegisterEntry[] {
  const isInactive = () => watchdog.isInactive;
  const store = (settings: Partial<WatchdogSettings>) => Object.assign(stored().watchdog, settings);
  // The alternative type must be able to start by itself after a restart, so its time is kept unasked.
  const change = (settings: Partial<WatchdogSettings>) => {
    watchdog.change(settings);
    const { alternative, closesConnections, time } = watchdog.settings;
    store({ alternative, closesConnections, ...(alternative && { time }) });
  };
  const flag = (name: string, key: 'alternative' | 'closesConnections'): Register => ({
    name,
    read: () => [Number(watchdog.settings[key])],
    write: accepting(isFlag, (value) => change({ [key]: value === 1 })),
  });
  const lockedWhileActive = (name: string, key: 'time' | 'lowMask' | 'highMask'): Register => ({
    name,
    read: () => [watchdog.settings[key]],
    write: accepting(isInactive, (value) => {
      change({ [key]: value });
      if (key === 'lowMask' && value !== 0) watchdog.run();
    }),
  });

  const registers: Register[] = [
    lockedWhileActive('watchdog time', 'time'),
    lockedWhileActive('watchdog mask for functions 1-16', 'lowMask'),
    lockedWhileActive('watchdog mask for functions 17-32', 'highMask'),
    {
      name: 'watchdog trigger',
      read: () => [watchdog.trigger],
      write: accepting(
        (value) => isInactive() || value !== watchdog.trigger,
        (value) => {
          watchdog.trigger = value;
          if (value !== 0 || !isInactive()) watchdog.run();
        },
      ),
    },
    {
      name: 'watchdog least time left',
      read: () => [watchdog.reserve],
      write: accepting(
        (value) => value !== 0,
        (value) => {
          watchdog.reserve = value;
        },
      ),
    },
    command('watchdog stop sequence', anyValue, (value, previous) => {
      if (previous === 0xaaaa && value === 0x5555) watchdog.stop();
    }),
    { name: 'watchdog status', read: () => [watchdog.state] },
    command('watchdog restart', isFlag, (value) => {
      if (value === 1 && !isInactive()) watchdog.run();
    }),
    command(
      'watchdog stop',
      (value) => value === 0 || isKey(value),
      (value) => {
        if (value !== 0) watchdog.stop();
      },
    ),
    flag('watchdog closes connections', 'closesConnections'),
    flag('watchdog type', 'alternative'),
  ];
  const save: Register = { name: 'watchdog save', write: accepting(isKey, () => store(watchdog.settings)) };
  return [...run(0x1000, registers, LONGEST_READ), [0x100b, save]];
}

/** A register that acts on a write, and reads back the last value that it accepted. */
function command(
  name: string,
  accepts: (value: number) => boolean,
  act: (value: number, previous: number) => void,
): Register {
  let last = 0;
  return {
    name,
    read: () => [last],
    write: accepting(accepts, (value) => {
      act(value, last);
      last = value;
    }),
  };
}
