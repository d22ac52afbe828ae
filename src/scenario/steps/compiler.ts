import { z } from 'zod';
import { suggest } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { Expansion } from '../../files/expansion.ts';
import { duration, text } from '../../files/schemas.ts';
import type { Ledger, Placement } from '../checks/ledger.ts';
import { BENCH_STEPS } from './bench-steps.ts';
import { CHECK_STEPS } from './check-steps.ts';
import { expandMacro } from './macros.ts';
import { PROMPT_STEPS } from './prompt-step.ts';
import { SIGNAL_STEPS } from './signal-steps.ts';
import type { Action, Step, StepContext, StepKind } from './step.ts';

const KINDS = new Map(Object.entries({ ...SIGNAL_STEPS, ...CHECK_STEPS, ...BENCH_STEPS, ...PROMPT_STEPS }));
const MOST_STEPS = 100_000;
const TOO_MANY_STEPS = `the scenario expands to more than ${MOST_STEPS} steps`;
const DEEPEST_CALL = 50;

const commonKeys = {
  at: duration.optional().describe('Runs at this time of the run, whatever earlier steps are waiting for'),
  only: z.enum(['builtin', 'external']).optional().describe('Skipped on the other kind of PLC'),
  label: text.optional(),
};
const macroKeys = { macro: z.string(), with: z.record(z.string(), z.unknown()).optional() };
const repeatKeys = { repeat: z.int().min(1).max(MOST_STEPS), steps: z.array(z.unknown()).min(1) };

const SCHEMAS = new Map<string, z.ZodObject>(
  [...KINDS, ['macro', { shape: macroKeys }] as const, ['repeat', { shape: repeatKeys }] as const].map(
    ([key, { shape }]) => [key, z.strictObject({ ...commonKeys, ...shape })],
  ),
);

export const BUILT_IN_STEPS: readonly string[] = [...SCHEMAS.keys()];

/** For editors. The last form is a plugin's step, or a bare `to` or `over`. */
export const stepSchema = z.union([...SCHEMAS.values(), z.record(z.string(), z.unknown())]).meta({ id: 'step' });

/** `[ ramp: level, to: 8500, over: 30s ]` is three items to YAML, and one step to its author. */
function joinBareOptions(list: Entry, isStep: (key: string) => boolean): Entry[] {
  const steps: Entry[] = [];
  for (const item of list.items) {
    if (!item.isMap) throw item.error(`a step is a map such as "wait: 2s", not ${JSON.stringify(item.value)}`);
    const last = steps.at(-1);
    const options = [...(last?.fields.keys() ?? [])].flatMap((key) => Object.keys(KINDS.get(key)?.shape ?? {}));
    const keys = [...item.fields.keys()];
    const bare =
      keys.length > 0 && keys.every((key) => !isStep(key) && options.includes(key) && !last!.fields.has(key));
    if (bare) steps[steps.length - 1] = new Entry(new Map([...last!.fields, ...item.fields]), last!.at);
    else steps.push(item);
  }
  return steps;
}

function oneLine(entry: Entry): string {
  if (entry.isList) return `[${entry.items.map(oneLine).join(', ')}]`;
  return entry.isMap ? `{ ${fieldsInLine(entry)} }` : String(entry.content);
}
const fieldsInLine = ({ fields }: Entry) => [...fields].map(([key, value]) => `${key}: ${oneLine(value)}`).join(', ');

/** Turns lists of steps into flat tracks: macros and repeats are expanded here, and every name is resolved. */
export class StepCompiler {
  private count = 0;
  private readonly expansion = new Expansion('the scenario');

  constructor(
    private readonly shared: Omit<StepContext, 'declare' | 'compile'>,
    private readonly ledger: Ledger,
    private readonly macros: Entry,
  ) {}

  /** The items of a list, each one whole step. */
  items(list: Entry): Entry[] {
    return joinBareOptions(list, (key) => this.isStep(key));
  }

