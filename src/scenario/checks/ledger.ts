import { z } from 'zod';
import { toMs } from '../../core/clock.ts';
import { positionFrom, RunError, type SourcePosition } from '../../core/errors.ts';
import type { CheckResult, CheckVerdict, Finding } from '../../core/events.ts';
import { oneOrMore, text } from '../../files/schemas.ts';
import type { Rig } from '../rig.ts';
import type { Evidence } from './evidence.ts';
import { Hindsight } from './hindsight.ts';

/** The keys that every kind of check takes. */
export const checkOptions = {
  label: text.optional().describe('What the report calls this check'),
  requirement: oneOrMore(text).optional().describe('The requirements that it covers'),
  link: z.enum(['live', 'any']).optional().describe('any: check outputs even though the PLC is not heard'),
};

export interface CheckDeclaration {
  readonly kind: CheckResult['kind'];
  readonly expected: string;
  readonly at: SourcePosition;
  readonly label?: string | undefined;
  readonly requirement?: string | readonly string[] | undefined;
}

/** Where a check stands decides what its failure, or its never being reached, means. */
export type Placement = 'setup' | 'sequence' | 'state';

const SEVERITY: readonly CheckVerdict[] = ['SKIPPED', 'PASS', 'NOT RUN', 'ERROR', 'FAIL'];

/** One line of the report. A check in a loop is decided many times, and keeps the first of its worst findings. */
export class Check {
  /** Started and not yet decided. */
  open = false;
  /** Whether the run is incomplete if this is never reached. */
  owed: boolean;
  private finding: Finding | undefined;
  private runs = 0;

  constructor(
    private readonly declaration: CheckDeclaration,
    readonly placement: Placement,
    private readonly ledger: Ledger,
  ) {
    this.owed = placement !== 'state' && declaration.kind !== 'report';
  }

  get label(): string {
    return this.declaration.label ?? this.declaration.expected;
  }

  get kind(): CheckResult['kind'] {
    return this.declaration.kind;
  }

  get verdict(): CheckVerdict | undefined {
    return this.finding?.verdict;
  }

  get result(): CheckResult {
    const { kind, expected, at, requirement } = this.declaration;
    const covers = requirement !== undefined && this.verdict !== 'SKIPPED';
    return {
      label: this.label,
      ...this.finding!,
      kind,
      expected,
      source: this.ledger.source(at),
      ...(covers && { requirements: [requirement].flat() }),
      ...(this.runs > 1 && { runs: this.runs }),
    };
  }

  decide(finding: Finding): void {
    const { clock } = this.ledger.rig;
    this.open = false;
    this.runs++;
    if (this.placement !== 'setup' || finding.verdict === 'PASS') {
      this.record({ verdict: finding.verdict, atMs: toMs(clock.now), ...(finding as Partial<Finding>) });
      return;
    }
    this.record({ ...finding, atMs: finding.atMs ?? toMs(clock.now), verdict: 'ERROR' });
    throw new RunError(`setup failed at "${this.label}": ${finding.reason}`, this.declaration.at);
  }

  restsOn(evidence: Evidence): void {
    this.ledger.hindsight.follow(this, evidence);
  }

  /** It cannot pass, whatever has been or will be decided. */
  castDoubt(reason: string): void {
    this.record({ verdict: 'ERROR', atMs: toMs(this.ledger.rig.clock.now), reason });
  }

  skip(reason: string): void {
    this.record({ verdict: 'SKIPPED', reason });
  }

  /** At the end of the run, accounts for a check that was left open or never reached. */
  close(): void {
    if (this.open) this.record({ verdict: 'NOT RUN', reason: 'it was still open when the run ended' });
    else if (this.finding) return;
    else if (this.owed) this.record({ verdict: 'NOT RUN', reason: 'the run never reached it' });
    else if (this.declaration.kind !== 'report') this.skip('it is on a branch that the run did not take');
  }

  private record(finding: Finding): void {
    if (this.finding && SEVERITY.indexOf(finding.verdict) <= SEVERITY.indexOf(this.finding.verdict)) return;
    this.finding = finding;
    this.announce();
  }

  announce(): void {
    const { result } = this;
    this.ledger.rig.events.emit({ type: 'check', check: result, message: `${result.verdict} ${result.label}` });
  }
}

/** Every check of a scenario, declared at load, so that none can go missing from the result. */
export class Ledger {
  readonly checks: Check[] = [];
  readonly hindsight: Hindsight;

  constructor(
    readonly rig: Rig,
    private readonly folder: string,
  ) {
    this.hindsight = new Hindsight(rig);
  }

  declare(declaration: CheckDeclaration, placement: Placement): Check {
    const check = new Check(declaration, placement, this);
    this.checks.push(check);
    return check;
  }

  source(at: SourcePosition): string {
    return positionFrom(this.folder, at);
  }

  /** Setup only prepares the test, so its checks prove nothing, and are not listed when they pass. */
  get proving(): Check[] {
    return this.checks.filter(({ placement }) => placement !== 'setup');
  }

  close(): CheckResult[] {
    for (const check of this.proving) check.close();
    return this.checks
      .filter(({ verdict, placement }) => verdict !== undefined && (placement !== 'setup' || verdict !== 'PASS'))
      .map(({ result }) => result);
  }
}
