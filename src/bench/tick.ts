import { inOrder, type Stage, stagesFor } from '../core/stages.ts';
import type { Bench } from './bench.ts';

/** One tick of a bench, in its fixed order. It is in two halves, so that an agent can decide in between. */
export class Tick {
  private over = false;
  private first!: Stage;
  private second!: Stage;
  private publishing!: Stage;
  private readonly extras: Stage[] = [];
  private recording: readonly Stage[] = [];

  constructor(private readonly bench: Bench) {
    this.plan();
  }

  /** The PLC scans what the last tick published; then datasets play, and edges are counted. */
  begin(): void {
    this.first();
  }

  /** The plant, degradation, invariants, steps and snapshots; then inputs are published. True if the run is over. */
  finish(): boolean {
    this.second();
    // A model may name a channel for the first time in the middle of a run.
    if (this.bench.wiring.grew) this.plan();
    this.publishing();
    return this.over;
  }

  /** Ends every tick with the recorder's stages. A run that keeps no files pays nothing for them. */
  record(stages: readonly Stage[]): void {
    this.recording = stages;
    this.plan();
  }

  /** Adds a stage before the plant's, for what a person does to the bench. */
  extend(stage: Stage): void {
    this.extras.push(stage);
    this.plan();
  }

  private plan(): void {
    const { bench } = this;
    const { wiring, ageing, script, plugins } = bench;
    wiring.grew = false;
    this.first = inOrder([
      ...stagesFor([bench], (each) => each.advance()),
      ...stagesFor([bench.plc], (plc) => plc.tick()),
      ...stagesFor(wiring.outputs, (output) => output.sample()),
      ...stagesFor(wiring.inPlc, (point) => point.sample()),
      ...stagesFor(wiring.statuses, (status) => status.sample()),
      ...stagesFor(bench.datasets, (dataset) => dataset.step()),
      ...stagesFor(ageing.counters, (counter) => counter.update()),
    ]);
    this.second = inOrder([
      ...this.extras,
      ...bench.blocks,
      ...stagesFor(plugins, (plugin) => plugin.step()),
      ...stagesFor([...ageing.parameters.values()], (model) => model.update()),
      ...stagesFor(script.oee ? [script.oee] : [], (meter) => meter.watch()),
      ...stagesFor(script.packml, (monitor) => monitor.watch()),
      ...stagesFor(script.invariants, (invariant) => invariant.watch()),
      ...stagesFor(script.rateLimits, (limit) => limit.watch()),
      ...stagesFor([this], (tick) => tick.act()),
      ...stagesFor(bench.controller === 'external' ? [script.hindsight] : [], (hindsight) => hindsight.review()),
    ]);
    this.publishing = inOrder([
      ...stagesFor(wiring.inputs, (input) => input.publish()),
      ...stagesFor(wiring.fields, (field) => field.update()),
      ...stagesFor(
        wiring.inPlc.filter(({ signal }) => signal.role === 'plc'),
        (point) => point.publish(),
      ),
      ...this.recording,
    ]);
  }

  private act(): void {
    const { script, snapshots, plugins, ending } = this.bench;
    script.act();
    snapshots.tick();
    this.over = ending.reached();
    for (let index = 0; index < plugins.length; index++) if (plugins[index]!.done) this.over = true;
  }
}
