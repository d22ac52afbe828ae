import { MILLISECOND, type Microseconds } from '../../core/clock.ts';
import type { Signal } from '../../core/signals.ts';
import { isInput } from '../../io/channel.ts';
import type { Witness } from '../../scenario/rig.ts';
import type { Bench } from '../bench.ts';
import type { Panel } from '../live/index.ts';
import { OutputPoint } from '../points/output-point.ts';
import { expectations, type Leeway, type TimedStep } from './expectations.ts';
import { HandSteps } from './hand-steps.ts';
import { OutputHistory } from './output-history.ts';

/** A real PLC's scans and polls fall differently in every run. */
const TOLERANCE = { builtin: 100 * MILLISECOND, external: 250 * MILLISECOND, none: 0 };
const LEAST_TOLERANCE_IN_TICKS = 3;

interface Watched {
  readonly signal: Signal;
  readonly witness: Witness;
  readonly history: OutputHistory;
}

/** Every output, named or not: a program that wrongly sets a spare one is broken too. */
function outputsOf({ bench: { signals }, channels }: Panel): Signal[] {
  const ofChannels = channels.all
    .filter(({ channel }) => !isInput(channel.type) && !channel.auxiliary)
    .map(({ key, channel: { name, code } }) => {
      const named = name && key.slice(0, -code.length) + name;
      return signals.get(named && !signals.peek(named) ? named : key);
    });
  return [...new Set([...[...signals.declared.values()].filter(({ role }) => role === 'output'), ...ofChannels])];
}

/** What a hand does to one bench, and what its PLC answers, from the first tick on. */
export class Take {
  readonly hand: HandSteps;
  readonly leeway: Leeway;
  ticked = false;
  private readonly bench: Bench;
  private watched: Watched[];
  private readonly histories: readonly OutputHistory[];

  constructor(panel: Panel) {
    const { bench } = panel;
    const { tick } = bench.clock;
    const tolerance: Microseconds =
      Math.max(LEAST_TOLERANCE_IN_TICKS, Math.ceil(TOLERANCE[bench.controller] / tick)) * tick;
    this.bench = bench;
    this.hand = new HandSteps(bench);
    this.leeway = { tolerance, tick };
    this.watched = outputsOf(panel).map((signal) => {
      const point = bench.wiring.pointOf(signal)!;
      const step = point instanceof OutputPoint ? Math.abs(point.scaling?.scale ?? 1) : 1;
      const history = new OutputHistory(signal.name, signal.digital, step, 3 * tolerance);
      return { signal, witness: point.witness!, history };
    });
    this.histories = this.watched.map(({ history }) => history);
  }

  get changes(): number {
    return this.histories.reduce((sum, { changes }) => sum + changes, 0);
  }

  /** After the outputs of a tick are sampled. */
  watch(): void {
    const { clock, linkTimeout } = this.bench;
    this.ticked = true;
    for (const { signal, witness, history } of this.watched) {
      history.note(witness.forced || witness.silence > linkTimeout ? Number.NaN : signal.value, clock.now);
    }
  }

  /** From now on an output's value may not be the PLC's. True if it was watched until now. */
  giveUp(output: Signal): boolean {
    const found = this.watched.find(({ signal }) => signal === output);
    found?.history.note(Number.NaN, this.bench.clock.now);
    this.watched = this.watched.filter((each) => each !== found);
    return found !== undefined;
  }

  close(): TimedStep[] {
    const { now, tick } = this.bench.clock;
    this.watched = [];
    const outputs = this.histories.map((history) => ({ history, stretches: history.closeAt(now + tick) }));
    return expectations(outputs, this.hand.all, this.leeway);
  }
}
