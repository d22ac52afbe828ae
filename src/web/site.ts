import { EventEmitter } from 'node:events';
import { Bench } from '../bench/bench.ts';
import { type LiveBench, type NodeSummary, Panel, ScenarioProgress, type ScenarioView } from '../bench/live/index.ts';
import { HandRecorder } from '../bench/people/recorder.ts';
import { toMs } from '../core/clock.ts';
import type { BenchEvent } from '../core/events.ts';
import { VERSION } from '../core/package.ts';
import { Entry } from '../files/entry.ts';
import type { RunResult } from '../report/result.ts';
import { readScenario } from '../scenario/load.ts';
import type { BenchView, RecordingView } from './api.ts';

const NO_RECORDING: RecordingView = { state: 'none', actions: 0, checks: 0, notes: [] };

interface Scenarios {
  readonly view: ScenarioView;
  readonly folder: string | undefined;
}

/** What a server shows: one bench after another. `bench` is emitted when the next has taken over. */
export abstract class Site extends EventEmitter<{ bench: []; event: [BenchEvent] }> {
  abstract readonly panel: Panel;
  abstract readonly scenarios: Scenarios;
  abstract readonly revision: number;
  protected abstract readonly nodes: NodeSummary[];
  /** What only `serve` has. */
  readonly served: { readonly live: LiveBench; readonly recorder: HandRecorder } | undefined = undefined;

  get view(): BenchView {
    const { scenario, controller: plc, clock } = this.panel.bench;
    const { revision, nodes } = this;
    const mode = this.served ? 'serve' : 'run';
    return { name: scenario.name, version: VERSION, revision, mode, plc, tickMs: toMs(clock.tick), nodes };
  }

  get recording(): RecordingView {
    return this.served?.recorder.view ?? NO_RECORDING;
  }

  get timeMs(): number {
    return toMs(this.panel.bench.clock.now);
  }
}

export class ServedSite extends Site {
  override readonly served: NonNullable<Site['served']>;
  readonly scenarios: Scenarios;

  /** `closing` tells that the bench is being stopped. */
  constructor(live: LiveBench, closing: AbortSignal) {
    super();
    this.served = { live, recorder: new HandRecorder(live, closing) };
    this.scenarios = live.scenarios;
    live.host.on('bench', () => this.emit('bench'));
    live.host.on('event', (event) => this.emit('event', event));
  }

  get panel(): Panel {
    return this.served.live.panel;
  }

  get revision(): number {
    return this.served.live.revision;
  }

  protected get nodes(): NodeSummary[] {
    const { live } = this.served;
    return live.nodes.all.map(({ name }) => live.configuration(name).summary);
  }
}

/** The benches of `run`. Until the first, it shows an empty one. */
export class RunSite extends Site {
  panel = new Panel(new Bench(readScenario(Entry.of({ name: 'run', plc: 'none' }, { file: 'run' }))));
  scenarios: Scenarios = { view: { state: 'none', checks: [], checkCount: 0, files: [] }, folder: undefined };
  revision = 0;
  private progress: ScenarioProgress | undefined;

  show(bench: Bench): void {
    this.panel = new Panel(bench, { test: { isAsking: () => bench.script.prompts.waiting } });
    this.scenarios = this.progress = new ScenarioProgress(bench);
    this.revision++;
    bench.events.listen((event) => this.emit('event', event));
    this.emit('bench');
  }

  finish(result: RunResult): void {
    this.progress?.finish(result);
    // A scenario that never got a bench has a result too, which is not this one's.
    this.progress = undefined;
  }

  protected get nodes(): NodeSummary[] {
    const fixed = { listening: null, pages: [], unsaved: false, restartRequired: false };
    return this.panel.bench.rack.nodes.map(({ name, definition }) => ({ name, device: definition.device, ...fixed }));
  }
}
