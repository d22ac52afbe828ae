import { z } from 'zod';
import { formatDuration, type Microseconds } from '../../core/clock.ts';
import { suggest } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { duration, oneOrMore, positiveDuration, text } from '../../files/schemas.ts';
import { ConditionSet, conditionsSchema } from '../checks/condition-set.ts';
import { Evidence } from '../checks/evidence.ts';
import { type Check, checkOptions, type Ledger } from '../checks/ledger.ts';
import type { Rig } from '../rig.ts';
import { assertSchema } from '../steps/check-steps.ts';
import type { StepCompiler } from '../steps/compiler.ts';
import { Track } from '../steps/track.ts';

export function stateSchema<Steps extends z.ZodType>(steps: Steps) {
  const transition = {
    on: conditionsSchema.optional(),
    guard: conditionsSchema.optional().describe('Must hold as well'),
    after: duration.optional().describe('Not before this time in the state'),
    assert: oneOrMore(assertSchema).optional().describe('Checked when the transition is taken'),
    do: steps.optional().describe('Run when the transition is taken'),
    goto: text.optional(),
    link: checkOptions.link,
  };
  return z
    .strictObject({
      entry: steps.optional(),
      ...transition,
      transitions: z.array(z.strictObject(transition)).optional().describe('The first that is due is taken'),
      timeout: positiveDuration.optional().describe('FAIL if no transition is taken in this time'),
    })
    .nullable();
}

const TRANSITION_KEYS = ['on', 'guard', 'after', 'assert', 'do', 'goto'];

export interface Transition {
  readonly trigger: ConditionSet;
  readonly evidence: Evidence;
  readonly after: Microseconds;
  readonly steps: Track;
  /** Undefined if the machine ends with it. */
  readonly target: string | undefined;
}

/** A transition that leads straight to a `report` step. That it is not taken says something only of a live PLC. */
export interface Trap extends Pick<Transition, 'evidence' | 'after'> {
  readonly triggerInTheField: ConditionSet;
  readonly report: Check;
}

export interface State {
  readonly name: string;
  readonly entry: Track;
  readonly transitions: readonly Transition[];
  readonly timeout: { readonly time: Microseconds; readonly check: Check } | undefined;
  /** The checks of its entry, and of its transition if it has only one. */
  readonly unavoidable: readonly Check[];
  readonly traps: readonly Trap[];
}

class StateReader {
  private readonly reports = new Map<Track, Check | undefined>();

  constructor(
    private readonly definition: Entry,
    private readonly rig: Rig,
    private readonly ledger: Ledger,
    private readonly compiler: StepCompiler,
  ) {}

  readAll(): Map<string, State> {
    const states = [...this.definition.fields].map(([name, entry]) => this.readState(name, entry));
    const entries = new Map<string | undefined, Track>(states.map(({ name, entry }) => [name, entry]));
    const trapOf = ({ trigger, evidence, after, steps, target }: Transition): Trap[] => {
      const report = this.reports.get(steps) ?? this.reports.get(entries.get(target) ?? steps);
      report?.restsOn(evidence);
      return report ? [{ triggerInTheField: trigger.inTheField(this.rig), evidence, after, report }] : [];
    };
    return new Map(states.map((state) => [state.name, { ...state, traps: state.transitions.flatMap(trapOf) }]));
  }

  private readState(name: string, entry: Entry): Omit<State, 'traps'> {
    const { checks } = this.ledger;
    const first = checks.length;
    const steps = this.track(entry.get('entry'));
    const own = TRANSITION_KEYS.some((key) => entry.fields.has(key)) ? [entry] : [];
    const written = [...own, ...entry.get('transitions').items];

    const limit = entry.get('timeout');
    if (limit.exists && written.length === 0) throw limit.error(`the state "${name}" has no transition to wait for`);
    const time = limit.exists ? limit.parse(duration, 'timeout') : undefined;
    const expected = time && `the state ${name} is left within ${formatDuration(time)}`;
    const timeout = expected
      ? { time, check: this.ledger.declare({ kind: 'timeout', expected, at: limit.at }, 'state') }
      : undefined;

    const beforeTransitions = checks.length;
    const transitions = written.map((transition) => this.readTransition(transition));
    for (const { evidence } of transitions) timeout?.check.restsOn(evidence);
    const unavoidable = checks
      .slice(first, transitions.length === 1 ? undefined : beforeTransitions)
      .filter(({ kind }) => kind !== 'report');
    return { name, entry: steps, transitions, timeout, unavoidable };
  }

  private readTransition(entry: Entry): Transition {
    const goto = entry.get('goto');
    const target = goto.exists ? String(goto.content) : undefined;
    if (target !== undefined && !this.definition.fields.has(target)) {
      throw goto.error(`unknown state "${target}"; ${suggest(target, this.definition.fields.keys())}`);
    }
    const conditions = [entry.get('on'), entry.get('guard')]
      .filter(({ exists }) => exists)
      .flatMap((written) => ConditionSet.parse(written, this.rig).conditions);
    const trigger = new ConditionSet(conditions);
    const asserts = entry.get('assert').items.map((assert) => Entry.of({ assert }, assert.at));
    return {
      trigger,
      evidence: new Evidence(trigger.signals, this.rig, entry.get('link').content === 'any' ? 'any' : 'live'),
      after: entry.get('after').exists ? entry.get('after').parse(duration, 'after') : 0,
      steps: this.track(new Entry([...asserts, ...entry.get('do').items], entry.at)),
      target,
    };
  }

  private track(list: Entry): Track {
    const { checks } = this.ledger;
    const first = checks.length;
    const track = new Track(this.compiler.compile(list, 'state'), this.rig.events);
    this.reports.set(
      track,
      checks.slice(first).find(({ kind }) => kind === 'report'),
    );
    return track;
  }
}

/** The scenario's `states`, by name, in the order of the file. */
export function readStates(definition: Entry, ledger: Ledger, compiler: StepCompiler): Map<string, State> {
  return new StateReader(definition, ledger.rig, ledger, compiler).readAll();
}
