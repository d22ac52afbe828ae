import { listOf, type Project } from '../check/project.ts';
import { isExternal, nameOf, type Variable, variablesOf } from '../check/symbols.ts';
import type { Type } from '../check/types.ts';

export interface ListedVariable {
  readonly path: string;
  readonly type: string;
}

function* indicesOf(dimensions: readonly { low: number; high: number }[]): Iterable<number[]> {
  const [first, ...further] = dimensions;
  if (!first) return yield [];
  for (let index = first.low; index <= first.high; index++)
    for (const rest of indicesOf(further)) yield [index, ...rest];
}

function* numbersIn(path: string, type: Type): Iterable<ListedVariable> {
  if (type.kind === 'array') {
    for (const indices of indicesOf(type.dimensions)) yield* numbersIn(`${path}[${indices}]`, type.element);
  } else if (type.kind === 'struct' || type.kind === 'block') {
    for (const field of variablesOf(type)) {
      const holdsValue = !isExternal(field) && !['inout', 'temp'].includes(field.declaration.section);
      if (holdsValue) yield* numbersIn(`${path}.${nameOf(field)}`, field.type());
    }
  } else if (['bool', 'integer', 'real', 'time'].includes(type.kind)) yield { path, type: type.name };
}

/** The path of every variable that is a number, programs first. */
export function* listVariables({ programInstances, globals, reach }: Project): Iterable<ListedVariable> {
  const instances = new Set([...programInstances.values()].flat());
  const roots = [...new Set([...instances, ...globals])].filter((root) => reach.variables.has(root));
  const hasNamesake = (root: Variable) =>
    roots.some((other) => other !== root && other.declaration.name.key === root.declaration.name.key);
  for (const root of roots) {
    const list = !instances.has(root) && hasNamesake(root) ? `${listOf(root)}.` : '';
    yield* numbersIn(list + nameOf(root), root.type());
  }
}
