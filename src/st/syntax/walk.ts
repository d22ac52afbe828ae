import type { Expression, Module, Statement, Unit } from './ast.ts';

/** Every unit of a module, members included, with a name such as `FB_Belt.Start`. */
export const unitsOf = ({ units }: Module): { name: string; unit: Unit }[] =>
  units.flatMap((unit) => [
    { name: unit.name.text, unit },
    ...unit.members.map((member) => ({ name: `${unit.name.text}.${member.name.text}`, unit: member })),
  ]);

/** The lists of statements directly inside one. */
export function bodiesOf(statement: Statement): Statement[][] {
  if ('branches' in statement) return [...statement.branches.map(({ body }) => body), statement.otherwise];
  return 'body' in statement ? [statement.body] : [];
}

/** The statements of a body, however deep, in the order of the text. */
export const statementsIn = (body: readonly Statement[]): Statement[] =>
  body.flatMap((statement) => [statement, ...bodiesOf(statement).flatMap(statementsIn)]);

/** The expressions directly inside one. */
export function partsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'typed':
      return [expression.value];
    case 'member':
    case 'bit':
      return [expression.object];
    case 'index':
      return [expression.array, ...expression.indices];
    case 'dereference':
      return [expression.pointer];
    case 'call':
      return [expression.callee, ...expression.args.flatMap(({ value }) => value ?? [])];
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    default:
      return [];
  }
}
