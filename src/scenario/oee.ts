import { z } from 'zod';
import { type Microseconds, SECOND, toMs } from '../core/clock.ts';
import { Signal, tidy } from '../core/signals.ts';
import type { Entry } from '../files/entry.ts';
import { positiveDuration } from '../files/schemas.ts';
import { slipReason } from './checks/assertion.ts';
import { ConditionSet, conditionsSchema } from './checks/condition-set.ts';
import { Evidence } from './checks/evidence.ts';
import { checkOptions, type Ledger } from './checks/ledger.ts';
import { PieceCounter } from './oee-counter.ts';
import type { Rig } from './rig.ts';

export const oeeSchema = z.strictObject({
  producing: conditionsSchema.describe('While these hold, the machine is producing'),
  planned: conditionsSchema.optional().describe('While these hold, production is planned; always, unless given'),
  good: z.string().describe('A counter of good pieces, or a digital signal with a pulse for each'),
  scrap: z.string().optional().describe('The same for rejected pieces'),
  total: z.string().optional().describe('In place of scrap: the same for all pieces'),
  ideal_cycle_time: positiveDuration.describe('The shortest time in which the machine can make one piece'),
  link: checkOptions.link,
});

export interface OeeResult {
  /** By ISO 22400-2, in percent. */
  oee: { availability: number; performance: number; quality: number; oee: number };
  /** What those figures follow from. */
  production: {
    plannedMs: number;
    producingMs: number;
    good: number;
    scrap: number;
    idealCycleTimeMs: number;
    /** Producing time for each piece; null before the first. */
    cycleTimeMs: number | null;
    /** Why the figures cannot be relied on. */
    doubt?: string;
  };
}

/** What a scenario can name as `oee.NAME`. */
const READINGS = new Map<string, { unit?: string; read(meter: OeeMeter): number }>([
  ['oee.availability', { unit: '%', read: (meter) => meter.availability }],
  ['oee.performance', { unit: '%', read: (meter) => meter.performance }],
  ['oee.quality', { unit: '%', read: (meter) => meter.quality }],
  ['oee.oee', { unit: '%', read: (meter) => meter.oee }],
  ['oee.cycle_time', { unit: 's', read: (meter) => meter.cycleTime }],
  ['oee.good', { read: (meter) => meter.good }],
  ['oee.scrap', { read: (meter) => meter.scrap }],
]);

/** As a share of the planned time. */
const MOST_TIME_SLIPPED = 0.01;

/** With nothing to measure a share is 0, so that an idle machine never looks good. */
const percent = (part: number, whole: number): number => (whole > 0 ? (100 * part) / whole : 0);

function readLevels(entry: Entry, rig: Rig): ConditionSet {
  const conditions = ConditionSet.parse(entry, rig);
  if (conditions.hasEdge) throw entry.error('an edge lasts one tick, so it cannot measure a time');
  return conditions;
}

/** Measures overall equipment effectiveness. Each tick stands for one tick's worth of time. */
export class OeeMeter {
  private running: boolean;
  private plannedTime: Microseconds = 0;
  private producingTime: Microseconds = 0;
  private doubt: string | undefined;
  private readonly producing: ConditionSet;
  private readonly planned: ConditionSet | undefined;
  private readonly goodPieces: PieceCounter;
  private readonly otherPieces: PieceCounter;
  private readonly otherIsTotal: boolean;
  private readonly countedByPlc: boolean;
  private readonly idealCycleTime: Microseconds;
  private readonly evidence: Evidence;
  private readonly named: { signal: Signal; read(meter: OeeMeter): number }[] = [];

