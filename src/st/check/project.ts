import type { Dialect } from '../dialect.ts';
import type { Module, Name, TypeDeclaration, TypeSpecOf, Unit, VariableDeclaration } from '../syntax/ast.ts';
import { Mistake, unsupported } from '../syntax/source.ts';
import { Declarer, declaredTwice, plainDeclaration } from './declarer.ts';
import type { Lazy } from './lazy.ts';
import { unknown } from './names.ts';
import { Reach } from './reach.ts';
import { Scope } from './scope.ts';
import { PARAMETER_ALIASES, standardBlock, standardBlockNames } from './standard-blocks.ts';
import type { Composite, Routine, Variable } from './symbols.ts';
import { ELEMENTARY, type IntegerType, stringType, type Type } from './types.ts';

function append<T>(map: Map<string, T[]>, key: string, value: T): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export const listOf = ({ declaration }: Variable): string => declaration.name.range.source.listName.toUpperCase();

/** Everything declared at the top of the files. */
export class Project {
  readonly mistakes = new Set<Mistake>();
  readonly reach = new Reach(this);
  readonly declarer = new Declarer(this);
  readonly globalScope = new Scope(this);
  readonly globals: Variable[] = [];
  readonly functions = new Map<string, Routine>();
  readonly programs = new Map<string, Composite>();
  readonly types = new Map<string, Lazy<Type>>();
  readonly typeDeclarations = new Map<string, TypeDeclaration>();
  /** By the key of their program. */
  readonly programInstances = new Map<string, Variable[]>();
  private readonly topNames = new Map<string, Name>();
  private readonly globalsByKey = new Map<string, Variable[]>();
  private readonly enumerations = new Map<string, { name: string; type: Lazy<Type> }[]>();
  private readonly standardBlocks = new Map<string, Composite>();

  constructor(
    modules: readonly Module[],
    readonly dialect: Dialect,
  ) {
    for (const { types, units, globals } of modules) {
      for (const declaration of types.filter(({ name }) => this.claim(name))) {
        const { name, type } = declaration;
        this.typeDeclarations.set(name.key, declaration);
        this.types.set(name.key, this.declarer.type(this.globalScope, type, name, true));
      }
      for (const unit of units) if (this.claim(unit.name)) this.addUnit(unit);
      for (const declaration of globals)
        this.addGlobal(this.declarer.variable(this.globalScope, declaration, 'global'));
    }
  }

  report(mistake: Mistake): undefined {
    this.mistakes.add(mistake);
  }

  private claim(name: Name): boolean {
    const isTaken = this.topNames.has(name.key) || this.findElementary(name.key);
    if (isTaken) this.report(declaredTwice(name));
    else this.topNames.set(name.key, name);
    return !isTaken;
  }

  private addUnit(unit: Unit): void {
    const { key } = unit.name;
    if (unit.kind === 'function') this.functions.set(key, this.declarer.routine(unit));
    else {
      const type = this.declarer.block(unit);
      if (unit.kind === 'program') this.programs.set(key, type);
      else this.types.set(key, () => type);
    }
  }

  private addGlobal(variable: Variable): void {
    const { name } = variable.declaration;
    if (this.findGlobal(name, listOf(variable))) this.report(declaredTwice(name));
    else {
      this.globals.push(variable);
      append(this.globalsByKey, name.key, variable);
    }
  }

  /** Two lists may hold the same name, which then needs its list's name before it. */
  findGlobal(name: Name, list?: string): Variable | undefined {
    const candidates = this.globalsByKey.get(name.key) ?? [];
    if (list !== undefined) return candidates.find((variable) => listOf(variable) === list);
    if (candidates.length < 2) return candidates[0];
    const choices = candidates.map(({ declaration }) => `${declaration.name.range.source.listName}.${name.text}`);
    throw new Mistake(`several globals are named "${name.text}"; write ${choices.join(' or ')}`, name.range);
  }

  hasList(key: string): boolean {
    return this.globals.some((variable) => listOf(variable) === key);
  }

  addProgramInstance(name: Name, program: Composite, retain: boolean): Variable {
    const declaration = { ...plainDeclaration(name, { kind: 'named', name, range: name.range }), retain };
    const declared = this.declarer.variable(this.globalScope, declaration, 'global');
    const instance = { ...declared, type: () => program, initial: () => undefined, initCalls: () => [] };
    append(this.programInstances, program.declaredAs.key, instance);
    return instance;
  }

  /** Code may call a program, or use its variables, by the program's own name. */
  findProgramInstance(name: Name): Variable | undefined {
    const program = this.programs.get(name.key);
    if (!program) return undefined;
    const [instance, other] = this.programInstances.get(name.key) ?? [];
    if (other)
      throw new Mistake(`the program "${name.text}" has several instances, so its name is ambiguous`, name.range);
    return instance ?? this.addProgramInstance(program.declaredAs, program, false);
  }

  /** OpenPLC copies a VAR_IN_OUT in before a call and out after it, where the standard has a reference. */
  isCopiedBack({ section, constant }: VariableDeclaration): boolean {
    return this.dialect.defects && section === 'inout' && !constant;
  }

  findElementary(key: string): Type | undefined {
    const isString = key === 'STRING' || key === 'WSTRING';
    return isString ? stringType(this.dialect.stringLength, key === 'WSTRING') : ELEMENTARY.get(key);
  }

  /** The user's own blocks come before the standard ones. */
  findType(key: string): Type | undefined {
    const type = this.findElementary(key) ?? this.types.get(key)?.() ?? this.standardBlocks.get(key);
    const unit = type ? undefined : standardBlock(key, this.dialect);
    if (unit) this.standardBlocks.set(key, this.declarer.block(unit));
    return type ?? this.standardBlocks.get(key) ?? (key === 'T_MAXSTRING' ? stringType(255, false) : undefined);
  }

  requireType(name: Name): Type {
    const type = this.findType(name.key);
    if (type) return type;
    if (/^(ANY(_\w+)?|PVOID)$/.test(name.key)) throw unsupported(`the generic type ${name.key}`, name.range);
    const declared = [...this.types.keys()].map((key) => this.topNames.get(key)!.text);
    const known = [...declared, ...ELEMENTARY.keys(), 'STRING', ...standardBlockNames()];
    throw this.globalScope.once(`type ${name.key}`, () => unknown('type', name, known));
  }

  /** Vendors give some inputs of the standard blocks other names. */
  parameterKey(type: Composite, { key }: Name): string {
    const isStandard = this.standardBlocks.get(type.name) === type;
    return (isStandard && !type.variables.has(key) && PARAMETER_ALIASES.get(key)) || key;
  }

  noteEnumeration({ members }: TypeSpecOf<'enum'>, type: Lazy<Type>): void {
    for (const { name } of members) append(this.enumerations, name.key, { name: name.text, type });
  }

  enumerationsWith(key: string): IntegerType[] {
    return this.enumerations.get(key)?.map(({ type }) => type() as IntegerType) ?? [];
  }

  enumeratorNames(): string[] {
    return [...this.enumerations.values()].map(([first]) => first!.name);
  }
}
