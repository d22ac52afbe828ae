import { compileFunction } from 'node:vm';
import type { Clock } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { ProgramInstance } from '../api.ts';
import type { Project } from '../check/project.ts';
import type { GeneratedProgram } from '../generate/program.ts';
import { createMemory, type PlcMemory } from '../memory.ts';
import { positionOf } from '../syntax/source.ts';
import { listVariables } from './listing.ts';
import * as numbers from './numbers.ts';
import * as defects from './openplc-defects.ts';
import * as strings from './strings.ts';
import { type Holder, VariableFinder } from './variables.ts';

interface Machine {
  globals: Holder;
  tasks: (() => void)[];
  restart(warm: boolean): void;
}

/** Inputs keep their values, since the field does not restart. */
function clearMemory(memory: PlcMemory, project: Project, warm: boolean): void {
  const before = structuredClone(memory);
  for (const [name, area] of Object.entries(memory)) if (!name.startsWith('I')) new Uint8Array(area.buffer).fill(0);
  for (const variable of warm ? project.reach.variables : []) {
    const address = variable.declaration.retain && variable.address();
    if (!address) continue;
    const name = `${address.area}${address.size}` as const;
    const end = address.index + project.reach.sizeOf(variable.type());
    for (let index = address.index; index < end; index++) memory[name][index] = before[name][index]!;
  }
}

export function instantiate(
  project: Project,
  { code, sites, hits }: GeneratedProgram,
  clock: Pick<Clock, 'now'>,
): ProgramInstance {
  const memory = createMemory();
  const environment = {
    ...numbers,
    ...strings,
    ...(project.dialect.defects && defects),
    clock,
    memory,
    hits,
    fail(site: number, value: unknown): never {
      const { range, describe } = sites[site]!;
      throw new RunError(`PLC fault: ${describe(value)}`, positionOf(range));
    },
    explain: (error: unknown) =>
      error instanceof RangeError ? new RunError('PLC fault: the calls are nested too deeply') : error,
  };
  // Compiling for each instance lets V8 treat that instance's objects as constants.
  const source = `const { ${Object.keys(environment)} } = environment;\n${code}`;
  const machine: Machine = compileFunction(`'use strict';\n${source}`, ['environment'])(environment);
  const finder = new VariableFinder(project, memory, machine.globals);
  machine.restart(false);
  return {
    memory,
    tasks: machine.tasks,
    variable: (path, at) => finder.find(path, at),
    variables: () => listVariables(project),
    restart(kind) {
      clearMemory(memory, project, kind === 'warm');
      machine.restart(kind === 'warm');
    },
  };
}
