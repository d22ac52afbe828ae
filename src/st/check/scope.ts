import type { Expression } from '../syntax/ast.ts';
import type { Mistake } from '../syntax/source.ts';
import { coerce, referTo } from './coerce.ts';
import { inlineConstant } from './constants.ts';
import { resolve, toExpression } from './expressions.ts';
import type { Meaning } from './names.ts';
import type { Project } from './project.ts';
import type { Composite, Routine } from './symbols.ts';
import type { Expr } from './tree.ts';
import type { Type } from './types.ts';

/** Where code stands, and so what its names mean. A `hint` is the type wanted, which gives literals theirs. */
export class Scope {
  private readonly unknownNames = new Map<string, Mistake>();

  constructor(
    readonly project: Project,
    readonly owner?: Composite,
    readonly routine?: Routine,
  ) {}

  meaning(syntax: Expression, hint?: Type): Meaning {
    return resolve(this, syntax, hint);
  }

  /** Like `value`, but a named constant stays a variable. */
  place(syntax: Expression, hint?: Type): Expr {
    return toExpression(this, this.meaning(syntax, hint));
  }

  value(syntax: Expression, hint?: Type): Expr {
    return inlineConstant(this.place(syntax, hint));
  }

  /** The value to store in, or to bind to, something of the given type. */
  valueAs(syntax: Expression, type: Type): Expr {
    if (type.kind === 'pointer' && type.automatic) return referTo(this.place(syntax), type);
    return coerce(this.value(syntax, type), type);
  }

  /** A missing declaration is one mistake, however often the name is used. */
  once(key: string, describe: () => Mistake): Mistake {
    return this.unknownNames.getOrInsertComputed(key, describe);
  }
}
