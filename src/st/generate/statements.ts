import { integerValue } from '../check/constants.ts';
import { constant, type Expr, type Stmt, type StmtOf } from '../check/tree.ts';
import { BOOL, DINT, type IntegerType } from '../check/types.ts';
import { LIMITS } from '../limits.ts';
import { isBig } from '../runtime/storage.ts';
import type { Comparison } from '../syntax/ast.ts';
import type { Range } from '../syntax/source.ts';
import type { Frame } from './frame.ts';
import { codeOf, placeOf } from './places.ts';
import { Probes } from './probes.ts';

/** Counts one step of something that might never end. */
export function watchdog({ output }: Frame, range: Range): string {
  const describe = () => `the scan does not end: it is still here after ${LIMITS.loopIterationsInScan} iterations`;
  return `if (--watchdog.iterationsLeft < 0) ${output.fault(range, describe)};`;
}

export class StatementGenerator {
  private loopDepth = 0;
  private readonly probes: Probes | undefined;

  constructor(private readonly frame: Frame) {
    const { instrument } = frame.output;
    this.probes = instrument && new Probes(frame, instrument);
  }

  all(statements: readonly Stmt[]): string {
    const { probes } = this;
    return statements
      .map((each) => (probes?.holdsBack(each) ? '' : (probes?.before(each) ?? '') + this.statement(each)))
      .join('\n');
  }

  private branch(statement: Stmt, index: number, body: readonly Stmt[]): string {
    return (this.probes?.inBranch(statement, index) ?? '') + this.all(body);
  }

  private ifStatement(statement: StmtOf<'if'>): string {
    const { branches, otherwise } = statement;
    let closing = '';
    const parts = branches.map(({ condition, body }, index) => {
      const probes = this.probes?.beforeCondition(statement, index, condition);
      if (probes) closing += '}';
      const heading = `${probes ? `{\n${probes}` : ''}if (${this.frame.condition(condition)})`;
      return `${heading} {\n${this.branch(statement, index, body)}\n}`;
    });
    return [...parts, `{\n${this.branch(statement, branches.length, otherwise)}\n}`].join(' else ') + closing;
  }

  private statement(statement: Stmt): string {
    const { frame } = this;
    frame.releaseTemps();
    switch (statement.kind) {
      case 'evaluate':
        return `${frame.value(statement.expression).code};`;
      case 'if':
        return this.ifStatement(statement);
      case 'case':
        return this.caseStatement(statement);
      case 'for':
        return this.loop(statement, this.forHeading(statement));
      case 'while':
        return this.loop(statement, `while (${frame.condition(statement.condition)})`);
      case 'repeat':
        return `${this.loop(statement, 'do')} while (!${frame.condition(statement.condition)});`;
      case 'exit':
        return `break loop${this.loopDepth};`;
      case 'continue':
        return `continue loop${this.loopDepth};`;
      case 'return':
        return 'break body;';
    }
  }

  private loop({ body, range }: { body: Stmt[]; range: Range }, heading: string): string {
    const label = `loop${++this.loopDepth}`;
    const code = `${label}: ${heading} {\n${watchdog(this.frame, range)}\n${this.all(body)}\n}`;
    this.loopDepth--;
    return code;
  }

  /** The end and the step are worked out anew for each round, as on the controllers. */
  private forHeading({ counter, from, to, by, range }: StmtOf<'for'>): string {
    const { frame } = this;
    const compare = (left: Expr, operator: Comparison, right: Expr) =>
      frame.condition({ kind: 'compare', operator, left, right, operandType: DINT, type: BOOL, range });
    const step = integerValue(by);
    const goesOn =
      step === undefined
        ? `${compare(by, '>', constant(0n, DINT, range))} ? ${compare(counter, '<=', to)} : ${compare(counter, '>=', to)}`
        : compare(counter, step > 0n ? '<=' : '>=', to);
    const set = (value: Expr) => `${codeOf(placeOf(frame, counter))} = ${frame.stored(value)}`;
    const type = counter.type as IntegerType;
    const next: Expr = { kind: 'arithmetic', operator: '+', left: counter, right: by, type: type.base ?? type, range };
    return `for (${set(from)}; ${goesOn}; ${set(next)})`;
  }

  private caseStatement(statement: StmtOf<'case'>): string {
    const { selector, branches, otherwise } = statement;
    const { code, held } = this.frame.value(selector);
    const literal = (value: bigint) => (isBig(held) ? `${value}n` : String(value));
    const hasRanges = branches.some(({ labels }) => labels.some(({ min, max }) => min < max));
    const temp = this.frame.temp();
    const cases = branches.map(({ labels, body }, index) => {
      const tests = labels.map(({ min, max }) =>
        hasRanges ? `${temp} >= ${literal(min)} && ${temp} <= ${literal(max)}` : literal(min),
      );
      return `${tests.map((test) => `case ${test}:`).join(' ')}\n${this.branch(statement, index, body)}\nbreak;`;
    });
    const subject = hasRanges ? `${temp} = ${code}, true` : code;
    const rest = this.branch(statement, branches.length, otherwise);
    return [`switch (${subject}) {`, ...cases, 'default:', rest, '}'].join('\n');
  }
}
