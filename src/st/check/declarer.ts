import type { Initializer, Name, TypeSpec, TypeSpecOf, Unit, VariableDeclaration } from '../syntax/ast.ts';
import { Mistake } from '../syntax/source.ts';
import { checkInitCalls, checkInitial, checkLocation } from './initial-values.ts';
import { type Lazy, lazy } from './lazy.ts';
import type { Project } from './project.ts';
import { Scope } from './scope.ts';
import { StatementChecker } from './statements.ts';
import { BODY, type Composite, getterKey, type Routine, setterKey, type Variable } from './symbols.ts';
import { checkTypeSpec } from './type-specs.ts';
import { isComposite, pointerTo, type Type } from './types.ts';

export const declaredTwice = (name: Name): Mistake => new Mistake(`"${name.text}" is declared twice`, name.range);

export const plainDeclaration = (name: Name, type: TypeSpec): VariableDeclaration => ({
  name,
  type,
  section: 'var',
  constant: false,
  retain: false,
});

/** Turns declarations into symbols, whose types, values and bodies are checked on first use. */
export class Declarer {
  private slots = 0;
  /** `a, b : (X, Y)` declares one type for both. */
  private readonly typesOfSpecs = new Map<TypeSpec, Lazy<Type>>();

  constructor(private readonly project: Project) {}

  private slot({ text }: Name): string {
    return `$${this.slots++}_${text.replace(/\W/g, '_').slice(0, 40)}`;
  }

  type(scope: Scope, spec: TypeSpec, name: Name, isNamed = false): Lazy<Type> {
    let type = this.typesOfSpecs.get(spec);
    if (!type) {
      type = lazy(name, () => checkTypeSpec(scope, spec, isNamed ? name : undefined));
      this.typesOfSpecs.set(spec, type);
      if (spec.kind === 'enum') this.project.noteEnumeration(spec, type);
    }
    return type;
  }

  variable(scope: Scope, declaration: VariableDeclaration, home: Variable['storage']): Variable {
    const { name, section, address, constant } = declaration;
    const declared = this.type(scope, declaration.type, name);
    // VAR_IN_OUT CONSTANT accepts literals too, so it is passed by value.
    const isReference = section === 'inout' && !constant && !this.project.isCopiedBack(declaration);
    const type = isReference ? lazy(name, () => pointerTo(declared(), true)) : declared;
    const storage = section === 'static' || section === 'global' ? 'global' : section === 'instance' ? 'field' : home;
    return {
      slot: this.slot(name),
      declaration,
      storage,
      owner: scope.owner,
      type,
      initial: lazy(name, () => {
        if (declaration.initial) return checkInitial(scope, declaration.initial, type());
        const inherited = section === 'inout' ? undefined : this.initialOfType(declaration.type, type());
        return inherited && checkInitial(this.project.globalScope, inherited, type());
      }),
      address: lazy(name, () => address && checkLocation(address, type())),
      initCalls: lazy(name, () => checkInitCalls(scope, declaration, type())),
      addressTaken: false,
    };
  }

  /** The value that a TYPE block gives to all variables of the type. */
  private initialOfType(spec: TypeSpec, type: Type): Initializer | undefined {
    const { range } = spec;
    if (spec.kind === 'array' && type.kind === 'array') {
      const value = this.initialOfType(spec.element, type.element);
      const literal = { kind: 'integer', value: BigInt(type.length) } as const;
      return value && { kind: 'elements', items: [{ count: { kind: 'literal', literal, range }, value }], range };
    }
    const declaration = spec.kind === 'named' ? this.project.typeDeclarations.get(spec.name.key) : undefined;
    return declaration && (declaration.initial ?? this.initialOfType(declaration.type, type));
  }

  /** Gives the first name that was taken already, if any. */
  private addVariables(scope: Scope, declarations: readonly VariableDeclaration[]): Name | undefined {
    const { variables } = scope.routine ?? scope.owner!;
    let repeated: Name | undefined;
    for (const declaration of declarations) {
      if (variables.has(declaration.name.key)) repeated ??= declaration.name;
      else variables.set(declaration.name.key, this.variable(scope, declaration, scope.routine ? 'local' : 'field'));
    }
    return repeated;
  }

  routine(unit: Unit, owner?: Composite): Routine {
    const { kind, name, returns } = unit;
    const isBody = unit === owner?.unit;
    const routine: Routine = {
      slot: this.slot(name),
      key: isBody ? BODY : kind === 'getter' ? getterKey(name.key) : kind === 'setter' ? setterKey(name.key) : name.key,
      unit,
      owner,
      variables: new Map(),
      parameters: [],
      outputs: [],
      result: undefined,
      body: lazy(name, () => new StatementChecker(scope).all(unit.body)),
    };
    const scope: Scope = new Scope(this.project, owner, routine);
    if (isBody) return routine;
    const own = returns
      ? [{ ...plainDeclaration(name, returns), section: kind === 'setter' ? 'input' : 'var' } as const]
      : [];
    const repeated = this.addVariables(scope, [...own, ...unit.variables]);
    if (repeated) unit.declarationMistake ??= declaredTwice(repeated);
    const variables = [...routine.variables.values()];
    routine.parameters = variables.filter(({ declaration: { section } }) => section === 'input' || section === 'inout');
    routine.outputs = variables.filter(
      ({ declaration }) => declaration.section === 'output' || this.project.isCopiedBack(declaration),
    );
    if (returns && kind !== 'setter') routine.result = variables[0];
    return routine;
  }

  private composite(
    kind: Composite['kind'],
    name: Name,
    parts: Pick<Unit, 'bases' | 'interfaces' | 'variables'>,
    unit?: Unit,
  ): Composite {
    const parents = (names: readonly Name[], wanted: Composite['kind']) =>
      names.map((parent) => {
        const type = this.project.requireType(parent);
        if (!isComposite(type) || type.kind !== wanted)
          throw new Mistake(`"${parent.text}" is not ${DESCRIPTIONS[wanted]}`, parent.range);
        type.bases();
        return type;
      });
    const type: Composite = {
      kind,
      name: name.text,
      slot: this.slot(name),
      declaredAs: name,
      unit,
      variables: new Map(),
      routines: new Map(),
      // Every look at a member passes through here, so this is where a broken declaration shows.
      bases: lazy(name, () => {
        if (unit?.declarationMistake) throw unit.declarationMistake;
        if (repeated) throw declaredTwice(repeated);
        if (kind !== 'interface' && parts.bases[1])
          throw new Mistake('a block can extend only one other', parts.bases[1].range);
        return parents(parts.bases, kind);
      }),
      interfaces: lazy(name, () => parents(parts.interfaces, 'interface')),
    };
    let repeated = this.addVariables(new Scope(this.project, type), parts.variables);
    for (const member of unit ? [...(kind === 'block' ? [unit] : []), ...unit.members] : []) {
      const routine = this.routine(member, type);
      if (type.routines.has(routine.key) || type.variables.has(routine.key)) repeated ??= member.name;
      type.routines.set(routine.key, routine);
    }
    return type;
  }

  block(unit: Unit): Composite {
    return this.composite(unit.kind === 'interface' ? 'interface' : 'block', unit.name, unit, unit);
  }

  structure({ base, fields }: TypeSpecOf<'struct'>, name: Name): Composite {
    return this.composite('struct', name, { bases: base ? [base] : [], interfaces: [], variables: fields });
  }
}

const DESCRIPTIONS = { struct: 'a structure', block: 'a function block', interface: 'an interface' };