  compile(list: Entry, placement: Placement, callers: readonly string[] = []): Step[] {
    return this.items(list).flatMap((item) => {
      if (item.fields.has('at')) throw item.get('at').error('"at" belongs on a step of the sequence itself');
      return this.compileStep(item, placement, callers);
    });
  }

  compileStep(entry: Entry, placement: Placement, callers: readonly string[] = []): Step[] {
    if (++this.count > MOST_STEPS) throw entry.error(TOO_MANY_STEPS);
    this.expansion.add(entry.extent, entry.at);
    const key = this.keyOf(entry);
    const kind = KINDS.get(key);
    const schema = SCHEMAS.get(key);
    const loose = () => z.strictObject({ ...commonKeys, [key]: z.unknown() });
    const options = entry.parse(schema && !kind?.validatesItself ? schema : loose(), `the ${key} step`);

    const step = (action: Action) => [
      { action, text: fieldsInLine(entry), at: entry.at, source: this.ledger.source(entry.at) },
    ];
    if (options.only !== undefined && options.only !== this.shared.rig.controller)
      return step(this.skip(entry, key, placement));
    if (key === 'macro') return this.callMacro(entry, placement, callers);
    if (key === 'repeat') return this.repeat(entry, placement, callers);
    const context: StepContext = {
      ...this.shared,
      declare: (check) => this.ledger.declare(check, placement),
      compile: (steps) => this.compile(steps, placement, callers),
    };
    return step((kind ?? this.pluginStep(key)).compile(options as never, entry, context));
  }

  private skip(entry: Entry, key: string, placement: Placement): Action {
    const written = entry.get(key).get('label').content ?? entry.get('label').content;
    const label = written === undefined ? undefined : String(written);
    const check = this.ledger.declare({ kind: 'step', expected: fieldsInLine(entry), label, at: entry.at }, placement);
    check.skip(`it is only for the ${entry.get('only').content === 'builtin' ? 'built-in' : 'external'} PLC`);
    return { start: () => check.announce() };
  }

  private isStep(key: string): boolean {
    return SCHEMAS.has(key) || this.shared.rig.actions.has(key);
  }

  private keyOf(entry: Entry): string {
    const keys = [...entry.fields.keys()];
    const [key, second] = keys.filter((each) => this.isStep(each));
    if (second)
      throw entry.get(second).error(`one step cannot be both "${key}" and "${second}"; start another with "-"`);
    if (key) return key;
    const unknown = keys.find((each) => !(each in commonKeys));
    if (unknown === undefined) throw entry.error('this step does nothing; give it an action such as set or assert');
    const known = [...BUILT_IN_STEPS, ...this.shared.rig.actions.keys()];
    throw entry.get(unknown).error(`unknown step "${unknown}"; ${suggest(unknown, known)}`);
  }

  private pluginStep(key: string): Pick<StepKind, 'compile'> {
    const action = this.shared.rig.actions.get(key)!;
    return { compile: (_, entry) => ({ start: () => action(entry.get(key).value) }) };
  }

  private repeat(entry: Entry, placement: Placement, callers: readonly string[]): Step[] {
    const rounds = Number(entry.get('repeat').content);
    const round = () => this.compile(entry.get('steps'), placement, callers);
    const before = this.count;
    const first = round();
    if (before + rounds * (this.count - before) > MOST_STEPS) throw entry.error(TOO_MANY_STEPS);
    return [first, ...Array.from({ length: rounds - 1 }, round)].flat();
  }

  private callMacro(entry: Entry, placement: Placement, callers: readonly string[]): Step[] {
    const call = entry.get('macro');
    const chain = [...callers, String(call.content)];
    if (callers.includes(chain.at(-1)!))
      throw call.error(`the macro "${call.content}" calls itself: ${chain.join(' > ')}`);
    if (chain.length > DEEPEST_CALL) throw call.error(`macros call one another more than ${DEEPEST_CALL} deep`);
    return this.compile(expandMacro(call, entry.get('with'), this.macros, this.expansion), placement, chain);
  }
}
