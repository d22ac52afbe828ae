import type { Microseconds } from '../../core/clock.ts';
import type { Fault, FaultFilter } from '../../core/commands.ts';
import { formatValue, type Signal, tidy } from '../../core/signals.ts';
import type { Bench } from '../bench.ts';
import type { Deed } from '../live/index.ts';
import { type HandStep, written } from './expectations.ts';

const TIMES_OF_A_FAULT = ['for', 'time', 'per', 'gap'];

export const literal = ({ digital }: Signal, value: number): string | number =>
  digital ? (value ? 'ON' : 'OFF') : tidy(value);

const faultAsWritten = (fault: Fault): object =>
  Object.fromEntries(
    Object.entries(fault).map(([key, value]) => [
      key,
      TIMES_OF_A_FAULT.includes(key) && value ? written(value) : value,
    ]),
  );

export type ReplayableDeed = Exclude<Deed, { type: 'write' | 'resetStatistics' }>;

/** What a hand has done, as the steps of a scenario. */
export class HandSteps {
  readonly all: HandStep[] = [];
  private readonly faults = new Map<number, Fault>();
  private readonly pulses = new Map<Signal, { from: Microseconds; to: Microseconds; step: HandStep['step'] }>();

  constructor(private readonly bench: Bench) {}

  add(deed: ReplayableDeed): void {
    const described = this.describe(deed);
    if (described) this.all.push({ time: this.bench.clock.now, step: described[0], text: described[1] });
    for (const { id, fault } of this.bench.faults.active) this.faults.set(id, fault);
  }

  private describe(deed: ReplayableDeed): [step: HandStep['step'], text: string] | undefined {
    switch (deed.type) {
      case 'fault':
        return [{ fault: faultAsWritten(deed.fault) }, `the ${deed.fault.type} fault`];
      case 'clearFault': {
        const filter = this.withoutId(deed.filter);
        return filter && [{ clear_fault: filter }, `the end of the ${filter.type ?? 'last'} fault`];
      }
      case 'maintenanceReset':
        return [{ maintenance_reset: deed.parameter ?? true }, 'maintenance'];
      case 'restartPlc':
        return [{ restart: deed.kind }, `a ${deed.kind} restart`];
      case 'release':
        return [{ release: deed.signal }, `the release of ${deed.signal}`];
    }
    const signal = this.bench.signals.get(deed.signal);
    const { name } = signal;
    const [value, shown] = [literal(signal, deed.value), formatValue(signal, deed.value)];
    if (deed.type === 'pulse') return this.pulse(signal, value, deed.length);
    this.pulses.delete(signal);
    if (deed.type === 'ramp') return [{ ramp: name, to: value, over: written(deed.length) }, `a ramp of ${name}`];
    return [{ [deed.type]: { [name]: value } }, `${name} ${deed.type === 'force' ? 'is forced to' : '='} ${shown}`];
  }

  /** A hand's pulse on top of another prolongs it, where a scenario's would wait its turn. */
  private pulse(signal: Signal, to: string | number, length: Microseconds): [HandStep['step'], string] | undefined {
    const { now } = this.bench.clock;
    const last = this.pulses.get(signal);
    if (last && last.step.to === to && now <= last.to) {
      last.to = now + length;
      last.step.for = written(last.to - last.from);
      return undefined;
    }
    const step = { pulse: signal.name, to, for: written(length) };
    this.pulses.set(signal, { from: now, to: now + length, step });
    return [step, `a pulse of ${signal.name}`];
  }

  /** A fault's number means nothing in another run. */
  private withoutId(filter: FaultFilter): FaultFilter | undefined {
    if (filter.id === undefined) return filter;
    const fault: FaultFilter | undefined = this.faults.get(filter.id);
    return fault && { type: fault.type, node: fault.node, signal: fault.signal, unit: fault.unit };
  }
}
