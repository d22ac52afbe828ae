import { type SourcePosition, suggest, UserError } from './errors.ts';

/**
 * - `input`: a field value, which the bench drives and the PLC reads.
 * - `output`: what the PLC commands.
 * - `variable`: a value of the plant alone.
 * - `status`: what a device or the bench says of itself.
 * - `plc`: a place in the PLC's memory.
 */
export type SignalRole = 'input' | 'output' | 'variable' | 'status' | 'plc';

export interface SignalTraits {
  readonly name: string;
  readonly role: SignalRole;
  readonly digital: boolean;
  readonly unit?: string | undefined;
}

/** A named value in engineering units; 0 or 1 if digital. It is the true value, whatever the PLC is shown. */
export class Signal {
  // The initialiser keeps the field unboxed, so that storing to it allocates nothing.
  value = 0;
  /** What sets the value, in words for a message: `dataset demand`, `the scenario's steps`. */
  driver: string | undefined = undefined;
  readonly name: string;
  readonly role: SignalRole;
  readonly digital: boolean;
  readonly unit: string | undefined;

  constructor({ name, role, digital, unit }: SignalTraits) {
    this.name = name;
    this.role = role;
    this.digital = digital;
    this.unit = unit;
  }

  refuseUnlessSettable(driver: string, at: SourcePosition | undefined): void {
    if (this.role === 'output') {
      throw new UserError(`${driver} cannot drive "${this.name}": it is an output, which only the PLC sets`, at);
    }
    if (this.role === 'status') throw new UserError(`${driver} cannot drive "${this.name}": it is read-only`, at);
  }

  /** Makes `driver` the signal's one driver, or explains why it cannot be. */
  claim(driver: string, at: SourcePosition | undefined): void {
    this.refuseUnlessSettable(driver, at);
    if (this.driver !== undefined && this.driver !== driver) {
      throw new UserError(`"${this.name}" has two drivers, ${this.driver} and ${driver}; a signal can have one`, at);
    }
    this.driver = driver;
  }
}

/** Makes signals on first use, so that the tick pays only for those that something names. */
export interface SignalSource {
  find(name: string, at: SourcePosition | undefined): Signal | undefined;
  names(): Iterable<string>;
}

/** Every signal of a bench. Names become `Signal`s at load; the tick never looks one up. */
export class SignalTable {
  /** Aliases and variables, in the order of their declaration: what results and snapshots list. */
  readonly declared = new Map<string, Signal>();
  private readonly found = new Map<string, Signal>();
  private readonly sources: SignalSource[] = [];

  declare(signal: Signal, at: SourcePosition | undefined): Signal {
    if (this.declared.has(signal.name)) throw new UserError(`the name "${signal.name}" is declared twice`, at);
    this.declared.set(signal.name, signal);
    return signal;
  }

  addSource(source: SignalSource): void {
    this.sources.push(source);
  }

  /** Gives a signal a further name, unless that name is taken. */
  addName(name: string, signal: Signal): void {
    if (!this.peek(name)) this.found.set(name, signal);
  }

  /** The signal, if anything has named it yet. */
  peek(name: string): Signal | undefined {
    return this.declared.get(name) ?? this.found.get(name);
  }

  find(name: string, at?: SourcePosition): Signal | undefined {
    let signal = this.peek(name);
    if (signal) return signal;
    for (const source of this.sources) signal ??= source.find(name, at);
    if (signal) this.found.set(name, signal);
    return signal;
  }

  get(name: string, at?: SourcePosition): Signal {
    const signal = this.find(name, at);
    if (signal) return signal;
    throw new UserError(`unknown signal "${name}"; ${suggest(name, this.names())}`, at);
  }

  /** Those of signals that nothing has named yet, too. */
  names(): Set<string> {
    return new Set([...this.declared.keys(), ...this.sources.flatMap((source) => [...source.names()])]);
  }
}

/** Whole numbers stay as they are. */
export const toDigits = (value: number, digits: number): number =>
  Number.isInteger(value) ? value + 0 : Number(value.toPrecision(digits));

/** Drops the noise that binary fractions leave in the last digits: 0.30000000000000004 becomes 0.3. */
export const tidy = (value: number): number => toDigits(value, 14);

/** A value as people read it: `ON`, `4200 mm`. */
export function formatValue({ digital, unit }: SignalTraits, value: number): string {
  if (digital) return value === 0 ? 'OFF' : 'ON';
  const shown = toDigits(value, 9);
  return unit ? `${shown} ${unit}` : String(shown);
}

const STATES = new Map([
  ['on', 1],
  ['true', 1],
  ['off', 0],
  ['false', 0],
]);
const NUMBER = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|0x[\da-f]+)$/;

/** Reads `ON`, `false`, `12.5` or `0x1F`, or the same as YAML gives them; undefined for anything else. */
export function parseValue(written: unknown): number | undefined {
  if (typeof written === 'object') return undefined;
  const text = String(written).trim().toLowerCase();
  const value = STATES.get(text) ?? (NUMBER.test(text) ? Number(text) : Number.NaN);
  return Number.isFinite(value) ? value : undefined;
}

export const isStateWord = (written: unknown): boolean => STATES.has(String(written).trim().toLowerCase());
