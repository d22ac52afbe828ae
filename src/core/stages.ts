import { setFlagsFromString } from 'node:v8';

/** A part of the tick. */
export type Stage = () => void;

const CALLS_IN_A_STAGE = 8;
/** Beyond this many, copies of the same code would cost more cache than they save. */
const MOST_UNROLLED = 64;

// V8's cache would give equal stages one compiled code, and keep the code of every finished run for minutes.
setFlagsFromString('--no-compilation-cache');

const compile = (body: string, items: readonly unknown[], work?: unknown): Stage =>
  new Function('items', 'job', `const work = job; ${body}`)([...items], work);

const namesFor = (items: readonly unknown[]): string[] => items.map((_, index) => `item${index}`);

/** Dead code that makes a stage too long to inline. Fused, all would be recompiled whenever one met a new case. */
const BALLAST = `if (!work) { ${'work(work, work);'.repeat(60)} }`;

/**
 * Stages that do `work` to each of `items`, in order. V8 treats what a one-of-a-kind closure captures as constants,
 * and folds away the type checks and fixed settings of each item, which it cannot do in a loop.
 */
export function stagesFor<Item>(items: readonly Item[], work: (item: Item) => void): Stage[] {
  if (items.length > MOST_UNROLLED) {
    return [compile(`return () => { ${BALLAST} for (const item of items) work(item); };`, items, work)];
  }
  return Array.from({ length: Math.ceil(items.length / CALLS_IN_A_STAGE) }, (_, stage) => {
    const own = items.slice(stage * CALLS_IN_A_STAGE, (stage + 1) * CALLS_IN_A_STAGE);
    const names = namesFor(own);
    return compile(
      `const [${names}] = items; return () => { ${BALLAST} ${names.map((name) => `work(${name})`)}; };`,
      own,
      work,
    );
  });
}

/** One stage that runs several in turn, each from a call site of its own, which the processor can predict. */
export function inOrder(stages: readonly Stage[]): Stage {
  const names = namesFor(stages);
  return compile(`const [${names}] = items; return () => { ${names.map((name) => `${name}()`)}; };`, stages);
}

/** Lets V8 inline a stage whole, down to the device's image; by default it stops a third of the way. */
export function raiseInliningLimits(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=12000');
  setFlagsFromString('--max-inlined-bytecode-size-absolute=30000');
}
