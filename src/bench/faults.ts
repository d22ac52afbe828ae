import { formatDuration, type Microseconds, toMs } from '../core/clock.ts';
import { type Fault, type FaultFilter, isWireFault, SENSOR_FAULTS } from '../core/commands.ts';
import { type SourcePosition, UserError } from '../core/errors.ts';
import { tidy } from '../core/signals.ts';
import type { Bench } from './bench.ts';
import { type Effect, nodeEffect, sensorEffect, wireEffect } from './fault-effects.ts';
import { InputPoint } from './points/input-point.ts';

type At = SourcePosition | undefined;

const NEVER = Number.POSITIVE_INFINITY;

export interface ActiveFault {
  /** What `FaultFilter.id` takes. */
  readonly id: number;
  readonly fault: Fault;
  /** The name of its node or signal. */
  readonly target: string;
  /** In words: `delay of 200 ms, unit 3, for 5 s`. */
  readonly detail: string;
  readonly sinceMs: number;
  readonly untilMs?: number;
  /** For a wire fault: how many requests it has struck. */
  readonly struck?: number;
}

interface InForce {
  readonly id: number;
  readonly fault: Fault;
  readonly target: string;
  readonly effect: Effect;
  readonly since: Microseconds;
  readonly until: Microseconds;
}

