import type { Clock, Microseconds } from '../core/clock.ts';
import type { Problem, SourcePosition } from '../core/errors.ts';
import type { DialectName } from './dialect.ts';
import type { Instrument } from './generate/probes.ts';
import type { Address, PlcMemory } from './memory.ts';
import type { ParsedFile } from './sources/parse.ts';

export interface SourceFile {
  file: string;
  text: string;
}

export interface CompileOptions {
  /** Needs no PROGRAM, and checks all code, called or not. */
  library?: boolean;
  /** Overrides what a `{dialect}` pragma or the kind of the files implies. */
  dialect?: DialectName | undefined;
  /** In place of `parseFile`, for a caller that keeps or changes the trees. */
  parse?: (file: SourceFile) => ParsedFile;
  /** Makes the program count what it runs. */
  instrument?: Instrument;
}

export interface Task {
  name: string;
  interval: Microseconds | undefined;
  at: SourcePosition;
}

export interface LocatedVariable extends Address {
  name: string;
  signed: boolean;
  at: SourcePosition;
}

export interface CompiledProgram {
  /** In order of priority. Without a CONFIGURATION, one task with no interval runs each PROGRAM. */
  tasks: readonly Task[];
  /** Every address in use, declared or written in a statement. An array lists each element. */
  located: readonly LocatedVariable[];
  dialect: DialectName;
  /** What the user should know, though it stops nothing. */
  warnings: readonly Problem[];
  instantiate(clock: Pick<Clock, 'now'>): ProgramInstance;
}

export interface ProgramInstance {
  memory: PlcMemory;
  /** One scan of each task. A PLC fault throws a `RunError`. */
  tasks: readonly (() => void)[];
  /** Finds `Main.timer.ET`, `someGlobal`, `GVL.x` or `Main.hours[2]`. `at` is where the user wrote the path. */
  variable(path: string, at?: SourcePosition): PlcVariable;
  /** Every variable that `variable` gives as a number, with the name of its type. */
  variables(): Iterable<{ path: string; type: string }>;
  /** A warm restart keeps RETAIN and PERSISTENT variables. Memory, tasks and variables stay valid. */
  restart(kind: 'warm' | 'cold'): void;
}

/** A variable as a number: BOOL is 0 or 1, and times are in milliseconds. */
export interface PlcVariable {
  digital: boolean;
  integer: boolean;
  min: number;
  max: number;
  constant: boolean;
  enumValues?: ReadonlyMap<string, number>;
  get(): number;
  set(value: number): void;
}
