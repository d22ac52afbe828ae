import type { Clock, Microseconds } from '../../core/clock.ts';
import { Signal } from '../../core/signals.ts';
import { stagesFor } from '../../core/stages.ts';
import type { WearCounter } from '../../plant/wear.ts';
import type { InputFile, Recording, Trend } from '../../report/document/index.ts';
import type { Bench } from '../bench.ts';
import { Diagrams } from './diagrams.ts';
import { inputFiles } from './files.ts';
import { ioList, nodeList } from './io.ts';
import { BUCKETS, Ranges } from './ranges.ts';
import { Track } from './track.ts';

/** Copies a value into a signal of its own: a track that read sources of several classes would slow the tick. */
class Gauge {
  readonly track: Track;
  private readonly signal: Signal;

  constructor(
    traits: Omit<Trend, 'points'>,
    private readonly read: () => number,
    clock: Clock,
    ranges: Ranges,
  ) {
    this.signal = new Signal({ name: traits.name, role: 'status', digital: false });
    this.track = new Track(traits, this.signal, clock, ranges);
  }

  update(): void {
    this.signal.value = this.read();
  }
}

/** The counters that age a parameter, and those of digital outputs. */
function wearGauges({ ageing, scenario, signals, clock }: Bench, ranges: Ranges): Gauge[] {
  const models = Object.values(scenario.outline.degradation ?? {});
  const measures = {
    hours: { title: 'running time', unit: 'h', read: (counter: WearCounter) => counter.runtimeHours },
    cycles: { title: 'starts', read: (counter: WearCounter) => counter.rises },
    load_hours: { title: 'load hours', read: (counter: WearCounter) => counter.loadHours },
  };
  return ageing.counters.flatMap((counter) => {
    const { name, role, digital } = counter.signal;
    const wanted = new Set(
      models.filter(({ observes }) => signals.peek(observes) === counter.signal).map((m) => m.per),
    );
    if (role === 'output' && digital) wanted.add('hours');
    return [...wanted].map((per) => {
      const { title, read, ...unit } = measures[per];
      return new Gauge({ name: `${name} ${title}`, ...unit, kind: 'wear' }, () => read(counter), clock, ranges);
    });
  });
}

/** Keeps what a report shows of a run, in memory that does not grow with it. */
export class Recorder {
  private readonly clock: Clock;
  private readonly buckets = { current: 0, width: 0 };
  /** When `attend` next has work to do; most ticks only compare with this. */
  private dueAt: Microseconds = Number.NEGATIVE_INFINITY;
  private readonly ranges = new Ranges();
  private started = false;
  private readonly tracks: readonly Track[];
  private readonly gauges: readonly Gauge[];
  /** Wear has no peaks, so it is read only where a point of its trend ends. */
  private readonly wear: readonly Gauge[];
  private readonly diagrams: Diagrams;
  private files: InputFile[] = [];

  constructor(private readonly bench: Bench) {
    const { clock, signals, wiring, checked, parameters } = bench;
    const { ranges } = this;
    this.clock = clock;
    this.buckets.width = clock.tick;
    const joined = [...wiring.inputs, ...wiring.outputs].map(({ signal }) => signal);
    const bySignal = new Map<Signal, Track>();
    for (const signal of new Set([...signals.declared.values(), ...joined, ...checked])) {
      const { name, unit, digital } = signal;
      const track = new Track(
        { name, ...(unit && { unit }), kind: digital ? 'digital' : 'analog' },
        signal,
        clock,
        ranges,
      );
      bySignal.set(signal, track);
    }
    const models = [...parameters].map(
      ([name, model]) => new Gauge({ name, kind: 'parameter' }, () => model.value, clock, ranges),
    );
    const sampled = [...bySignal.values(), ...models.map(({ track }) => track)];
    this.wear = wearGauges(bench, ranges);
    this.gauges = [...models, ...this.wear];
    this.tracks = [...sampled, ...this.wear.map(({ track }) => track)];
    ranges.reserve();
    this.diagrams = new Diagrams(bench, bySignal, this.buckets);

    bench.events.listen((event) => {
      if (this.diagrams.notice(event)) this.dueAt = Number.NEGATIVE_INFINITY;
    });
    bench.tick.record([
      ...stagesFor(models, (gauge) => gauge.update()),
      ...stagesFor([this], (each) => each.step()),
      ...stagesFor(sampled, (track) => track.sample()),
    ]);
  }

  /** Before the first tick, so that an edit made during a long run is not taken for what was tested. */
  hashInputs(): void {
    this.files = inputFiles(this.bench);
  }

  close(): Recording {
    const { bench, diagrams, buckets } = this;
    // The last tick may have thrown before it came to the recorder.
    this.attend();
    diagrams.advance(true);
    return {
      formatVersion: 1,
      trends: this.tracks.map((track) => track.trend(buckets)),
      diagrams: diagrams.finished.toSorted((a, b) => a.atMs - b.atMs),
      interventions: bench.interventions.listed,
      interventionsOmitted: bench.interventions.omitted,
      nodes: nodeList(bench),
      io: ioList(bench),
      files: this.files,
    };
  }

  private step(): void {
    if (this.clock.now >= this.dueAt) this.attend();
  }

  private attend(): void {
    const { tracks, diagrams } = this;
    for (const gauge of this.gauges) gauge.update();
    if (!this.started) for (const track of tracks) track.restart();
    else if (this.clock.now >= this.bucketEnd) this.nextBucket();
    this.started = true;
    for (const track of tracks) track.sample();
    diagrams.advance(false);
    this.dueAt = Math.min(this.bucketEnd, diagrams.dueAt);
  }

  private get bucketEnd(): Microseconds {
    return (this.buckets.current + 1) * this.buckets.width;
  }

  private nextBucket(): void {
    const { tracks, buckets } = this;
    for (const { track } of this.wear) track.sample();
    for (const track of tracks) {
      track.store(buckets.current);
      track.restart();
    }
    if (++buckets.current < BUCKETS) return;
    this.ranges.halve();
    buckets.current /= 2;
    buckets.width *= 2;
  }
}
