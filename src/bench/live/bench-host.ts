import { EventEmitter } from 'node:events';
import { RunError, UserError } from '../../core/errors.ts';
import type { BenchEvent } from '../../core/events.ts';
import type { Scenario } from '../../scenario/load.ts';
import type { Bench, BenchOptions } from '../bench.ts';
import { type Agent, tickUntilOver } from '../ticking.ts';
import { CarryOver, ifPossible } from './carry-over.ts';
import { CommandedOutputs } from './commanded-outputs.ts';
import type { Deed } from './deeds.ts';
import type { UnderTest } from './hand-rules.ts';
import { type Failure, type IdleBench, idleBench } from './idle-bench.ts';
import type { LiveNode } from './live-node.ts';
import type { Origins } from './node-document.ts';
import type { PoweredNodes } from './nodes.ts';
import { Panel } from './panel.ts';
import { TrafficTrace } from './trace.ts';

export interface HostEvents {
  /** A new bench has taken over, and has not ticked yet. */
  bench: [panel: Panel];
  /** Of every bench in turn, without the transactions, which the trace has. */
  event: [event: BenchEvent];
  deed: [deed: Deed];
}

export interface Rebuild {
  /** The nodes that get new devices. */
  readonly renewed?: readonly LiveNode[];
  readonly moves?: ReadonlyMap<string, Origins>;
  /** Keeps nothing that a hand has set. */
  readonly afresh?: boolean;
  /** Why the plant cannot go on. */
  readonly failed?: Failure;
}

/** Ticks one bench. It is over for good if it returns without having put another in its place. */
type Work = (signal: AbortSignal, agent: Agent | undefined) => Promise<void>;

/** Keeps one bench after another running on the same nodes. A bench is replaced at once, between two ticks. */
export class BenchHost extends EventEmitter<HostEvents> {
  panel!: Panel;
  errors: readonly string[] = [];
  readonly commanded = new CommandedOutputs();
  private readonly trace = new TrafficTrace();
  private job!: { work: Work; replaced: AbortController };
  /** The field as it was before the scenario under way. */
  private parked: CarryOver | undefined;
  private hasFailed = false;

  constructor(
    private readonly plant: Scenario,
    private readonly nodes: PoweredNodes,
    private readonly options: BenchOptions,
  ) {
    super();
    this.setMaxListeners(0);
    this.idle(idleBench(plant, nodes, options));
  }

  /** Until `signal` aborts, or the plant or the agent says that it is done. */
  async run(signal: AbortSignal, agent: Agent | undefined): Promise<void> {
    for (let job: BenchHost['job'] | undefined; job !== this.job;) {
      job = this.job;
      await job.work(AbortSignal.any([signal, job.replaced.signal]), agent);
    }
  }

  /** Replaces the bench by one of the plant alone. */
  rebuild({ renewed = [], moves = new Map(), afresh = false, failed }: Rebuild): void {
    const last = this.retire(true);
    const kept = this.parked ?? last;
    this.parked = undefined;
    this.hasFailed = failed !== undefined;
    this.nodes.renew(renewed);
    const built = idleBench(this.plant, this.nodes, this.options, failed);
    this.idle(built, afresh ? undefined : (panel) => kept.applyTo(panel, moves));
  }

  /** Makes way for a scenario. `rebuild` brings the plant back. */
  park(): void {
    this.parked = this.retire(false);
  }

  /** Says something in the stream of events. */
  tell(type: 'log' | 'warning' | 'error', message: string): void {
    this.panel.bench.events.emit({ type, message: type === 'log' ? message : `${type}: ${message}` });
  }

  /** For what goes wrong where nobody is waiting for an answer. */
  complain(error: unknown): void {
    if (!(error instanceof UserError)) throw error;
    this.tell('error', error.message);
  }

  /** Passes on a bench's events from now on. */
  hear(bench: Bench): void {
    bench.events.listen((event) => {
      if (event.type !== 'transaction') this.emit('event', event);
    });
  }

  install(bench: Bench, test: UnderTest | undefined, work: Work, prepare?: (panel: Panel) => void): void {
    const panel = new Panel(bench, { test, trace: this.trace });
    prepare?.(panel);
    this.commanded.follow(panel);
    panel.hand.on('deed', (deed) => this.emit('deed', deed));
    this.panel = panel;
    this.job = { work, replaced: new AbortController() };
    this.emit('bench', panel);
  }

  private retire(keepsOverlays: boolean): CarryOver {
    const { panel } = this;
    panel.hand.withdraw();
    this.job.replaced.abort();
    const kept = new CarryOver(panel, keepsOverlays);
    ifPossible(() => panel.bench.faults.clearAll());
    panel.bench.close();
    return kept;
  }

  private idle({ bench, errors, warnings }: IdleBench, prepare?: (panel: Panel) => void): void {
    const known = this.errors;
    this.errors = errors;
    this.hear(bench);
    const work: Work = async (signal, agent) => {
      try {
        await tickUntilOver(bench, true, { signal, agent });
      } catch (error) {
        // Without its agent a bench has no plant to come back to.
        if (agent || !(error instanceof RunError || error instanceof UserError)) throw error;
        this.rebuild({ failed: { reason: error.message, again: this.hasFailed }, afresh: this.hasFailed });
      }
    };
    this.install(bench, undefined, work, prepare);
    for (const error of errors) if (!known.includes(error)) this.tell('error', error);
    for (const warning of warnings) this.tell('warning', warning);
  }
}
