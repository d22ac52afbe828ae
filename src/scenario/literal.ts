import { z } from 'zod';
import { parseDuration, toMs } from '../core/clock.ts';
import { isStateWord, parseValue, type Signal } from '../core/signals.ts';
import type { Entry } from '../files/entry.ts';
import type { Rig } from './rig.ts';

export const literalSchema = z.union([z.number(), z.boolean(), z.string()], { error: 'ON, OFF or a number' });

/** A value written for a signal, or undefined if it is none. A PLC's TIME counts in milliseconds. */
export function readLiteral(written: unknown, signal: Signal, rig: Rig): number | undefined {
  const value = parseValue(written);
  if (signal.digital) return value === 0 || value === 1 ? value : undefined;
  // A variable has no declared type, so it may serve as a flag.
  if (value !== undefined) return isStateWord(written) && signal.role !== 'variable' ? undefined : value;
  if (typeof written !== 'string') return undefined;

  const wanted = written.trim().toLowerCase();
  const named = [...(rig.valueNames(signal) ?? [])].find(([name]) => name.toLowerCase() === wanted);
  const time = signal.name.startsWith('plc.') ? parseDuration(written) : undefined;
  return named?.[1] ?? (time === undefined ? undefined : toMs(time));
}

export function requireLiteral(entry: Entry, signal: Signal, rig: Rig): number {
  const value = readLiteral(entry.content, signal, rig);
  if (value !== undefined) return value;
  const takes = signal.digital ? 'is digital and takes ON or OFF' : 'is analog and takes a number';
  throw entry.error(`"${signal.name}" ${takes}, not ${JSON.stringify(entry.value)}`);
}
