import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { word } from '../../files/schemas.ts';
import type { Door } from '../../io/door.ts';
import type { CouplerSettings } from './config-views.ts';
import { peekAt, writeAt } from './registers.ts';

const REGISTERS = {
  time: 0x1000,
  lowMask: 0x1001,
  highMask: 0x1002,
  status: 0x1006,
  closes: 0x1009,
  type: 0x100a,
  save: 0x100b,
  idle: 0x1030,
  mac: 0x1031,
  delay: 0x1037,
} as const;
const SAVE_KEY = 0xaa55;
const UNIT_MS = 100;

const inUnits = z
  .int()
  .min(0)
  .max(0xffff * UNIT_MS)
  .refine((ms) => ms % UNIT_MS === 0, { error: `a multiple of ${UNIT_MS}` });

export const couplerChangeSchema = z
  .strictObject({
    watchdog: z
      .strictObject({
        type: z.enum(['standard', 'alternative']),
        timeMs: inUnits,
        masks: z.tuple([word, word]),
        closeOnTimeout: z.boolean(),
      })
      .partial(),
    idleTimeoutMs: inUnits,
    responseDelayMs: word,
    mac: z.string(),
  })
  .partial();

export const hasCouplerSettings = ({ device }: Door): boolean => 'watchdogLowMask' in (device.retained?.() ?? {});

const read = (door: Door, register: keyof typeof REGISTERS): number =>
  peekAt(door, { address: REGISTERS[register] })[0]!;

export function readCouplerSettings(door: Door): CouplerSettings {
  const digits = peekAt(door, { address: REGISTERS.mac }, 3).map((each) => each.toString(16).padStart(4, '0'));
  return {
    watchdog: {
      type: read(door, 'type') === 1 ? 'alternative' : 'standard',
      timeMs: read(door, 'time') * UNIT_MS,
      masks: [read(door, 'lowMask'), read(door, 'highMask')],
      closeOnTimeout: read(door, 'closes') === 1,
    },
    idleTimeoutMs: read(door, 'idle') * UNIT_MS,
    responseDelayMs: read(door, 'delay'),
    mac: digits.join('').toUpperCase().match(/../g)!.join(':'),
  };
}

/** Writes the registers that change, as a master would, and has the coupler retain them. A refusal changes nothing. */
export function writeCouplerSettings(door: Door, change: z.output<typeof couplerChangeSchema>): void {
  const { watchdog = {}, idleTimeoutMs, responseDelayMs } = change;
  const scaled = (ms: number | undefined) => ms && ms / UNIT_MS;
  const flag = (value: unknown, on: unknown) => (value === undefined ? undefined : Number(value === on));
  // Those that can be refused come first, and of them the first mask last, because writing it starts the watchdog.
  const wanted = [
    ['delay', responseDelayMs],
    ['time', scaled(watchdog.timeMs)],
    ['highMask', watchdog.masks?.[1]],
    ['lowMask', watchdog.masks?.[0]],
    ['idle', scaled(idleTimeoutMs)],
    ['closes', flag(watchdog.closeOnTimeout, true)],
    ['type', flag(watchdog.type, 'alternative')],
  ] as const;
  const writes = wanted.filter(([register, value]) => value !== undefined && value !== read(door, register));
  const delay = read(door, 'delay');
  for (const [register, value] of writes) {
    try {
      writeAt(door, { address: REGISTERS[register] }, value!);
    } catch (error) {
      if (read(door, 'delay') !== delay) writeAt(door, { address: REGISTERS.delay }, delay);
      if (register === 'delay' || read(door, 'status') === 0) throw error;
      throw new UserError(
        `${(error as Error).message}: the time and the masks are locked while the watchdog is active`,
      );
    }
  }
  const ofWatchdog = writes.some(([register]) => register !== 'delay' && register !== 'idle');
  if (ofWatchdog) writeAt(door, { address: REGISTERS.save }, SAVE_KEY);
}
