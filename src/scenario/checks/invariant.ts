import { z } from 'zod';
import { type Clock, formatDuration, type Microseconds } from '../../core/clock.ts';
import { Entry } from '../../files/entry.ts';
import { duration, text } from '../../files/schemas.ts';
import { literalSchema } from '../literal.ts';
import type { Rig } from '../rig.ts';
import { slipReason } from './assertion.ts';
import type { Condition } from './condition.ts';
import { ConditionSet, conditionsSchema } from './condition-set.ts';
import { Evidence } from './evidence.ts';
import { checkOptions, type Ledger } from './ledger.ts';
import { Monitor } from './monitor.ts';

export const invariantSchema = z.strictObject({
  name: text.optional().describe('What arm: and disarm: call it'),
  when: conditionsSchema.optional(),
  require: conditionsSchema.optional(),
  alias: z.string().optional().describe('With condition: the short form of require'),
  condition: literalSchema.optional(),
  grace: duration.optional().describe('How long after "when" comes true the requirement may still be false'),
  armed: z.boolean().default(true).describe('false: it waits for an arm: step'),
  ...checkOptions,
});

const NEVER = -1;

function readRequirement(entry: Entry, rig: Rig): ConditionSet {
  const [long, alias, condition] = [entry.get('require'), entry.get('alias'), entry.get('condition')];
  if (long.exists === alias.exists || alias.exists !== condition.exists) {
    throw entry.error('an invariant takes either "require", or "alias" with "condition"');
  }
  const written = long.exists ? long : new Entry(new Map([[String(alias.content), condition]]), alias.at);
  const required = ConditionSet.parse(written, rig);
  if (required.hasEdge) throw written.error('an edge lasts one tick, so it cannot be required on every tick');
  return required;
}

/** What must hold on every tick, or on every tick on which `when` does. */
export class Invariant {
  readonly name: string | undefined;
  readonly monitor: Monitor;
  readonly grace: Microseconds;
  private armed: boolean;
  private readonly clock: Clock;
  private readonly when: ConditionSet | undefined;
  private readonly whenIsEdge: boolean;
  private readonly whenInTheField: ConditionSet;
  private readonly required: ConditionSet;
  private readonly describeActual = () => this.required.actual;
  private appliesSince = NEVER;
  private lagAtStart = 0;
  private awaitingReaction = false;
  private everApplied = false;

  constructor(entry: Entry, rig: Rig, ledger: Ledger) {
    const { name, label = name, requirement, link, grace = 0, armed } = entry.parse(invariantSchema, 'an invariant');
    const when = entry.get('when').exists ? ConditionSet.parse(entry.get('when'), rig) : undefined;
    if (when?.hasEdge && grace > 0) throw entry.get('grace').error('an edge lasts one tick, so it cannot have a grace');
    this.name = name;
    this.grace = grace;
    this.armed = armed;
    this.clock = rig.clock;
    this.when = when;
    this.whenIsEdge = when?.hasEdge ?? false;
    this.whenInTheField = when?.inTheField(rig) ?? new ConditionSet([]);
    this.required = readRequirement(entry, rig);
    when?.restart();

    const expected = [
      this.required.text,
      when ? `whenever ${when.text}` : 'at all times',
      ...(grace > 0 ? [`after a grace of ${formatDuration(grace)}`] : []),
    ].join(' ');
    const check = ledger.declare({ kind: 'invariant', expected, label, requirement, at: entry.at }, 'sequence');
    const evidence = new Evidence([...this.required.signals, ...(when?.signals ?? [])], rig, link);
    this.monitor = new Monitor(check, evidence, rig);
  }

  /** It applies, is not met, and has not yet had its time. */
  get undecided(): boolean {
    return this.appliesSince !== NEVER && !this.whenIsEdge && !this.monitor.broken && !this.required.holds();
  }

  arm(armed: boolean): void {
    if (armed && !this.armed) this.when?.restart();
    if (!armed) this.lapse();
    this.armed = armed;
  }

  watch(): void {
    if (!this.armed) return;
    const { monitor } = this;
    const applies = this.when === undefined || this.when.holds();
    if (!monitor.evidence.sound) {
      if (this.whenInTheField.holds()) monitor.castDoubt();
      this.lapse();
    } else if (!applies) this.lapse();
    else {
      if (this.appliesSince === NEVER) this.apply();
      if (this.required.holds()) this.met();
      else if (this.clock.now - this.appliesSince < this.grace) this.awaitingReaction = true;
      else this.broken();
    }
  }

  /** Steps run after the invariants, and a grace that a step sets off counts from that step. */
  noticeSteps(): void {
    if (!this.armed || this.whenIsEdge) return;
    if (this.when && !this.when.holds()) this.lapse();
    else if (this.appliesSince === NEVER) this.apply();
  }

  close(): void {
    this.monitor.close(this.whyUnproven());
  }

  private whyUnproven(): string | undefined {
    if (this.undecided) return 'it was still open when the run ended';
    if (this.monitor.exercised) return undefined;
    if (this.everApplied) return 'it never applied for long enough to be tested';
    return this.when ? `its "when" never came true while it was armed` : 'it was never armed';
  }

  private apply(): void {
    this.appliesSince = this.clock.now;
    this.lagAtStart = this.clock.lag;
    this.everApplied = true;
    this.awaitingReaction = this.grace > 0 && !this.required.holds();
  }

  private lapse(): void {
    this.appliesSince = NEVER;
    this.awaitingReaction = false;
    if (this.monitor.broken) this.monitor.recover();
  }

  private met(): void {
    const { monitor, clock } = this;
    monitor.exercised = true;
    monitor.evidence.rely();
    if (monitor.broken) monitor.recover();
    if (!this.awaitingReaction) return;
    this.awaitingReaction = false;
    const lost = clock.lag - this.lagAtStart;
    if (lost > 0 && clock.now - this.appliesSince + lost > this.grace) monitor.castDoubt(slipReason(lost));
  }

  private broken(): void {
    this.awaitingReaction = false;
    if (!this.monitor.violate()) return;
    let culprit: Condition | undefined;
    for (const condition of this.required.conditions) if (!culprit && !condition.holds()) culprit = condition;
    this.monitor.describe(culprit!.signal.name, culprit!.signal.value, culprit!.excess, this.describeActual);
  }
}
