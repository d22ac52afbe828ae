import { dirname } from 'node:path';
import { formatDuration, type Microseconds } from '../core/clock.ts';
import { formatProblem, RunError } from '../core/errors.ts';
import type { CheckResult, Episode } from '../core/events.ts';
import type { Entry } from '../files/entry.ts';
import { duration } from '../files/schemas.ts';
import type { Hindsight } from './checks/hindsight.ts';
import { Invariant } from './checks/invariant.ts';
import { type Check, Ledger } from './checks/ledger.ts';
import type { Monitor } from './checks/monitor.ts';
import { PackMlMonitor } from './checks/packml-monitor.ts';
import { RateLimit } from './checks/rate-limit.ts';
import { OeeMeter } from './oee.ts';
import { PromptDesk } from './prompt-desk.ts';
import type { Rig } from './rig.ts';
import { readStates } from './states/read-states.ts';
import { StateMachine } from './states/state-machine.ts';
import { StepCompiler } from './steps/compiler.ts';
import { Marks } from './steps/marks.ts';
import type { Step } from './steps/step.ts';
import { Track } from './steps/track.ts';
import { Waveforms } from './steps/waveforms.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** The part of a scenario that acts and judges: setup, sequence, states, invariants and rate limits. */
export class Script {
  readonly machine: StateMachine | undefined;
  readonly hasSequence: boolean;
  readonly prompts = new PromptDesk();
  private readonly ledger: Ledger;
  private readonly compiler: StepCompiler;
  private readonly marks = new Marks();
  private readonly waveforms: Waveforms;
  readonly invariants: readonly Invariant[];
  readonly rateLimits: readonly RateLimit[];
  readonly packml: readonly PackMlMonitor[];
  readonly oee: OeeMeter | undefined;
  private setup: Track | undefined;
  /** Tracks under way, and those that wait for their `at`, earliest last. */
  private readonly running: Track[] = [];
  private readonly scheduled: { time: Microseconds; track: Track }[] = [];
  private nextScheduled = NEVER;

  constructor(
    scenario: Entry,
    private readonly rig: Rig,
  ) {
    const ledger = new Ledger(rig, dirname(scenario.at.file));
    this.ledger = ledger;
    this.waveforms = new Waveforms(rig.clock);
    const [oee, networked] = [scenario.get('oee'), scenario.get('network').exists];
    this.packml = scenario.get('packml').items.map((entry) => new PackMlMonitor(entry, networked, rig, ledger));
    this.oee = oee.exists ? new OeeMeter(oee, scenario.get('setup').items.length > 0, rig, ledger) : undefined;
    this.invariants = scenario.get('invariants').items.map((entry) => new Invariant(entry, rig, ledger));
    this.rateLimits = scenario.get('rate_limits').items.map((entry) => new RateLimit(entry, rig, ledger));
    this.refuseRepeatedNames(scenario.get('invariants'));

    const { marks, waveforms, invariants, prompts } = this;
    const shared = { rig, marks, waveforms, invariants, prompts, endSequence: () => this.endSequence() };
    this.compiler = new StepCompiler(shared, ledger, scenario.get('macros'));
    this.setup = new Track(this.compiler.compile(scenario.get('setup'), 'setup'), rig.events);
    this.hasSequence = scenario.get('sequence').items.length > 0;
    this.readSequence(scenario.get('sequence'));
    const states = scenario.get('states');
    this.machine =
      states.fields.size > 0 ? new StateMachine(readStates(states, ledger, this.compiler), rig) : undefined;
  }

  /** Once every step is compiled, those of `reaction` included. */
  verify(): void {
    this.marks.verify();
  }

  get monitors(): Monitor[] {
    return [...this.invariants, ...this.rateLimits, ...this.packml].map(({ monitor }) => monitor);
  }

  get hindsight(): Hindsight {
    return this.ledger.hindsight;
  }

  /** Every check that counts towards the verdict, decided or not. */
  get checks(): readonly Check[] {
    return this.ledger.proving;
  }

  get hasChecks(): boolean {
    return this.ledger.proving.some(({ verdict }) => verdict !== 'SKIPPED');
  }

  /** The time of the last `at:` step still to come. */
  get lastScheduled(): Microseconds {
    return this.scheduled[0]?.time ?? 0;
  }

  get inSetup(): boolean {
    return this.setup !== undefined;
  }

