import type { Bench } from '../bench.ts';
import { BenchChannels } from './channels.ts';
import { diagnosticsOf } from './diagnostics.ts';
import { Hand } from './hand.ts';
import type { UnderTest } from './hand-rules.ts';
import { nodeView, signalViews } from './layout.ts';
import { PlcVariables } from './plc-variables.ts';
import { overlaysOf, readingsOf } from './readings.ts';
import { TrafficTrace } from './trace.ts';
import type { DiagnosticsView, NodeView, OverlaysView, Readings, SignalView } from './views.ts';

export interface PanelOptions {
  /** Given if the bench runs a scenario. */
  readonly test?: UnderTest | undefined;
  /** A trace that outlasts the bench. */
  readonly trace?: TrafficTrace | undefined;
}

/** The instruments and controls of one bench. Make it after the bench's `Run`, which takes the doors for its log. */
export class Panel {
  readonly hand: Hand;
  readonly trace: TrafficTrace;
  readonly channels: BenchChannels;
  readonly plcVariables: PlcVariables;

  constructor(
    readonly bench: Bench,
    { test, trace = new TrafficTrace() }: PanelOptions = {},
  ) {
    this.hand = new Hand(bench, test);
    this.channels = new BenchChannels(bench);
    this.plcVariables = new PlcVariables(bench.plc.builtin?.program);
    this.trace = trace;
    trace.follow(bench);
  }

  /** The name may be left out on a bench of one node. */
  node(name?: string): NodeView {
    const node = this.bench.rack.node(name, undefined);
    return nodeView(node, this.channels.on(node), this.bench);
  }

  diagnostics(name?: string): DiagnosticsView {
    return diagnosticsOf(this.bench.rack.node(name, undefined), this.bench.linkTimeout);
  }

  signals(): SignalView[] {
    return signalViews(this.bench);
  }

  readings(): Readings {
    return readingsOf(this.bench, this.channels);
  }

  overlays(): OverlaysView {
    return overlaysOf(this.bench);
  }
}
