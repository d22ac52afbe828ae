import { suggest } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import type { Argument, Expression, Name } from '../syntax/ast.ts';
import { Mistake, type Range, unsupported } from '../syntax/source.ts';
import { BUILTINS } from './builtins.ts';
import { coerce } from './coerce.ts';
import { inlineConstant } from './constants.ts';
import { findConversion } from './conversions.ts';
import type { Scope } from './scope.ts';
import type { Expr } from './tree.ts';
import type { Type } from './types.ts';

const VENDORS_INPUT_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({ STR: 'IN', STR1: 'IN1', STR2: 'IN2', SIZE: 'L', LEN: 'L', POS: 'P' }),
);

const RAW_MEMORY = /^(MEM(CPY|SET|CMP|MOVE)|BITADR|__NEW|__DELETE|__QUERYPOINTER)$/;

export const builtinNames = (): Iterable<string> => BUILTINS.keys();

export function refuseExecutionControl({ key, range }: Name): void {
  if (key === 'EN' || key === 'ENO') throw unsupported('execution control with EN and ENO', range);
}

function orderArguments(name: Name, parameters: string, args: readonly Argument[], range: Range): Expression[] {
  const names = parameters.replace('...', '').split(' ').filter(Boolean);
  const isOpen = parameters.endsWith('...');
  for (const argument of args) if (argument.name) refuseExecutionControl(argument.name);
  if (isOpen ? args.length < names.length : args.length !== names.length) {
    const count = `${isOpen ? 'at least ' : ''}${counted(names.length, 'input')}`;
    throw new Mistake(`${name.key} takes ${count}, not ${args.length}`, range);
  }
  while (names.length < args.length) names.push(`IN${Number(names.at(-1)!.slice(2)) + 1}`);
  const ordered: Expression[] = [];
  args.forEach(({ name: given, value, output }, position) => {
    const index = given ? names.indexOf(VENDORS_INPUT_NAMES.get(given.key) ?? given.key) : position;
    if (index < 0 || output) {
      throw new Mistake(`${name.key} has no input "${given!.text}"; ${suggest(given!.text, names)}`, given!.range);
    }
    if (ordered[index] || !value) throw new Mistake(`${name.key} needs one value for ${names[index]}`, range);
    ordered[index] = value;
  });
  return ordered;
}

/** Checks a call of a standard function; undefined if there is none of that name. */
export function checkBuiltin(
  scope: Scope,
  name: Name,
  { args, range, hint }: { args: readonly Argument[]; range: Range; hint: Type | undefined },
): Expr | undefined {
  if (RAW_MEMORY.test(name.key)) throw unsupported(`${name.key}, which works on raw memory,`, name.range);
  const builtin = BUILTINS.get(name.key);
  if (builtin) {
    const places = orderArguments(name, builtin.parameters, args, range).map((value) => scope.place(value, hint));
    return builtin.check({
      scope,
      name: name.key,
      args: builtin.takesPlace ? places : places.map(inlineConstant),
      range,
      hint,
    });
  }
  const conversion = findConversion(scope, name.key, hint);
  if (!conversion) return undefined;
  const { from } = conversion;
  const operand = scope.value(orderArguments(name, 'IN', args, range)[0]!, from);
  return conversion.check(from ? coerce(operand, from) : operand, range);
}
