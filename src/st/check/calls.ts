import { suggest } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import type { Argument, Expression, ExpressionOf, Name } from '../syntax/ast.ts';
import { Mistake, type Range } from '../syntax/source.ts';
import { builtinNames, checkBuiltin, refuseExecutionControl } from './builtin-calls.ts';
import { coerce, quoted, requirePlace, wrongType } from './coerce.ts';
import { findName, isVirtual, type Meaning, unknown } from './names.ts';
import { checkNot } from './operators.ts';
import type { Scope } from './scope.ts';
import {
  BODY,
  type Composite,
  findRoutine,
  getterKey,
  nameOf,
  type Routine,
  setterKey,
  type Variable,
  variablesOf,
} from './symbols.ts';
import type { Call, Expr, ExprOf } from './tree.ts';
import { type Type, VOID } from './types.ts';

type Property = Meaning & { kind: 'property' };

interface Signature {
  title: string;
  parameters: readonly Variable[];
  outputs: readonly Variable[];
  keyOf(name: Name): string;
}

interface Binding {
  variable: Variable;
  value: Expression;
  negated: boolean;
}

function findParameter({ title, parameters, outputs, keyOf }: Signature, name: Name, isOutput: boolean): Variable {
  const isNamed = ({ declaration }: Variable) => declaration.name.key === keyOf(name);
  const [wanted, others] = isOutput ? [outputs, parameters] : [parameters, outputs];
  const variable = wanted.find(isNamed);
  if (variable) return variable;
  refuseExecutionControl(name);
  const advice = others.some(isNamed)
    ? `write ${name.text} ${isOutput ? ':=' : '=>'} instead`
    : suggest(name.text, wanted.map(nameOf));
  throw new Mistake(`${title} has no ${isOutput ? 'output' : 'input'} "${name.text}"; ${advice}`, name.range);
}

function bind(signature: Signature, args: readonly Argument[], range: Range): Record<'inputs' | 'outputs', Binding[]> {
  const { title, parameters } = signature;
  const positional = args.filter(({ name }) => !name).length;
  if (args.slice(0, positional).some(({ name }) => name)) {
    throw new Mistake('inputs without a name must come before those with one', range);
  }
  if (positional > parameters.length) throw wrongCount(signature, positional, range);
  const inputs: Binding[] = [];
  const outputs: Binding[] = [];
  for (const { name, output, value } of args) {
    const variable = name ? findParameter(signature, name, !!output) : parameters[inputs.length]!;
    if (inputs.some((each) => each.variable === variable)) {
      throw new Mistake(`"${nameOf(variable)}" is given twice`, name!.range);
    }
    if (value) (output ? outputs : inputs).push({ variable, value, negated: output === 'negated' });
  }
  const unbound = parameters.find(
    (parameter) => parameter.declaration.section === 'inout' && !inputs.some(({ variable }) => variable === parameter),
  );
  if (unbound) throw new Mistake(`${title} needs a variable for its VAR_IN_OUT "${nameOf(unbound)}"`, range);
  return { inputs, outputs };
}

/** What a call stores when it returns. OpenPLC does that in the order of the declarations, VAR_IN_OUTs included. */
function storedAfter({ project }: Scope, bound: ReturnType<typeof bind>, declared: readonly Variable[]): Binding[] {
  if (!project.dialect.defects) return bound.outputs;
  const copied = bound.inputs.filter(({ variable }) => project.isCopiedBack(variable.declaration));
  return [...bound.outputs, ...copied].sort((a, b) => declared.indexOf(a.variable) - declared.indexOf(b.variable));
}

function wrongCount({ title, parameters }: Signature, count: number, range: Range): Mistake {
  return new Mistake(`${title} takes ${counted(parameters.length, 'input')}, not ${count}`, range);
}

function storeOutput(scope: Scope, { value: target, negated }: Binding, output: Expr): Expr {
  const value = negated ? checkNot(output, output.range, undefined) : output;
  return checkStore(scope, scope.meaning(target), (type) => coerce(value, type));
}

export function makeCall(scope: Scope, call: Call, args: (Expr | undefined)[], range: Range): ExprOf<'call'> {
  const { routine, self, virtual } = call;
  if (routine.unit.declarationMistake) throw routine.unit.declarationMistake;
  scope.project.reach.noteCall(scope.routine, call, range);
  const type = routine.unit.kind === 'setter' ? VOID : (routine.result?.type() ?? VOID);
  return { kind: 'call', routine, self, virtual, args, after: [], type, range };
}

/** Lines arguments up with `parameters`, and finds what is bound to the outputs. */
export function checkArguments(
  scope: Scope,
  { parameters, outputs, unit }: Pick<Routine, 'parameters' | 'outputs' | 'unit'>,
  args: readonly Argument[],
  range: Range,
): { inputs: (Expr | undefined)[]; outputs: Binding[] } {
  if (unit.declarationMistake) throw unit.declarationMistake;
  const signature = { title: unit.name.text, parameters, outputs, keyOf: ({ key }: Name) => key };
  const bound = bind(signature, args, range);
  const lacking = parameters.slice(bound.inputs.length).some(({ declaration }) => !declaration.initial);
  if (lacking && args.every(({ name, output }) => !name || output))
    throw wrongCount(signature, bound.inputs.length, range);
  const inputs = parameters.map((parameter) => {
    const binding = bound.inputs.find(({ variable }) => variable === parameter);
    return binding && scope.valueAs(binding.value, parameter.type());
  });
  return { inputs, outputs: storedAfter(scope, bound, outputs) };
}

