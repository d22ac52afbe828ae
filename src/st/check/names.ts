import { suggest } from '../../core/errors.ts';
import type { Name } from '../syntax/ast.ts';
import { Mistake, type Range } from '../syntax/source.ts';
import type { Scope } from './scope.ts';
import {
  type Composite,
  findField,
  findRoutine,
  getterKey,
  isExternal,
  lineage,
  nameOf,
  setterKey,
  type Variable,
  variablesOf,
} from './symbols.ts';
import { type Call, constant, type Expr } from './tree.ts';
import { type IntegerType, isComposite, NULL_POINTER, pointerTo, sameType, type Type } from './types.ts';

/** What a name can stand for, besides a value. */
export type Meaning =
  | Expr
  | ({ kind: 'routine'; range: Range } & Call)
  | { kind: 'property'; name: Name; self: Expr; virtual: boolean; range: Range }
  | { kind: 'enumeration'; type: IntegerType; range: Range }
  | { kind: 'list'; name: Name; range: Range };

export const unknown = (what: string, name: Name, known: Iterable<string> | undefined): Mistake =>
  new Mistake(`unknown ${what} "${name.text}"${known ? `; ${suggest(name.text, known)}` : ''}`, name.range, true);

/** Using a REFERENCE TO or a VAR_IN_OUT means using what it refers to. */
export function followReference(expression: Expr): Expr {
  const { type, range } = expression;
  if (type.kind !== 'pointer' || !type.automatic) return expression;
  return { kind: 'dereference', pointer: expression, type: type.target, range };
}

/** The global that a VAR_EXTERNAL stands for. */
export function globalBehind(scope: Pick<Scope, 'project'>, external: Variable): Variable {
  const { name } = external.declaration;
  const global = scope.project.findGlobal(name);
  if (!global) throw unknown('global variable', name, scope.project.globals.map(nameOf));
  if (sameType(global.type(), external.type())) return global;
  throw new Mistake(`the global "${name.text}" is ${global.type().name}, not ${external.type().name}`, name.range);
}

export function useVariable(scope: Scope, declared: Variable, range: Range): Expr {
  const variable = isExternal(declared) ? globalBehind(scope, declared) : declared;
  const type = variable.type();
  if (variable.storage === 'global') scope.project.reach.needVariable(variable);
  return followReference({ kind: 'variable', variable, readOnly: declared.declaration.constant, type, range });
}

/** Whether the instance may be of a type derived from the one it is known by. */
export const isVirtual = ({ kind, type }: Expr, scope: Scope): boolean =>
  kind === 'dereference' || type.kind === 'interface' || (kind === 'self' && type === scope.owner);

function findCallable(scope: Scope, self: Expr, name: Name, range: Range): Meaning | undefined {
  const type = self.type as Composite;
  const virtual = isVirtual(self, scope);
  const routine = findRoutine(type, name.key);
  if (routine) return { kind: 'routine', routine, self, virtual, range };
  const isProperty = findRoutine(type, getterKey(name.key)) ?? findRoutine(type, setterKey(name.key));
  return isProperty && { kind: 'property', name, self, virtual, range };
}

const memberNames = (type: Composite): string[] => [
  ...variablesOf(type).map(nameOf),
  ...lineage(type).flatMap(({ routines }) =>
    [...routines.values()].filter(({ key }) => key).map(({ unit }) => unit.name.text),
  ),
];

export function selectMember(scope: Scope, object: Expr, name: Name, range: Range): Meaning | undefined {
  const { type } = object;
  if (!isComposite(type)) return undefined;
  const variable = findField(type, scope.project.parameterKey(type, name));
  if (variable && variable.storage === 'global') return useVariable(scope, variable, range);
  if (variable && !isExternal(variable)) {
    return followReference({ kind: 'member', object, variable, type: variable.type(), range });
  }
  const callable = findCallable(scope, object, name, range);
  if (callable) return callable;
  throw new Mistake(`${type.name} has no "${name.text}"; ${suggest(name.text, memberNames(type))}`, name.range);
}

export function selectEnumerator(type: IntegerType, name: Name, range: Range): Expr {
  const { members } = type.enumeration!;
  const member = members.get(name.key);
  if (member) return constant(member.value, type, range);
  const names = [...members.values()].map((each) => each.name);
  throw new Mistake(`${type.name} has no value "${name.text}"; ${suggest(name.text, names)}`, name.range);
}

function findEnumerator(scope: Scope, name: Name, hint: Type | undefined): Expr | undefined {
  const isHinted = hint?.kind === 'integer' && hint.enumeration?.members.has(name.key);
  const [type, other] = isHinted ? [hint] : scope.project.enumerationsWith(name.key);
  if (type && other) {
    const advice = `write ${type.name}#${name.text} or ${other.name}#${name.text}`;
    throw new Mistake(`"${name.text}" is a value of several types; ${advice}`, name.range);
  }
  return type && selectEnumerator(type, name, name.range);
}

function findLocal(scope: Scope, name: Name, called: boolean): Meaning | undefined {
  const { routine, owner } = scope;
  const { range } = name;
  const variable = routine?.variables.get(name.key) ?? (owner && findField(owner, name.key));
  const meaning = variable && useVariable(scope, variable, range);
  // A variable may share its name with a function, as a function's result always does.
  if (meaning && (!called || meaning.type.kind === 'block')) return meaning;
  return owner && findCallable(scope, { kind: 'self', type: owner, range }, name, range);
}

function findSpecial({ owner }: Scope, { key, range }: Name): Expr | undefined {
  if (key === 'NULL') return constant(null, NULL_POINTER, range);
  const type = key === 'THIS' ? owner : key === 'SUPER' ? owner?.bases()[0] : undefined;
  return type && { kind: 'addressOf', place: { kind: 'self', type, range }, type: pointerTo(type), range };
}

/** Looks from the innermost scope outwards. `called` if brackets follow the name. */
export function findName(scope: Scope, name: Name, called: boolean, hint?: Type): Meaning | undefined {
  const { project } = scope;
  const { range } = name;
  const local = findLocal(scope, name, called);
  if (local) return local;
  const global = project.findGlobal(name) ?? project.findProgramInstance(name);
  if (global && (!called || global.type().kind === 'block')) return useVariable(scope, global, range);
  const routine = project.functions.get(name.key);
  if (routine && called) return { kind: 'routine', routine, self: undefined, virtual: false, range };
  return called ? undefined : (findSpecial(scope, name) ?? findEnumerator(scope, name, hint));
}

/** What may stand before a dot without being a value. */
export function findQualifier({ project }: Scope, name: Name): Meaning | undefined {
  const type = project.findType(name.key);
  if (type?.kind === 'integer' && type.enumeration) return { kind: 'enumeration', type, range: name.range };
  return project.hasList(name.key) ? { kind: 'list', name, range: name.range } : undefined;
}

export function visibleNames({ project, routine, owner }: Scope): string[] {
  const variables = [...(routine?.variables.values() ?? []), ...project.globals].map(nameOf);
  return [...(owner ? memberNames(owner) : []), ...variables, ...project.enumeratorNames()];
}