export function faultDetail(fault: Fault): string {
  const { type, node, signal, time, rate, per, ...rest }: Record<string, unknown> = { ...fault };
  const settings = Object.entries(rest)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} ${key === 'for' || key === 'gap' ? formatDuration(value as number) : value}`);
  if (fault.type === 'delay') return [`delay of ${formatDuration(fault.time)}`, ...settings].join(', ');
  if (fault.type === 'drift') return [`drift of ${rate} in ${formatDuration(fault.per)}`, ...settings].join(', ');
  return [type, ...settings].join(', ');
}

/** A fault takes the place of an earlier one of its kind in the same place. */
function placeOf(fault: Fault, target: string): string {
  const scope = isWireFault(fault) ? [fault.unit, fault.table, fault.access, fault.address, fault.count] : [];
  return JSON.stringify([fault.type, target, 'slot' in fault && fault.slot, scope]);
}

const cutsOff = (fault: Fault): boolean => !('signal' in fault) && fault.type !== 'diagnosis' && fault.type !== 'led';

/** The faults in force on a bench. An expired watchdog is not among them: only a master can recover it. */
export class Faults {
  /** When the next one runs out. */
  nextEnd: Microseconds = NEVER;
  /** Of wire faults that ended without having struck. */
  readonly warnings = new Set<string>();
  /** The `id` that the next one gets. */
  nextId = 1;
  private readonly inForce = new Map<string, InForce>();
  /** By node, when a fault that can keep a master from it last began or ended. */
  private readonly lastCut = new Map<string, Microseconds>();

  constructor(private readonly bench: Bench) {}

  get active(): ActiveFault[] {
    return [...this.inForce.values()].map(({ id, fault, target, effect: { struck }, since, until }) => ({
      ...{ id, fault, target, detail: faultDetail(fault), sinceMs: toMs(since) },
      ...(until !== NEVER && { untilMs: toMs(until) }),
      ...(struck !== undefined && { struck }),
    }));
  }

  hasCutOff(node: string, since: Microseconds): boolean {
    const inForce = [...this.inForce.values()].some(({ fault, target }) => target === node && cutsOff(fault));
    return inForce || (this.lastCut.get(node) ?? -NEVER) >= since;
  }

  prepare(fault: Fault, at: At): () => void {
    const { target, effect } = this.effectOf(fault, at);
    const place = placeOf(fault, target);
    return () => {
      const { now } = this.bench.clock;
      // The other kinds overwrite the earlier one, so that there is no moment without it.
      if (isWireFault(fault)) this.inForce.get(place)?.effect.end?.();
      effect.start();
      if (cutsOff(fault)) this.lastCut.set(target, now);
      const until = now + (fault.for ?? NEVER);
      if (effect.end) this.inForce.set(place, { id: this.nextId++, fault, target, effect, since: now, until });
      this.settle();
    };
  }

  prepareClear({ type, node, signal, unit, id }: FaultFilter, at: At): () => void {
    if (type === 'watchdog') {
      throw new UserError('only a master can recover an expired watchdog, as on the real device', at);
    }
    const ofSensor = type !== undefined && SENSOR_FAULTS.includes(type);
    if (type !== undefined && (ofSensor ? node : signal) !== undefined) {
      throw new UserError(`a ${type} fault belongs to a ${ofSensor ? 'signal, not a node' : 'node, not a signal'}`, at);
    }
    const nodeName = node === undefined ? undefined : this.bench.rack.node(node, at).name;
    const signalName = signal === undefined ? undefined : this.sensor(signal, at).signal.name;
    const matches = ({ fault, target, id: own }: InForce) =>
      (id ?? own) === own &&
      (type ?? fault.type) === fault.type &&
      (unit === undefined || (isWireFault(fault) && fault.unit === unit)) &&
      ('signal' in fault
        ? node === undefined && (signalName ?? target) === target
        : signal === undefined && (nodeName ?? target) === target);
    return () => {
      for (const each of this.end(matches)) this.warnIfIdle(each);
    };
  }

  /** Ends those whose time is up. */
  expire(): void {
    const { clock, interventions } = this.bench;
    for (const each of this.end(({ until }) => until <= clock.now)) {
      const { target, fault } = each;
      this.warnIfIdle(each);
      interventions.list({
        action: 'clear fault',
        target,
        detail: `${fault.type}, after ${formatDuration(fault.for!)}`,
      });
    }
  }

  /** The run is over. */
  close(): void {
    for (const each of this.inForce.values()) this.warnIfIdle(each);
  }

  /** Leaves the nodes as they were, for the next bench. */
  clearAll(): void {
    this.end(() => true);
    for (const { door } of this.bench.rack.nodes) door.wire.reset();
  }

  private end(matches: (each: InForce) => boolean): InForce[] {
    const ended = [...this.inForce].filter(([, each]) => matches(each));
    for (const [place, { effect, fault, target }] of ended) {
      effect.end!();
      if (cutsOff(fault)) this.lastCut.set(target, this.bench.clock.now);
      this.inForce.delete(place);
    }
    this.settle();
    return ended.map(([, each]) => each);
  }

  private warnIfIdle({ fault, target, effect }: InForce): void {
    const warning = `the fault "${faultDetail(fault)}" on ${target} struck no request`;
    if (effect.struck !== 0 || this.warnings.has(warning)) return;
    this.warnings.add(warning);
    this.bench.events.emit({ type: 'warning', message: `warning: ${warning}` });
  }

  private settle(): void {
    this.nextEnd = NEVER;
    for (const { until } of this.inForce.values()) this.nextEnd = Math.min(this.nextEnd, until);
    this.bench.wiring.sampleNodes();
  }

  private effectOf(fault: Fault, at: At): { target: string; effect: Effect } {
    const { bench } = this;
    if (!('signal' in fault)) {
      const node = bench.rack.node(fault.node, at);
      const effect = isWireFault(fault) ? wireEffect(fault, node, bench.seed, at) : nodeEffect(fault, node, at);
      return { target: node.name, effect };
    }
    const point = this.sensor(fault.signal, at);
    if (fault.type === 'stuck' && fault.value !== undefined) {
      const refusal = point.refusal(fault.value);
      if (refusal) throw new UserError(`"${point.signal.name}" cannot be ${tidy(fault.value)}: ${refusal}`, at);
    }
    return { target: point.signal.name, effect: sensorEffect(fault, point, bench, at) };
  }

  private sensor(name: string, at: At): InputPoint {
    const { signals, wiring } = this.bench;
    const point = wiring.pointOf(signals.get(name, at));
    if (point instanceof InputPoint) return point;
    throw new UserError(`a sensor fault needs one of a node's inputs, and "${name}" is not one`, at);
  }
}