export function checkRoutineCall(scope: Scope, call: Call, args: readonly Argument[], range: Range): ExprOf<'call'> {
  const { outputs } = call.routine;
  const checked = makeCall(scope, call, [], range);
  const bound = checkArguments(scope, call.routine, args, range);
  checked.args = bound.inputs;
  checked.after = bound.outputs.map((binding) => {
    const { variable } = binding;
    const index = outputs.indexOf(variable);
    return storeOutput(scope, binding, {
      kind: 'output',
      index,
      type: variable.type(),
      range: variable.declaration.name.range,
    });
  });
  return checked;
}

export function checkInvocation(scope: Scope, self: Expr, args: readonly Argument[], range: Range): Expr {
  const { type } = self;
  if (type.kind !== 'block') throw wrongType(self, 'a function or a block to call');
  const variables = variablesOf(type);
  const inSection = (...sections: string[]) =>
    variables.filter(({ declaration }) => sections.includes(declaration.section));
  // SUPER^() runs on the same instance, whose VAR_IN_OUTs are bound already.
  const parameters = self.kind === 'self' && args.length === 0 ? [] : inSection('input', 'inout');
  const keyOf = (name: Name) => scope.project.parameterKey(type, name);
  const bound = bind({ title: type.name, parameters, outputs: inSection('output'), keyOf }, args, range);
  const object: Expr = { kind: 'callee', type, range };
  const field = (variable: Variable, at: Range): Expr => ({
    kind: 'member',
    object,
    variable,
    type: variable.type(),
    range: at,
  });
  const before = bound.inputs.map(({ variable, value }) =>
    assignment(field(variable, value.range), scope.valueAs(value, variable.type())),
  );
  const after = storedAfter(scope, bound, variables).map((binding) => {
    const { name } = args.find(({ value }) => value === binding.value)!;
    return storeOutput(scope, binding, field(binding.variable, (name ?? binding.value).range));
  });
  const call = { routine: findRoutine(type, BODY)!, self, virtual: isVirtual(self, scope) };
  scope.project.reach.noteCall(scope.routine, call, range);
  return { kind: 'invoke', ...call, before, after, type: VOID, range };
}

export function checkCall(scope: Scope, syntax: ExpressionOf<'call'>, hint: Type | undefined): Expr {
  const { callee, args, range } = syntax;
  const meaning = callee.kind === 'name' ? findName(scope, callee.name, true) : scope.meaning(callee);
  if (meaning?.kind === 'routine') return checkRoutineCall(scope, meaning, args, range);
  if (meaning || callee.kind !== 'name') return checkInvocation(scope, scope.place(callee), args, range);
  const { name } = callee;
  const builtin = checkBuiltin(scope, name, { args, range, hint });
  if (builtin) return builtin;
  if (findName(scope, name, false)) throw wrongType(scope.place(callee), 'a function or a block to call');
  if (scope.project.findType(name.key)?.kind === 'block') {
    throw new Mistake(`${name.text} is a type of block; declare an instance of it and call that`, name.range);
  }
  throw scope.once(name.key, () => unknown('function or block', name, callableNames(scope)));
}

function callableNames({ project, owner }: Scope): string[] {
  const routines: Routine[] = [...project.functions.values(), ...(owner?.routines.values() ?? [])];
  const variables = owner ? variablesOf(owner).map(nameOf) : [];
  return [...routines.filter(({ key }) => key).map(({ unit }) => unit.name.text), ...variables, ...builtinNames()];
}

function accessor({ name, self, virtual }: Property, key: string, use: string): Call {
  const routine = findRoutine(self.type as Composite, key);
  if (!routine) throw new Mistake(`the property "${name.text}" cannot be ${use}`, name.range);
  if (routine.unit.declarationMistake) throw routine.unit.declarationMistake;
  return { routine, self, virtual };
}

export const readProperty = (scope: Scope, property: Property): Expr =>
  makeCall(scope, accessor(property, getterKey(property.name.key), 'read'), [], property.range);

export const assignment = (target: Expr, value: Expr): Expr => ({
  kind: 'assign',
  target,
  value,
  type: VOID,
  range: target.range,
});

/** Stores in a variable or a property what `valueAs` gives for its type. */
export function checkStore(scope: Scope, target: Meaning, valueAs: (type: Type) => Expr): Expr {
  if (target.kind === 'property') {
    const call = accessor(target, setterKey(target.name.key), 'set');
    return makeCall(scope, call, [valueAs(call.routine.parameters[0]!.type())], target.range);
  }
  if (target.kind === 'routine' || target.kind === 'enumeration' || target.kind === 'list') {
    throw new Mistake(`expected a variable, but ${quoted(target)} is not one`, target.range);
  }
  requirePlace(target, true);
  return assignment(target, valueAs(target.type));
}
