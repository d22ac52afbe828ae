import { type Address, formatAddress, parseAddress } from '../memory.ts';
import type { BinaryOperator, Expression, ExpressionOf } from '../syntax/ast.ts';
import type { Token } from '../syntax/lexer.ts';
import type { Range } from '../syntax/source.ts';
import { partsOf } from '../syntax/walk.ts';

export const MUTATORS = [
  'boundary',
  'comparison',
  'logic',
  'dropped NOT',
  'dropped term',
  'arithmetic',
  'preset',
  'constant',
  'deleted statement',
  'address',
] as const;
export type Mutator = (typeof MUTATORS)[number];

/** One mistake, as a change to the text of a source. */
export interface Edit {
  readonly mutator: Mutator;
  readonly start: number;
  readonly end: number;
  readonly replacement: string;
}

const WRONG_OPERATORS: Partial<Record<BinaryOperator, Partial<Record<Mutator, BinaryOperator>>>> = {
  '<': { boundary: '<=', comparison: '>' },
  '<=': { boundary: '<', comparison: '>=' },
  '>': { boundary: '>=', comparison: '<' },
  '>=': { boundary: '>', comparison: '<=' },
  '=': { comparison: '<>' },
  '<>': { comparison: '=' },
  AND: { logic: 'OR' },
  OR: { logic: 'AND' },
  XOR: { logic: 'OR' },
  AND_THEN: { logic: 'OR_ELSE' },
  OR_ELSE: { logic: 'AND_THEN' },
  '+': { arithmetic: '-' },
  '-': { arithmetic: '+' },
  '*': { arithmetic: '/' },
  '/': { arithmetic: '*' },
};
const GREATEST_INTEGERS = [7, 8, 15, 16, 31, 32, 63, 64].map((bits) => 2n ** BigInt(bits) - 1n);
const TIME_UNITS = Object.entries({ h: 3_600_000_000, m: 60_000_000, s: 1_000_000, ms: 1000, us: 1 });

export const edit = (mutator: Mutator, { start, end }: Omit<Range, 'source'>, replacement: string): Edit => ({
  mutator,
  start,
  end,
  replacement,
});

const wording = ({ source, start, end }: Range): string => source.text.slice(start, end);

function timeText(prefix: string, microseconds: number): string {
  const [unit, length] = TIME_UNITS.find(([, each]) => microseconds % each === 0)!;
  return `${prefix}#${microseconds / length}${unit}`;
}

function literalEdits({ literal, range }: ExpressionOf<'literal'>, isIndex: boolean): Edit[] {
  const text = wording(range);
  switch (literal.kind) {
    case 'bool':
      return [edit('constant', range, literal.value ? 'FALSE' : 'TRUE')];
    case 'integer': {
      // One more would often not fit the array or the type, and so would not compile.
      const goesDown = isIndex ? literal.value > 1n : GREATEST_INTEGERS.includes(literal.value);
      const value = literal.value + (goesDown ? -1n : 1n);
      const [, base, digits] = /^(\d+)#(.*)/.exec(text) ?? [];
      const inBase = () => `${base}#${value.toString(Number(base)).toUpperCase().padStart(digits!.length, '0')}`;
      return [edit('constant', range, base ? inBase() : String(value))];
    }
    case 'real': {
      const value = literal.value === 0 ? 1 : Number((1.1 * literal.value).toPrecision(9));
      return [edit('constant', range, String(value).replace(/^(\d+)(e|$)/, '$1.0$2'))];
    }
    case 'time': {
      if (!/^L?TIME$/.test(literal.typeName)) return [];
      const presets = literal.value === 0 ? [1_000_000] : [2 * literal.value, Math.trunc(literal.value / 2)];
      return presets.map((preset) => edit('preset', range, timeText(text.split('#')[0]!, preset)));
    }
    default:
      return [];
  }
}

function addressEdits({ text, range }: ExpressionOf<'address'>): Edit[] {
  const address = parseAddress(text);
  if (!address) return [];
  const next: Address = { ...address, index: address.index + 1 };
  return [edit('address', range, formatAddress(next))];
}

/** Finds the mistakes that could be made in the expressions of one source. */
export class Editor {
  private readonly tokenAfter: ReadonlyMap<number, Token | undefined>;

  constructor(tokens: readonly Token[]) {
    this.tokenAfter = new Map(tokens.map(({ end }, index) => [end, tokens[index + 1]]));
  }

  editsOf(expression: Expression, isIndex = false): Edit[] {
    const inner = partsOf(expression).flatMap((part) => this.editsOf(part, expression.kind === 'index'));
    return [...this.ownEdits(expression, isIndex), ...inner];
  }

  private ownEdits(expression: Expression, isIndex: boolean): Edit[] {
    const range = this.withoutBrackets(expression.range);
    switch (expression.kind) {
      case 'literal':
        return literalEdits({ ...expression, range }, isIndex);
      case 'address':
        return addressEdits({ ...expression, range });
      case 'unary': {
        const { operator, operand } = expression;
        return operator === 'NOT' ? [edit('dropped NOT', { start: range.start, end: operand.range.start }, '')] : [];
      }
      case 'binary':
        return this.binaryEdits(expression);
      default:
        return [];
    }
  }

  /** From the first token inside the brackets around an expression; of one token, just that token. */
  private withoutBrackets(range: Range): Range {
    const { text } = range.source;
    return text[range.start] === '(' ? this.withoutBrackets(this.tokenAfter.get(range.start + 1)!) : range;
  }

  private binaryEdits({ operator, left, right }: ExpressionOf<'binary'>): Edit[] {
    const token = this.tokenAfter.get(left.range.end)!;
    const wrong = Object.entries(WRONG_OPERATORS[operator] ?? {}) as [Mutator, BinaryOperator][];
    const edits = wrong.map(([mutator, other]) => edit(mutator, token, token.key === '&' ? ` ${other} ` : other));
    if (!WRONG_OPERATORS[operator]?.logic) return edits;

    // In a chain, the terms before this one are dropped one at a time further in.
    const isChain = left.kind === 'binary' && left.operator === operator && left.range.end === left.right.range.end;
    if (!isChain) edits.push(edit('dropped term', { start: left.range.start, end: right.range.start }, ''));
    return [...edits, edit('dropped term', { start: left.range.end, end: right.range.end }, '')];
  }
}
