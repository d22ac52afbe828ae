import { contains, type Expr, type Stmt } from '../check/tree.ts';
import type { Range } from '../syntax/source.ts';
import type { Frame } from './frame.ts';

/** What an instrumented program counts. Statements are known by their `range`, which checking hands on unchanged. */
export class Instrument {
  /** Each statement's counter. Those of its branches follow it, that of ELSE last. */
  readonly statements = new Map<Range, { counter: number; branches: number }>();
  /**
   * Statements that are checked but never run. Each is a changed copy of the next real one, or of one of its
   * conditions, and its counter is set once the copy would have given another value.
   */
  readonly shadows = new Map<Range, { counter: number; branch: number }>();
  /** For an assignment, the counter that is set once it has changed its target. */
  readonly changes = new Map<Range, number>();
  /** The counters of those shadows and changes that could be compared without a side effect. */
  readonly armed = new Set<number>();
  private size = 0;
  private counts: Float64Array | undefined;

  reserve(counters: number): number {
    this.size += counters;
    return this.size - counters;
  }

  /** Once every counter is reserved. */
  get hits(): Float64Array {
    this.counts ??= new Float64Array(this.size);
    return this.counts;
  }
}

type Pair = readonly [Expr, Expr];

const hasEffect = (expression: Expr): boolean =>
  contains(expression, ({ kind }) => ['call', 'invoke', 'assign', 'output', 'callee'].includes(kind));

const wording = ({ range }: Expr): string => range.source.text.slice(range.start, range.end);

/** What a statement assigns: to its target, or to the inputs of the block that it calls. */
function assignmentsOf(statement: Stmt): (Expr & { kind: 'assign' })[] {
  if (statement.kind !== 'evaluate') return [];
  const { expression } = statement;
  return (expression.kind === 'invoke' ? expression.before : [expression]).filter((each) => each.kind === 'assign');
}

function differingValues(real: Stmt, shadow: Stmt): Pair[] {
  const [ours, theirs] = [assignmentsOf(real), assignmentsOf(shadow)];
  if (ours.length !== theirs.length) return [];
  return ours.flatMap(({ value }, index) =>
    wording(value) === wording(theirs[index]!.value) ? [] : [[value, theirs[index]!.value] as const],
  );
}

/** Writes the code that counts, for the statements of one routine. */
export class Probes {
  private waiting: Stmt[] = [];
  private readonly shadowsOf = new Map<Range, Stmt[]>();

  constructor(
    private readonly frame: Frame,
    private readonly instrument: Instrument,
  ) {}

  /** True for a shadow, which gets no code of its own. */
  holdsBack(statement: Stmt): boolean {
    if (!this.instrument.shadows.has(statement.range)) return false;
    this.waiting.push(statement);
    return true;
  }

  before(statement: Stmt): string {
    const { range } = statement;
    const { statements, changes } = this.instrument;
    // `S=` is checked into two statements of one range.
    if (!statements.has(range) || this.shadowsOf.has(range)) return '';
    const shadows = this.waiting.splice(0);
    this.shadowsOf.set(range, shadows);
    const lines = shadows.map((shadow) =>
      this.compare(this.shadow(shadow).counter, differingValues(statement, shadow)),
    );
    if (changes.has(range)) {
      const pairs = assignmentsOf(statement).map(({ target, value }) => [target, value] as const);
      lines.push(this.compare(changes.get(range)!, pairs));
    }
    return `hits[${statements.get(range)!.counter}]++;\n${lines.join('')}`;
  }

  beforeCondition({ range }: Stmt, branch: number, condition: Expr): string {
    const lines = (this.shadowsOf.get(range) ?? []).map((shadow) =>
      shadow.kind === 'if' && this.shadow(shadow).branch === branch
        ? this.compare(this.shadow(shadow).counter, [[condition, shadow.branches[0]!.condition]])
        : '',
    );
    return lines.join('');
  }

  inBranch({ range }: Stmt, branch: number): string {
    const counted = this.instrument.statements.get(range);
    return counted?.branches ? `hits[${counted.counter + 1 + branch}]++;\n` : '';
  }

  private shadow({ range }: Stmt) {
    return this.instrument.shadows.get(range)!;
  }

  /** A fault in the changed value is a difference too. */
  private compare(counter: number, pairs: readonly Pair[]): string {
    if (pairs.length === 0 || pairs.flat().some(hasEffect)) return '';
    this.instrument.armed.add(counter);
    this.frame.releaseTemps();
    const same = pairs.map((pair) => `Object.is(${pair.map((value) => this.frame.stored(value))})`).join(' && ');
    const hit = `hits[${counter}]`;
    return `if (${hit} === 0) try { if (!(${same})) ${hit} = 1; } catch { ${hit} = 1; }\n`;
  }
}