  /** With `afterSetup`, it waits for `start`. */
  constructor(
    private readonly entry: Entry,
    afterSetup: boolean,
    private readonly rig: Rig,
    private readonly ledger: Ledger,
  ) {
    const { scrap, total, ideal_cycle_time, link } = entry.parse(oeeSchema, 'oee');
    if ((scrap === undefined) === (total === undefined)) throw entry.error('oee takes either "scrap" or "total"');
    this.running = !afterSetup;
    this.idealCycleTime = ideal_cycle_time;
    this.otherIsTotal = total !== undefined;
    this.producing = readLevels(entry.get('producing'), rig);
    this.planned = entry.get('planned').exists ? readLevels(entry.get('planned'), rig) : undefined;

    const [good, other] = [entry.get('good'), entry.get(this.otherIsTotal ? 'total' : 'scrap')].map(({ content, at }) =>
      rig.signals.get(String(content), at),
    ) as [Signal, Signal];
    this.countedByPlc = [good, other].some((counter) => rig.witness(counter));
    this.goodPieces = new PieceCounter(good, new Evidence([good], rig, 'live'));
    this.otherPieces = new PieceCounter(other, new Evidence([other], rig, 'live'));
    this.evidence = new Evidence([...this.producing.signals, ...(this.planned?.signals ?? []), good, other], rig, link);
    rig.signals.addSource({ find: (name) => this.signalNamed(name), names: () => READINGS.keys() });
  }

  get good(): number {
    return this.goodPieces.pieces;
  }

  /** A good piece may be counted a tick before the total is. */
  get scrap(): number {
    return Math.max(0, this.otherPieces.pieces - (this.otherIsTotal ? this.good : 0));
  }

  get total(): number {
    return this.good + this.scrap;
  }

  get availability(): number {
    return percent(this.producingTime, this.plannedTime);
  }

  get performance(): number {
    return percent(this.idealCycleTime * this.total, this.producingTime);
  }

  get quality(): number {
    return percent(this.good, this.total);
  }

  /** The product of the three, in a form that rounds once. */
  get oee(): number {
    return this.producingTime > 0 ? percent(this.idealCycleTime * this.good, this.plannedTime) : 0;
  }

  /** In seconds; -1 before the first piece, because 0 would read as an infinitely fast machine. */
  get cycleTime(): number {
    return this.total > 0 ? this.producingTime / this.total / SECOND : -1;
  }

  get result(): OeeResult {
    const { availability, performance, quality, oee, good, scrap, total, doubt } = this;
    return {
      oee: { availability: tidy(availability), performance: tidy(performance), quality: tidy(quality), oee: tidy(oee) },
      production: {
        plannedMs: toMs(this.plannedTime),
        producingMs: toMs(this.producingTime),
        good,
        scrap,
        idealCycleTimeMs: toMs(this.idealCycleTime),
        cycleTimeMs: total > 0 ? tidy(toMs(this.producingTime) / total) : null,
        ...(doubt && { doubt }),
      },
    };
  }

  start(): void {
    this.running = true;
  }

  watch(): void {
    const { evidence, named } = this;
    const { sound } = evidence;
    // A PLC that is silent or overridden can neither earn time nor be excused any.
    const planned = this.running && (!sound || this.planned === undefined || this.planned.holds());
    if (planned) {
      this.plannedTime += this.rig.clock.tick;
      if (sound && this.producing.holds()) this.producingTime += this.rig.clock.tick;
      if (!sound && !this.doubt && !evidence.early) this.doubt = evidence.doubt;
    }
    this.goodPieces.update(planned);
    this.otherPieces.update(planned);
    for (let index = 0; index < named.length; index++) named[index]!.signal.value = named[index]!.read(this);
  }

  /** A check on a figure is no better than the signals behind it. */
  close(): void {
    const { slipped } = this.rig.clock;
    // A real PLC counts on through a stall, and that time is in no figure.
    if (this.countedByPlc && slipped > this.plannedTime * MOST_TIME_SLIPPED) this.doubt ??= slipReason(slipped);
    if (!this.doubt || this.named.length === 0) return;
    this.ledger
      .declare({ kind: 'invariant', expected: 'OEE is measured on a live PLC', at: this.entry.at }, 'sequence')
      .decide({ verdict: 'ERROR', reason: this.doubt });
  }

  private signalNamed(name: string): Signal | undefined {
    const reading = READINGS.get(name);
    if (!reading) return undefined;
    const signal = new Signal({ name, role: 'status', digital: false, unit: reading.unit });
    signal.value = reading.read(this);
    this.named.push({ signal, read: reading.read });
    return signal;
  }
}
