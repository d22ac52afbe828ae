import { type Signal, tidy } from '../../core/signals.ts';
import type { Bench } from '../bench.ts';
import { InputPoint } from '../points/input-point.ts';
import { OutputPoint } from '../points/output-point.ts';
import type { Point } from '../points/point.ts';
import type { BenchChannel, BenchChannels } from './channels.ts';
import type { OverlaysView, Reading, Readings } from './views.ts';

export const FORCED = 1;
export const FAULTED = 2;

const shown = (value: number): number | null => (Number.isFinite(value) ? tidy(value) : null);

function flagsOf(point: Point | undefined): number {
  if (point instanceof OutputPoint) return point.forced ? FORCED : 0;
  if (!(point instanceof InputPoint)) return 0;
  return (point.forcedTo === undefined ? 0 : FORCED) | (point.faults.length > 0 ? FAULTED : 0);
}

const channelReading = ({ value, counts, point }: BenchChannel): Reading => [
  shown(value),
  shown(counts),
  flagsOf(point),
];

function signalReading(signal: Signal, { wiring }: Bench, channels: BenchChannels): Reading {
  const point = wiring.pointOf(signal);
  const channel = point instanceof InputPoint || point instanceof OutputPoint ? channels.of(point) : undefined;
  return [shown(signal.value), channel ? shown(channel.counts) : null, flagsOf(point)];
}

/** Of every channel, alias and variable. */
export function readingsOf(bench: Bench, channels: BenchChannels): Readings {
  // A user may name a signal `__proto__`.
  const readings: Readings = Object.create(null);
  for (const [name, signal] of bench.signals.declared) readings[name] = signalReading(signal, bench, channels);
  for (const channel of channels.all) readings[channel.key] = channelReading(channel);
  return readings;
}

export function overlaysOf({ wiring, faults }: Bench): OverlaysView {
  const forces = [
    ...wiring.inputs.flatMap(({ signal, forcedTo }) => (forcedTo === undefined ? [] : { signal, value: forcedTo })),
    ...wiring.outputs.flatMap(({ signal, forced }) => (forced ? { signal, value: signal.value } : [])),
  ];
  const listed = faults.active.map(({ id, fault, target, detail }) => ({
    ...{ id, type: fault.type, text: `${target}: ${detail}` },
    ...('signal' in fault ? { signal: target } : { node: target }),
  }));
  return {
    forces: forces.map(({ signal, value }) => ({ signal: signal.name, value: tidy(value) })),
    faults: listed,
  };
}
