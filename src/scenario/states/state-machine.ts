import { MINUTE, type Microseconds } from '../../core/clock.ts';
import type { Finding } from '../../core/events.ts';
import { slipReason } from '../checks/assertion.ts';
import type { Check } from '../checks/ledger.ts';
import type { Rig } from '../rig.ts';
import type { Track } from '../steps/track.ts';
import type { State, Transition } from './read-states.ts';

/** How long a run without `until` waits for a transition that has no timeout. */
const PATIENCE = 10 * MINUTE;

function doubtAbout(transitions: readonly Transition[]): Finding | undefined {
  const unsound = transitions.find(({ evidence }) => !evidence.sound);
  return unsound && { verdict: 'ERROR', reason: unsound.evidence.doubt };
}

const slip = (lost: Microseconds): Finding | undefined =>
  lost > 0 ? { verdict: 'ERROR', reason: slipReason(lost) } : undefined;

/** The scenario's `states`. It starts in the first, and takes at most one transition in a tick. */
export class StateMachine {
  finished = false;
  /** Whether the last tick ran a step. */
  moved = false;
  private state: State;
  private phase: 'arriving' | 'entering' | 'waiting' | 'leaving' = 'arriving';
  private taken: Transition | undefined;
  private waitingSince = 0;
  private lagAtStart = 0;
  private slippedAtStart = 0;

  constructor(
    private readonly states: ReadonlyMap<string, State>,
    private readonly rig: Rig,
  ) {
    this.state = [...this.states.values()][0]!;
  }

  get current(): string {
    return this.state.name;
  }

  /** False for a machine that goes round for ever. */
  get canFinish(): boolean {
    return [...this.states.values()].some(
      ({ transitions }) => transitions.length === 0 || transitions.some(({ target }) => target === undefined),
    );
  }

  /** It has a check under way, or one that it cannot avoid and has never run. */
  get owesChecks(): boolean {
    return this.checksAhead().some(({ open, verdict }) => open || verdict === undefined) || this.phase === 'leaving';
  }

  /** It has waited so long for a transition with no timeout that none is likely to come. */
  get stuck(): boolean {
    const { timeout, transitions } = this.state;
    if (this.phase !== 'waiting' || timeout) return false;
    const waited = this.rig.clock.now - this.waitingSince;
    return waited >= PATIENCE && transitions.every(({ after }) => waited >= after + PATIENCE);
  }

  tick(): void {
    this.moved = false;
    if (this.finished) return;
    if (this.phase === 'waiting') this.choose();
    if (this.phase === 'leaving' && this.run(this.taken!.steps)) {
      const { target } = this.taken!;
      if (target === undefined) this.finished = true;
      else this.state = this.states.get(target)!;
      if (!this.finished) this.phase = 'arriving';
    }
    if (this.phase === 'arriving') {
      this.rig.events.emit({ type: 'state', state: this.current, message: `state ${this.current}` });
      this.state.entry.rewind();
      this.phase = 'entering';
    }
    if (this.phase === 'entering' && this.run(this.state.entry)) this.startWaiting();
  }

  stop(): void {
    this.finished = true;
    this.state.entry.stop();
    this.taken?.steps.stop();
  }

  close(): void {
    for (const check of this.checksAhead()) check.owed = true;
  }

  /** Checks on another branch may be left out, but not those on the only way on from where the machine stands. */
  private checksAhead(): Check[] {
    const ahead = new Set<State>();
    for (let state: State | undefined = this.state; state && !ahead.has(state);) {
      ahead.add(state);
      const target: string | undefined = state.transitions.length === 1 ? state.transitions[0]!.target : undefined;
      state = target === undefined ? undefined : this.states.get(target);
    }
    return [...ahead].flatMap(({ unavoidable }) => unavoidable);
  }

  private run(track: Track): boolean {
    const done = track.advance();
    this.moved ||= track.moved;
    return done && !this.finished;
  }

  private startWaiting(): void {
    const { transitions, timeout } = this.state;
    this.phase = 'waiting';
    this.waitingSince = this.rig.clock.now;
    this.lagAtStart = this.rig.clock.lag;
    this.slippedAtStart = this.rig.clock.slipped;
    this.finished = transitions.length === 0;
    if (timeout) timeout.check.open = true;
    for (const { trigger } of transitions) trigger.restart();
  }

  private watchTraps(waited: Microseconds): void {
    const { traps } = this.state;
    for (let index = 0; index < traps.length; index++) {
      const { after, triggerInTheField, evidence, report } = traps[index]!;
      if (waited < after || report.verdict || !triggerInTheField.holds()) continue;
      if (evidence.sound) evidence.rely();
      else if (!evidence.early) report.castDoubt(evidence.doubt);
    }
  }

  private choose(): void {
    const { transitions, timeout } = this.state;
    const { clock } = this.rig;
    const waited = clock.now - this.waitingSince;
    this.watchTraps(waited);
    this.taken = undefined;
    for (const transition of transitions) {
      if (transition.trigger.holds() && waited >= transition.after) this.taken ??= transition;
    }
    if (timeout && waited >= timeout.time && (!this.taken || waited > timeout.time)) {
      const actual = transitions.map(({ trigger }) => trigger.actual).join(', ');
      const failure = { verdict: 'FAIL', actual, reason: 'no transition was taken in time' } as const;
      timeout.check.decide(doubtAbout(transitions) ?? slip(clock.slipped - this.slippedAtStart) ?? failure);
      this.stop();
    } else if (this.taken) {
      const lost = clock.lag - this.lagAtStart;
      const inTime = timeout && waited + lost <= timeout.time;
      this.taken.evidence.rely();
      timeout?.check.decide(doubtAbout([this.taken]) ?? (inTime ? { verdict: 'PASS' } : slip(lost)!));
      this.taken.steps.rewind();
      this.phase = 'leaving';
    }
  }
}
