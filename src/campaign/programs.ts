import { resolve } from 'node:path';
import { compileProgram } from '../bench/controller.ts';
import type { Clock } from '../core/clock.ts';
import type { Entry } from '../files/entry.ts';
import {
  type CompiledProgram,
  type CompileOptions,
  compile,
  type ProgramInstance,
  type SourceFile,
} from '../st/index.ts';
import { type ParsedFile, parseFile } from '../st/sources/parse.ts';

/** One set of sources, as one scenario or several name it. */
export interface Program {
  readonly sources: readonly SourceFile[];
  readonly options: CompileOptions | undefined;
  readonly compiled: CompiledProgram;
}

/**
 * Gives each bench the same instance, restarted cold, which the engine then has to optimise only once. So one bench
 * must be done with before the next is made.
 */
export function recycling(compiled: CompiledProgram): CompiledProgram {
  let instance: ProgramInstance | undefined;
  const relay = {
    clock: undefined as Pick<Clock, 'now'> | undefined,
    get now() {
      return this.clock!.now;
    },
  };
  return {
    ...compiled,
    instantiate(clock) {
      relay.clock = clock;
      if (instance) {
        for (const area of Object.values(instance.memory)) new Uint8Array(area.buffer).fill(0);
        instance.restart('cold');
      }
      instance ??= compiled.instantiate(relay);
      return instance;
    },
  };
}

/** Reads and compiles each program once on a thread, however many benches use it. */
export class Programs {
  private readonly byKey = new Map<string, Program>();
  private readonly trees = new Map<string, ParsedFile>();

  readonly parsed = (source: SourceFile): ParsedFile => {
    const path = resolve(source.file);
    return this.trees.getOrInsertComputed(path, () => parseFile(source));
  };

  /** `plc` is a scenario's `plc:` map. */
  of(plc: Entry, swap: readonly string[] | undefined): Program {
    const key = JSON.stringify([plc.get('dialect').content, plc.get('program').items.map(({ path }) => resolve(path))]);
    if (!this.byKey.has(key)) {
      compileProgram(plc, swap, (sources, options) => {
        const compiled = compile(sources, { ...options, parse: this.parsed });
        this.byKey.set(key, { sources, options, compiled });
        return compiled;
      });
    }
    return this.byKey.get(key)!;
  }

  /** For a bench's options: it gets what `build` makes of its program. */
  compiler(build = ({ compiled }: Program) => compiled): typeof compileProgram {
    return (plc, swap) => {
      const program = this.of(plc, swap);
      return { ...build(program), files: program.sources.map(({ file }) => file) };
    };
  }
}
