import type { Expr, ExprOf } from '../check/tree.ts';
import { type IntegerType, isAggregate, LREAL, type RealType } from '../check/types.ts';
import { isBig } from '../runtime/storage.ts';
import type { Frame } from './frame.ts';
import { asBig, convertNumber, wrap, wrapBig, wrapWhole } from './numbers.ts';
import { comparable, count } from './operators.ts';

const MATH_NAMES: Readonly<Record<string, string>> = { LN: 'Math.log', LOG: 'Math.log10', EXPT: 'power' };

/** Evaluates each argument once and in order, then `use`s them. */
function withValues(frame: Frame, codes: readonly string[], use: (names: string[]) => string): string {
  const temps = codes.map(() => frame.temp());
  return `(${temps.map((temp, index) => `${temp} = ${codes[index]}, `).join('')}${use(temps)})`;
}

function shift(frame: Frame, { name, args, type }: ExprOf<'builtin'> & { type: IntegerType }): string {
  const [value, by] = [frame.stored(args[0]!), count(frame, args[1]!)];
  const { bits } = type;
  if (name === 'SHL' || name === 'SHR') {
    const operator = name === 'SHL' ? '<<' : type.signed || isBig(type) ? '>>' : '>>>';
    return wrap(`${value} ${operator} ${isBig(type) ? `BigInt(${by} & 63)` : by}`, type);
  }
  const left = name === 'ROL' ? by : `-${by}`;
  if (isBig(type)) return wrap(`rotateLeft(${value}, ${left})`, type);
  const codes = [wrap(value, { ...type, signed: false }), `(${left} & ${bits - 1})`];
  return withValues(frame, codes, ([pattern, n]) => wrap(`${pattern} << ${n} | ${pattern} >>> (${bits} - ${n})`, type));
}

/** OpenPLC works out every option, as for any function; CODESYS only the one chosen. */
function select(frame: Frame, { name, args, type }: ExprOf<'builtin'>): string {
  const [selector, ...options] = args as [Expr, ...Expr[]];
  const codes = [count(frame, selector), ...options.map((option) => frame.stored(option))];
  const isOpenPlc = frame.dialect.name !== 'codesys';
  const choose = ([index, ...values]: string[]) => {
    const otherwise = name === 'MUX' && isOpenPlc && !isAggregate(type) ? frame.output.create(type) : values.pop();
    return `${values.map((value, position) => `${index} === ${position} ? ${value} : `).join('')}${otherwise}`;
  };
  if (isOpenPlc) return withValues(frame, codes, choose);
  return withValues(frame, codes.slice(0, 1), ([index]) => choose([index!, ...codes.slice(1)]));
}

export function generateBuiltin(frame: Frame, expression: ExprOf<'builtin'>): string {
  const { name, args, type } = expression;
  const values = () => args.map((argument) => frame.stored(argument));
  const integer = type as IntegerType;
  const isBelow = (left = '', right = '') => comparable(frame, type, left, right).join(' < ');
  switch (name) {
    case 'TIME':
    case 'LTIME':
      return 'clock.now';
    case 'SHL':
    case 'SHR':
    case 'ROL':
    case 'ROR':
      return shift(frame, { ...expression, type: integer });
    case 'SEL':
    case 'MUX':
      return select(frame, expression);
    case 'MIN':
    case 'MAX':
      return withValues(frame, values(), ([best, ...others]) =>
        others
          .map(
            (other) => `${best} = ${name === 'MIN' ? isBelow(other, best) : isBelow(best, other)} ? ${other} : ${best}`,
          )
          .join(),
      );
    case 'LIMIT':
      return withValues(frame, values(), ([low, value, high]) => {
        const below = frame.dialect.name !== 'codesys' ? low : `(${low} < ${high} ? ${low} : ${high})`;
        return `${isBelow(low, value)} ? (${isBelow(value, high)} ? ${value} : ${high}) : ${below}`;
      });
    case 'ABS':
      if (type.kind === 'real') return `Math.abs(${values()})`;
      return withValues(frame, values(), ([value]) => wrap(`${value} < 0 ? -${value} : ${value}`, integer));
    case 'TRUNC':
      return wrapWhole(`truncate(${values()})`, integer);
    case 'TO_BCD':
    case 'FROM_BCD':
      return wrapBig(
        `${name === 'TO_BCD' ? 'toBcd' : 'fromBcd'}(${asBig({ code: values()[0]!, held: args[0]!.type })})`,
        integer,
      );
  }
  if (args[0]!.type.kind === 'string') {
    const call = `${name}(${args.map((each) => (each.type.kind === 'string' ? frame.stored(each) : count(frame, each)))})`;
    return type.kind === 'string' ? `${call}.slice(0, ${type.length})` : call;
  }
  const code = `${MATH_NAMES[name] ?? `Math.${name.toLowerCase()}`}(${values()})`;
  return convertNumber({ code, held: LREAL }, type as RealType);
}
