import type { z } from 'zod';
import type { SourcePosition } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import type { Invariant } from '../checks/invariant.ts';
import type { Check, CheckDeclaration } from '../checks/ledger.ts';
import type { PromptDesk } from '../prompt-desk.ts';
import type { Rig } from '../rig.ts';
import type { Marks } from './marks.ts';
import type { Waveforms } from './waveforms.ts';

/** A step does its work in `start`, or else holds its track until `done` says so, first in the same tick. */
export interface Action {
  start?(): void;
  done?(): boolean;
}

export interface Step {
  readonly action: Action;
  /** The step as it was written, on one line. */
  readonly text: string;
  readonly at: SourcePosition;
  readonly source: string;
}

/** What a step may use while it is compiled. */
export interface StepContext {
  readonly rig: Rig;
  readonly marks: Marks;
  readonly waveforms: Waveforms;
  readonly invariants: readonly Invariant[];
  readonly prompts: PromptDesk;
  declare(declaration: CheckDeclaration): Check;
  /** Compiles the steps inside this one. */
  compile(steps: Entry): Step[];
  /** Stops every track of the sequence. */
  endSequence(): void;
}

export interface StepKind {
  /** The step's own keys: the one that names it, and its options. */
  readonly shape: z.ZodRawShape;
  /** Its schema has too many branches to give a good message, so `compile` picks the right one. */
  readonly validatesItself?: boolean;
  compile(options: never, entry: Entry, context: StepContext): Action;
}

export function stepKind<Shape extends z.ZodRawShape>(
  shape: Shape,
  compile: (options: z.output<z.ZodObject<Shape>>, entry: Entry, context: StepContext) => Action,
): StepKind {
  return { shape, compile };
}

export const inTurn = (effects: readonly (() => void)[]): Action => ({
  start() {
    for (const effect of effects) effect();
  },
});
