import type { CheckedProject } from '../check/check-project.ts';
import { isExternal } from '../check/symbols.ts';
import { LIMITS } from '../limits.ts';
import { Frame } from './frame.ts';
import { resetAll } from './initial-values.ts';
import { type FaultSite, Output } from './output.ts';
import type { Instrument } from './probes.ts';
import { generateRoutine, recursiveRoutines } from './routines.ts';

export interface GeneratedProgram {
  /** The body of a function that makes one instance. */
  code: string;
  sites: readonly FaultSite[];
  /** The counters of an instrumented program. */
  hits: Float64Array | undefined;
}

/** The shape that V8 runs fastest: a class for each block type, a function for each body, typed arrays for arrays. */
export function generateProgram({ project, tasks }: CheckedProject, instrument?: Instrument): GeneratedProgram {
  const { reach } = project;
  const output = new Output(project, instrument);
  const recursive = recursiveRoutines(reach.routines);
  const routines = [...reach.routines.keys()].map((routine) =>
    generateRoutine(output, routine, recursive.has(routine)),
  );

  const entry = (heading: string, steps: (frame: Frame) => string[]) => {
    const frame = new Frame(output, false);
    const arm = `watchdog.iterationsLeft = ${LIMITS.loopIterationsInScan}; watchdog.depth = 0;`;
    return frame.finish(heading, [arm, 'try {', ...steps(frame), '} catch (error) { throw explain(error); }']);
  };
  // Globals are set in the order of their declaration, and before the programs, whose values may depend on them.
  const lasting = [...new Set([...project.globals, ...reach.variables])].filter(
    (each) =>
      reach.variables.has(each) &&
      !isExternal(each) &&
      (each.storage === 'global' || (each.storage === 'local' && each.address())),
  );
  const globals = lasting.filter((variable) => !variable.address());
  const boxes = globals.map(({ slot, type }) => `const ${slot} = { ${slot}: ${output.create(type())} };`);
  const scans = tasks.map(({ calls }) => entry('scan()', (frame) => calls.map((call) => `${frame.stored(call)};`)));
  const restart = entry('restart(warm)', (frame) => resetAll(frame, lasting));

  const code = [
    'const { fround, imul } = Math;',
    'const watchdog = { iterationsLeft: 0, depth: 0 };',
    'const outputs = [];',
    'const warm = false;',
    ...output.declarations,
    ...routines,
    ...boxes,
    `return { globals: { ${globals.map(({ slot }) => slot)} }, tasks: [${scans}], restart: ${restart} };`,
  ];
  return { code: code.join('\n'), sites: output.sites, hits: instrument?.hits };
}
