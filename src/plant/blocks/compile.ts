import { type Clock, formatDuration, SECOND } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { Expression } from './expression/parser.ts';
import type { Port, Stage } from './stage.ts';

/** Fewer functions save calls, but V8 stops inlining in one that is very long. */
const STAGES_PER_STEP = 8;

export function compileStages(stages: readonly Stage[], clock: Clock): (() => void)[] {
  return Array.from({ length: Math.ceil(stages.length / STAGES_PER_STEP) }, (_, index) =>
    compileStep(stages.slice(index * STAGES_PER_STEP, (index + 1) * STAGES_PER_STEP), clock),
  );
}

/**
 * For each stage, the step works out the inputs, runs the model and writes the outputs. Closures would box every
 * number they pass on; generated code does not. Its text comes from our own templates and from numbers alone.
 */
function compileStep(stages: readonly Stage[], clock: Clock): () => void {
  const handles = new Map<object, string>();
  const handle = (target: object): string => {
    return handles.getOrInsert(target, `h${handles.size}`);
  };
  // Every step is checked, because a comparison or a `min` would hide a NaN from a check of the result.
  const finite = (code: string, port: Port) => `((x = ${code}) - x === 0 ? x : fail(${handle(port)}, x))`;
  const emit = (expression: Expression, port: Port): string => {
    switch (expression.kind) {
      case 'number':
        return `(${expression.value})`;
      case 'time':
        return `(${handle(clock)}.now / ${SECOND})`;
      case 'read':
        return finite(`${handle(expression.source)}.value`, port);
      case 'apply':
        return finite(expression.operation.emit(...expression.operands.map((each) => emit(each, port))), port);
    }
  };

  const statements: string[] = [];
  for (const { inputs, model, outputs, coversLastTick } of stages) {
    for (const input of inputs) statements.push(`${handle(input)}.value = ${emit(input.expression, input)};`);
    if (model) statements.push(`${coversLastTick ? `if (${handle(clock)}.now > 0) ` : ''}${handle(model)}.step();`);
    for (const output of outputs) {
      if (!output.signal) continue;
      const value = finite(`${handle(output.source)}.value`, output);
      statements.push(`${handle(output.signal)}.value = ${output.signal.digital ? `${value} !== 0 ? 1 : 0` : value};`);
    }
  }

  const fail = ({ title, at }: Port, value: number): never => {
    const what = Number.isNaN(value) ? 'not a number' : 'infinite';
    throw new RunError(`${title} is ${what} at ${formatDuration(clock.now)}`, at);
  };
  const body = `'use strict'; const [${[...handles.values()]}] = handles;
    return () => { let x = 0; ${statements.join('\n')} };`;
  return new Function('handles', 'fail', body)([...handles.keys()], fail);
}
