import { formatDuration, type Microseconds } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { Changer } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import type { Scaling } from '../../io/scaling.ts';
import type { MemoryCell } from '../../plc/memory-cell.ts';
import type { SoftPlc } from '../../plc/soft-plc.ts';
import type { Witness } from '../../scenario/rig.ts';
import type { PlcVariable } from '../../st/index.ts';
import type { ChangeLog } from './change-log.ts';
import { digitalRefusal, type Point } from './point.ts';

/** A value inside the PLC. Setting it writes once; its signal always shows what the PLC holds. */
export abstract class PlcPoint implements Point, Witness {
  readonly witness = this;
  readonly node = undefined;
  readonly forced = false;
  readonly fetched = true;
  changedBy: Changer | undefined = undefined;
  abstract readonly silence: number;
  abstract readonly settling: boolean;
  private sampled = 0;

  constructor(
    readonly signal: Signal,
    private readonly changes: ChangeLog | undefined,
  ) {}

  abstract refusal(value: number): string | undefined;
  abstract set(value: number): void;
  protected abstract read(): number;

  whySilent(limit: Microseconds): string {
    return `the PLC's server has not answered in the last ${formatDuration(limit)}`;
  }

  sample(): void {
    const value = this.read();
    this.signal.value = value;
    if (value !== this.sampled) this.changed(value);
  }

  /** Passes on what a ramp, a dataset or a model has put into the signal. */
  publish(): void {
    if (this.signal.value !== this.sampled) this.set(this.signal.value);
  }

  private changed(value: number): void {
    if (!Number.isFinite(value)) throw new RunError(`"${this.signal.name}" is ${value}, which is not a number`);
    this.sampled = value;
    if (!this.changes) return;
    this.changedBy = 'PLC';
    this.changes.record('PLC');
  }
}

/** A `type: plc` alias: a bit, a word, or a bit of a word. */
export class MemoryPoint extends PlcPoint {
  constructor(
    signal: Signal,
    private readonly cell: MemoryCell,
    private readonly mask: number,
    private readonly scaling: Scaling | undefined,
    changes: ChangeLog | undefined,
  ) {
    super(signal, changes);
  }

  get silence(): number {
    return this.cell.age;
  }

  get settling(): boolean {
    return this.cell.settling;
  }

  refusal(value: number): string | undefined {
    return this.scaling ? this.scaling.refusal(value) : digitalRefusal(value);
  }

  set(value: number): void {
    const { scaling, mask } = this;
    const onlyBit = mask === 0xffff ? 1 : mask;
    this.cell.write(scaling ? scaling.encode(scaling.counts(value)) : value === 0 ? 0 : onlyBit, mask);
  }

  protected read(): number {
    const bits = this.cell.read() & this.mask;
    return this.scaling ? this.scaling.decode(bits) : bits === 0 ? 0 : 1;
  }
}

/** Keeps a computed value within what a variable's type can hold. */
export function storeIn(variable: PlcVariable, value: number): void {
  variable.set(Math.min(variable.max, Math.max(variable.min, variable.integer ? Math.round(value) : value)));
}

/** `plc.Main.timer.ET`: a variable of the built-in PLC. */
export class VariablePoint extends PlcPoint {
  readonly silence = 0;
  private writtenAtScan = -1;

  constructor(
    signal: Signal,
    readonly variable: PlcVariable,
    private readonly plc: SoftPlc,
  ) {
    super(signal, undefined);
  }

  get settling(): boolean {
    return this.writtenAtScan === this.plc.scans;
  }

  refusal(value: number): string | undefined {
    const { constant, digital, integer, min, max } = this.variable;
    if (constant) return 'it is a constant';
    if (digital) return digitalRefusal(value);
    if (value >= min && value <= max && (!integer || Number.isInteger(value))) return undefined;
    return `it holds ${integer ? 'whole numbers from ' : ''}${min} to ${max}`;
  }

  set(value: number): void {
    storeIn(this.variable, value);
    this.writtenAtScan = this.plc.scans;
  }

  protected read(): number {
    return this.variable.get();
  }
}
