import { type Clock, formatDuration, type Microseconds, toMs } from '../../core/clock.ts';
import type { Finding, Verdict } from '../../core/events.ts';
import type { ConditionSet } from './condition-set.ts';
import type { Evidence } from './evidence.ts';

export interface AssertionTerms {
  readonly conditions: ConditionSet;
  readonly evidence: Evidence;
  /** What the signals must be at the start. */
  readonly from?: ConditionSet | undefined;
  readonly within: Microseconds | undefined;
  readonly notBefore?: Microseconds | undefined;
  readonly holdFor?: Microseconds | undefined;
}

/** Watches conditions from a starting moment until they are decided: true in time, not too early, and lasting. */
export class Assertion {
  /** Undefined while it is undecided. */
  finding: Finding | undefined;
  private phase: 'starting' | 'waiting' | 'holding' = 'starting';
  private startedAt = 0;
  private lagAtStart = 0;
  private slippedAtStart = 0;
  private trueAt = 0;
  /** When it came true while its start was put off, if it has been true since. */
  private trueAfter: Microseconds | undefined;
  private reaction: Partial<Finding> = {};

  constructor(
    private readonly terms: AssertionTerms,
    private readonly clock: Clock,
  ) {}

  begin(): void {
    this.finding = undefined;
    this.phase = 'starting';
    this.reaction = {};
    this.trueAfter = undefined;
    this.startedAt = this.clock.now;
    this.lagAtStart = this.clock.lag;
    this.slippedAtStart = this.clock.slipped;
    this.terms.conditions.restart();
  }

  /** Looks at this tick; true once there is a finding. */
  watch(): boolean {
    if (this.finding) return true;
    if (this.phase === 'holding') this.hold();
    else if (this.phase === 'waiting') this.wait(this.terms.conditions.holds());
    else if (this.mustWait) this.putOff();
    else this.start();
    return this.finding !== undefined;
  }

  /** A check of the present moment needs values that were read after that moment. */
  private get mustWait(): boolean {
    const { evidence, within } = this.terms;
    return evidence.settling || (within === undefined && evidence.olderThan(this.clock.now - this.startedAt));
  }

  /** The wait must not hide that it was true too early. */
  private putOff(): void {
    const holds = this.terms.conditions.peek();
    this.trueAfter = holds ? (this.trueAfter ?? this.clock.now - this.startedAt) : undefined;
  }

  private start(): void {
    const { conditions, from, evidence } = this.terms;
    const holds = conditions.holds();
    this.phase = 'waiting';
    if (from && !evidence.sound) this.decide('ERROR', evidence.doubt);
    else if (from && !from.holds()) this.decide('FAIL', `it did not start from ${from.text}`);
    else if (from && holds) this.decide('FAIL', 'it was already true');
    else this.wait(holds);
  }

  private wait(holds: boolean): void {
    const { conditions, evidence, within, notBefore = 0 } = this.terms;
    const elapsed = this.clock.now - this.startedAt;
    const lastChance = elapsed >= (within ?? 0);
    // Only a pass on a level can wait for the PLC's first write: an edge shows for one tick.
    const canWait = !lastChance && elapsed >= notBefore && !conditions.hasEdge;
    if (!holds) this.trueAfter = undefined;
    if (!evidence.sound) {
      // A link may come back in time. But a force stays, and nobody saw what a silent PLC did too early.
      if (lastChance || evidence.forced || elapsed < notBefore) this.decide('ERROR', evidence.doubt);
    } else if (holds && canWait && evidence.settling) return;
    else if (holds && (within === undefined || elapsed <= within)) this.cameTrue(elapsed);
    else if (within === undefined) this.decide('FAIL', 'it was not true');
    else if (lastChance) this.failInTime(`it did not come true within ${formatDuration(within)}`);
  }

  private cameTrue(elapsed: Microseconds): void {
    const { within, notBefore = 0 } = this.terms;
    if (within !== undefined) this.reaction = elapsed === 0 ? { alreadyTrue: true } : { reactionMs: toMs(elapsed) };
    const onTheWall = elapsed + this.clock.lag - this.lagAtStart;
    const trueAfter = this.trueAfter ?? elapsed;
    if (trueAfter < notBefore) {
      this.failInTime(`it came true after ${formatDuration(trueAfter)}, before ${formatDuration(notBefore)}`);
    } else if (within !== undefined && (onTheWall > within || (notBefore > 0 && onTheWall < notBefore))) {
      this.decide('ERROR', slipReason(Math.abs(onTheWall - elapsed)));
    } else {
      this.phase = 'holding';
      this.trueAt = this.clock.now;
      this.slippedAtStart = this.clock.slipped;
      if (!this.terms.holdFor) this.decide('PASS');
    }
  }

  private hold(): void {
    const { conditions, evidence, holdFor } = this.terms;
    const held = this.clock.now - this.trueAt;
    if (!evidence.sound) this.decide('ERROR', evidence.doubt);
    else if (!conditions.holds()) this.failInTime(`it held for only ${formatDuration(held)}`);
    else if (held < holdFor!) return;
    // A lapse during a stall would have gone unseen. Deciding only now keeps the steps that follow on time.
    else if (this.slipped > 0) this.decide('ERROR', slipReason(this.slipped));
    else this.decide('PASS');
  }

  private get slipped(): Microseconds {
    return this.clock.slipped - this.slippedAtStart;
  }

  /** While the bench stalled the PLC had no I/O, so a failure of timing may be the bench's own. */
  private failInTime(reason: string): void {
    if (this.slipped > 0) this.decide('ERROR', slipReason(this.slipped));
    else this.decide('FAIL', reason);
  }

  private decide(verdict: Verdict, reason?: string): void {
    const { conditions, evidence } = this.terms;
    if (verdict === 'PASS') evidence.rely();
    this.finding = {
      verdict,
      atMs: toMs(this.clock.now),
      actual: conditions.actual,
      ...(reason && { reason }),
      ...this.reaction,
      ...evidence.changers,
    };
  }
}

export const slipReason = (lost: Microseconds): string =>
  `the bench's clock slipped by ${formatDuration(lost)} against the PLC's, which could have changed the outcome`;
