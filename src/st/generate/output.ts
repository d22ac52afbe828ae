import type { Project } from '../check/project.ts';
import { type Composite, isExternal, lineage, type Variable, variablesOf } from '../check/symbols.ts';
import { type ArrayType, isAggregate, isSubrange, type Type } from '../check/types.ts';
import type { Address } from '../memory.ts';
import { arrayClassOf } from '../runtime/storage.ts';
import type { Range } from '../syntax/source.ts';
import { literal } from './numbers.ts';
import type { Instrument } from './probes.ts';

/** A place where the program can fault. */
export interface FaultSite {
  range: Range;
  describe(value: unknown): string;
}

/** An enumeration starts at 0 in CODESYS if it has that value, and otherwise, like a subrange, at its first. */
function defaultInteger(type: Type & { kind: 'integer' }, project: Project): bigint {
  const values = [...(type.enumeration?.members.values() ?? [])].map(({ value }) => value);
  if (project.dialect.name === 'codesys' && values.includes(0n)) return 0n;
  return values[0] ?? (isSubrange(type) ? type.min : 0n);
}

/** The generated module as it grows, and the code that depends on types alone. */
export class Output {
  readonly sites: FaultSite[] = [];
  readonly declarations: string[] = [];
  private readonly declared = new Set<string>();

  constructor(
    readonly project: Project,
    readonly instrument?: Instrument,
  ) {}

  /** Code that throws; `value` is code for what `describe` gets. */
  fault(range: Range, describe: FaultSite['describe'], value = ''): string {
    return `fail(${this.sites.push({ range, describe }) - 1}${value && `, ${value}`})`;
  }

  /** Adds the declaration of `name` on first use. */
  declare(name: string, write: () => string): string {
    if (!this.declared.has(name)) {
      this.declared.add(name);
      this.declarations.push(write());
    }
    return name;
  }

  /** An area of memory, seen as values of a type. */
  view({ area, size }: Address, type: Type): string {
    const arrayClass = arrayClassOf(type)!.name;
    const name = `${area}${size}_${arrayClass}`;
    return this.declare(name, () => `const ${name} = new ${arrayClass}(memory.${area}${size}.buffer);`);
  }

  /** What an instance stores, with the VAR_INSTs of the methods in use. */
  fieldsOf(type: Composite): Variable[] {
    const ofMethods = lineage(type)
      .flatMap(({ routines }) => [...routines.values()])
      .flatMap(({ variables }) => [...variables.values()])
      .filter((variable) => this.project.reach.variables.has(variable));
    return [...variablesOf(type), ...ofMethods].filter((each) => each.storage === 'field' && !isExternal(each));
  }

  private storedFields(type: Composite): Variable[] {
    return this.fieldsOf(type).filter((field) => !field.address());
  }

  /** A new value of the type. What it holds gets its initial values from a reset. */
  create(type: Type): string {
    switch (type.kind) {
      case 'integer':
        return literal(defaultInteger(type, this.project), type);
      case 'string':
        return "''";
      case 'pointer':
      case 'interface':
        return 'null';
      case 'array': {
        const arrayClass = arrayClassOf(type.element);
        if (arrayClass) return `new ${arrayClass.name}(${type.length})`;
        return `Array.from({ length: ${type.length} }, () => ${this.create(type.element)})`;
      }
      case 'struct':
      case 'block':
        return `new ${this.declare(type.slot, () => this.classOf(type))}()`;
      default:
        return '0';
    }
  }

  private classOf(type: Composite): string {
    const fields = this.storedFields(type).map((field) => `this.${field.slot} = ${this.create(field.type())};`);
    const methods = [...(this.project.reach.instantiated.get(type) ?? [])].map(
      ({ key, slot }) => `${type.slot}.prototype.call$${key} = ${slot};`,
    );
    return [`function ${type.slot}() {`, ...fields, '}', ...methods].join('\n');
  }

  /** An expression that copies `source` into `target`, and gives `target`. */
  copy(type: ArrayType | Composite, target: string, source: string): string {
    const copyPart = (part: Type, selector: string) =>
      isAggregate(part)
        ? `${this.copy(part, `to${selector}`, `from${selector}`)};`
        : `to${selector} = from${selector};`;
    const name = `copy${shapeOf(type)}`;
    this.declare(name, () => {
      // For a few elements, a call into the engine costs more than the loop.
      let body = 'if (to.length > 16) to.set(from); else for (let i = 0; i < to.length; i++) to[i] = from[i];';
      if (type.kind !== 'array')
        body = this.storedFields(type)
          .map((each) => copyPart(each.type(), `.${each.slot}`))
          .join('\n');
      else if (!arrayClassOf(type.element))
        body = `for (let i = 0; i < to.length; i++) ${copyPart(type.element, '[i]')}`;
      return `function ${name}(to, from) {\n${body}\nreturn to;\n}`;
    });
    return `${name}(${target}, ${source})`;
  }
}

/** Types of one shape are copied by one function. */
function shapeOf(type: Type): string {
  if (type.kind === 'array') return `$array${shapeOf(type.element)}`;
  return isAggregate(type) ? type.slot : `$${arrayClassOf(type)?.name ?? type.kind}`;
}