  get stepsDone(): boolean {
    return this.running.length === 0 && this.scheduled.length === 0 && !this.setup;
  }

  /** How much longer the run must go on for the invariants to decide what they have begun. */
  get overtime(): Microseconds {
    const waits = this.invariants.filter(({ undecided }) => undecided).map(({ grace }) => grace + this.rig.clock.tick);
    return Math.max(0, ...waits);
  }

  /** Compiles steps that something in the plant sets off, and returns what starts them. */
  reaction(steps: Entry): () => void {
    const track = new Track(this.compiler.compile(steps, 'sequence'), this.rig.events);
    return () => {
      if (this.running.includes(track)) return;
      track.rewind();
      this.running.push(track);
    };
  }

  act(): void {
    let moved = this.waveforms.any;
    if (moved) this.waveforms.tick();
    this.marks.tick();
    if (this.setup) {
      moved = true;
      if (this.setup.advance()) this.finishSetup();
    }
    if (!this.setup) {
      if (this.rig.clock.now >= this.nextScheduled) this.startScheduled();
      if (this.running.length > 0 && this.advanceTracks()) moved = true;
      this.machine?.tick();
    }
    if (moved || this.machine?.moved) for (const invariant of this.invariants) invariant.noticeSteps();
  }

  /** Why a run that has come to its end is incomplete, if it is so with no check to show it. */
  get unfinished(): string | undefined {
    const step = (this.setup ?? this.scheduled.at(-1)?.track)?.current;
    return step && formatProblem({ message: `the run ended before the step "${step.text}"`, at: step.at });
  }

  close(): { checks: CheckResult[]; episodes: Episode[] } {
    for (const each of [...this.invariants, ...this.rateLimits, ...this.packml]) each.close();
    this.oee?.close();
    this.machine?.close();
    this.prompts.withdrawAll();
    const episodes = this.monitors.flatMap((monitor) => monitor.episodes).sort((a, b) => a.startMs - b.startMs);
    return { checks: this.ledger.close(), episodes };
  }

  /** A step with `at` starts a track of its own, which the steps after it follow. */
  private readSequence(sequence: Entry): void {
    const tracks: { time: Microseconds | undefined; steps: Step[] }[] = [{ time: undefined, steps: [] }];
    for (const item of this.compiler.items(sequence)) {
      const steps = this.compiler.compileStep(item, 'sequence');
      if (item.fields.has('at')) tracks.push({ time: item.get('at').parse(duration, 'at'), steps });
      else for (const step of steps) tracks.at(-1)!.steps.push(step);
    }
    for (const { time, steps } of tracks) {
      const track = new Track(steps, this.rig.events);
      if (time === undefined) this.running.push(track);
      else this.scheduled.push({ time, track });
    }
    this.scheduled.sort((a, b) => a.time - b.time).reverse();
    this.nextScheduled = this.scheduled.at(-1)?.time ?? NEVER;
  }

  private finishSetup(): void {
    const { now, tick } = this.rig.clock;
    this.setup = undefined;
    this.oee?.start();
    if (now < this.nextScheduled + tick) return;
    const message = `setup took ${formatDuration(now)}, which is past this step's "at"`;
    throw new RunError(message, this.scheduled.at(-1)!.track.current?.at);
  }

  private startScheduled(): void {
    while (this.rig.clock.now >= this.nextScheduled) {
      this.running.push(this.scheduled.pop()!.track);
      this.nextScheduled = this.scheduled.at(-1)?.time ?? NEVER;
    }
  }

  private advanceTracks(): boolean {
    const { running } = this;
    let moved = false;
    for (let index = 0; index < running.length; index++) {
      const track = running[index]!;
      if (track.advance()) running.splice(index--, 1);
      moved ||= track.moved;
    }
    return moved;
  }

  private endSequence(): void {
    for (const track of this.running) track.stop();
    this.scheduled.length = 0;
    this.nextScheduled = NEVER;
    this.machine?.stop();
    this.prompts.withdrawAll();
  }

  private refuseRepeatedNames(invariants: Entry): void {
    const names = this.invariants.map(({ name }) => name);
    const repeated = names.findIndex((name, index) => name !== undefined && names.indexOf(name) < index);
    if (repeated >= 0) throw invariants.get(repeated).error(`two invariants are named "${names[repeated]}"`);
  }
}
