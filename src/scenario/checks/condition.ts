import { formatValue, type Signal } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { readLiteral } from '../literal.ts';
import type { Rig } from '../rig.ts';

/** Forgives the last digits of a scaled value, and nothing that a count could express. */
const slack = (value: number): number => Math.max(Math.abs(value) * 1e-13, 1e-13);

interface Test {
  readonly low: number;
  readonly high: number;
  readonly outside?: boolean;
  /** 1 for a rising edge, -1 for a falling one. */
  readonly edge?: number;
}

/** A test of one signal: every form is an interval, its outside, or an edge. */
export class Condition {
  readonly low: number;
  readonly high: number;
  readonly outside: boolean;
  readonly edge: number;
  private previous = 0;

  constructor(
    readonly signal: Signal,
    readonly text: string,
    { low, high, outside = false, edge = 0 }: Test,
  ) {
    this.low = low;
    this.high = high;
    this.outside = outside;
    this.edge = edge;
  }

  /** Edges count from here on. */
  restart(): void {
    this.previous = this.signal.value;
  }

  /** An edge is true for the one call that finds it. Nothing holds for what is not a number. */
  holds(): boolean {
    const { value } = this.signal;
    if (this.edge === 0)
      return this.outside ? value < this.low || value > this.high : value >= this.low && value <= this.high;
    const change = value - this.previous;
    this.previous = value;
    return change * this.edge > 0;
  }

  /** The same, but an edge is left for the next call to find. */
  peek(): boolean {
    const { previous } = this;
    const holds = this.holds();
    this.previous = previous;
    return holds;
  }

  /** How far the value lies beyond what is allowed. */
  get excess(): number {
    const { value } = this.signal;
    return Math.max(this.low - value, value - this.high);
  }

  get actual(): string {
    return `${this.signal.name} ${formatValue(this.signal, this.signal.value)}`;
  }
}

const between = (low: number, high: number): Test => ({ low: low - slack(low), high: high + slack(high) });

const COMPARISONS: Readonly<Record<string, (limit: number) => Test>> = {
  '>=': (limit) => between(limit, Number.MAX_VALUE),
  '<=': (limit) => between(-Number.MAX_VALUE, limit),
  '>': (limit) => ({ low: limit + slack(limit), high: Number.POSITIVE_INFINITY }),
  '<': (limit) => ({ low: Number.NEGATIVE_INFINITY, high: limit - slack(limit) }),
  '=': (limit) => between(limit, limit),
  '!=': (limit) => ({ ...between(limit, limit), outside: true }),
};
const SPELLINGS: Readonly<Record<string, string>> = { '==': '=', '<>': '!=', '≥': '>=', '≤': '<=', '≠': '!=' };

function parseTest(written: string, read: (text: string) => number | undefined): Test | undefined {
  const edge = { RISING: 1, FALLING: -1 }[written.toUpperCase()];
  if (edge) return { low: 0, high: 0, edge };

  const [, first, separator, second] = /^(.+?)(\.\.|\+-|\+\/-|±)(.+)$/.exec(written) ?? [];
  if (separator) {
    const [one, other] = [read(first!), read(second!)];
    if (one === undefined || other === undefined) return undefined;
    return separator === '..' ? between(one, other) : between(one - other, one + other);
  }
  const [, operator = '=', operand] = /^(>=|<=|==|!=|<>|[<>=≥≤≠])?(.*)$/s.exec(written)!;
  const limit = read(operand!);
  return limit === undefined ? undefined : COMPARISONS[SPELLINGS[operator] ?? operator]!(limit);
}

const textOf = ({ content, value }: Entry): string =>
  typeof content === 'object' ? JSON.stringify(value) : String(content).trim();

const testOf = (signal: Signal, entry: Entry, rig: Rig) =>
  parseTest(textOf(entry), (text) => readLiteral(text, signal, rig));

export const isCondition = (signal: Signal, entry: Entry, rig: Rig): boolean =>
  testOf(signal, entry, rig) !== undefined;

export function parseCondition(signal: Signal, entry: Entry, rig: Rig): Condition {
  const written = textOf(entry);
  const test = testOf(signal, entry, rig);
  if (!test) {
    const forms = signal.digital
      ? 'is digital: write ON, OFF, RISING or FALLING'
      : 'is analog: write a number, a comparison such as ">= 1000", "10..20" or "1000 +- 5"';
    throw entry.error(`"${written}" is not a condition for "${signal.name}", which ${forms}`);
  }
  if (test.low > test.high) throw entry.error(`no value is in "${written}"; write the lower end first`);

  const condition = new Condition(signal, `${signal.name} ${written}`, test);
  const accepts = (value: number) => (value >= test.low && value <= test.high) !== condition.outside;
  if (signal.digital && !test.edge && accepts(0) && accepts(1)) {
    throw entry.error(`"${written}" holds whether "${signal.name}" is ON or OFF, so it checks nothing`);
  }
  return condition;
}
