import { DAY, SECOND } from '../../core/clock.ts';
import { integerValue } from '../check/constants.ts';
import type { ExprOf } from '../check/tree.ts';
import { type IntegerType, isDuration, isSubrange, LREAL, LTIME, type TimeType, type Type } from '../check/types.ts';
import type { Dialect } from '../dialect.ts';
import type { Frame } from './frame.ts';
import { asDouble, convertNumber, literal, type Value, wrapBig, wrapWhole } from './numbers.ts';
import { wholeTime } from './operators.ts';

/** In microseconds. */
function unitOf(type: TimeType, dialect: Dialect): number {
  if (type === LTIME) return 0.001;
  return type.family === 'date' || type.family === 'dateAndTime' ? SECOND : dialect.timeUnit;
}

function inUnits(code: string, type: TimeType, dialect: Dialect): string {
  if (type === LTIME) return `Math.round(${code} * 1000)`;
  return dialect.defects ? `addSeconds(${code})` : `(${code} / ${unitOf(type, dialect)})`;
}

function toInteger(value: Value, to: IntegerType, dialect: Dialect): string {
  const { code, held } = value;
  if (held.kind === 'string') return wrapBig(`parseInteger(${code})`, to);
  if (held.kind === 'time') return wrapWhole(`truncate(${inUnits(code, held, dialect)})`, to);
  if (held.kind !== 'real') return convertNumber(value, to);
  if (dialect.name === 'codesys') return wrapWhole(`roundHalfAway(${code})`, to);
  return wrapWhole(`roundHalfToEven(${to.signed ? code : `Math.max(${code} || 0, 0)`})`, to);
}

function toText({ code, held }: Value, { name }: Dialect): string {
  const isOpenPlc = name !== 'codesys';
  switch (held.kind) {
    case 'bool':
      return `(${code} ? 'TRUE' : 'FALSE')`;
    case 'integer':
      return held.bitString && isOpenPlc ? `('16#' + (${code}).toString(16))` : `String(${code})`;
    case 'real':
      return isOpenPlc ? `formatReal(${code}, 10)` : `withPoint(formatReal(${code}, ${held.bits === 32 ? 7 : 15}))`;
    case 'time':
      return isDuration(held) ? `formatDuration(${code}, ${isOpenPlc})` : `formatDate(${code}, '${held.family}')`;
    default:
      return code;
  }
}

function toTime(frame: Frame, value: Value, to: TimeType): string {
  const { code, held } = value;
  if (held.kind === 'string') return `parseTime(${code}, '${to.name}')`;
  if (held.kind !== 'time') {
    const isRounded = held.kind === 'real' && frame.dialect.name === 'codesys';
    const time = `(${isRounded ? `roundHalfAway(${code})` : asDouble(value)} * ${unitOf(to, frame.dialect)})`;
    return held.kind === 'real' ? wholeTime(frame, time, to) : time;
  }
  if (held.family !== 'dateAndTime' || to === held) return held === LTIME ? wholeTime(frame, code, to) : code;
  return to.family === 'date' ? `(Math.floor(${code} / ${DAY}) * ${DAY})` : `((${code} % ${DAY} + ${DAY}) % ${DAY})`;
}

function convert(frame: Frame, value: Value, to: Type): string {
  const { code, held } = value;
  const { dialect } = frame;
  switch (to.kind) {
    case 'bool':
      return held.kind === 'string' ? `parseBool(${code})` : `(${code} != 0 ? 1 : 0)`;
    case 'integer':
      return toInteger(value, to, dialect);
    case 'real':
      if (held.kind === 'string') return convertNumber({ code: `parseReal(${code})`, held: LREAL }, to);
      return convertNumber(held.kind === 'time' ? { code: inUnits(code, held, dialect), held: LREAL } : value, to);
    case 'time':
      return toTime(frame, value, to);
    case 'string':
      return held.kind === 'string' && held.length > to.length
        ? `${code}.slice(0, ${to.length})`
        : toText(value, dialect);
    default:
      return code;
  }
}

export function generateConversion(frame: Frame, expression: ExprOf<'convert'>): Value {
  const { operand, explicit, type, range } = expression;
  const known = integerValue(expression);
  if (known !== undefined) return { code: literal(known, type), held: type };
  const value = explicit ? { code: frame.stored(operand), held: operand.type } : frame.value(operand);
  if (type.kind !== 'integer' || !isSubrange(type)) return { code: convert(frame, value, type), held: type };
  const temp = frame.temp();
  const fault = frame.output.fault(range, (actual) => `${actual} is outside the range ${type.min}..${type.max}`, temp);
  const [min, max] = [literal(type.min, type), literal(type.max, type)];
  const checked = `((${temp} = ${value.code}) >= ${min} && ${temp} <= ${max} ? ${temp} : ${fault})`;
  return { code: convertNumber({ ...value, code: checked }, type), held: type };
}
