import type { Microseconds } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { Changer } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import type { Pair } from '../../devices/index.ts';
import { readChannel } from '../../io/channel.ts';
import type { Door } from '../../io/door.ts';
import type { EdgeCounter } from '../../io/pulses.ts';
import type { Witness } from '../../scenario/rig.ts';
import type { RackNode } from '../rack.ts';
import type { ChangeLog } from './change-log.ts';
import { OutputPoint, whySilent } from './output-point.ts';
import { digitalRefusal, type Point } from './point.ts';

/** An output of several words, or with its bytes swapped. */
export class EncodedOutputPoint extends OutputPoint {
  protected override read(): number {
    const raw = readChannel(this.words, this.channel);
    if (!Number.isFinite(raw))
      throw new RunError(`a master has set "${this.signal.name}" to ${raw}, which is not a number`);
    return raw;
  }
}

/** A command. Every pulse shows as ON for at least one tick, and as a rising edge of its own. */
export class MomentaryPoint extends OutputPoint {
  private readonly edges = this.door.pulses.watch(this.channel);
  private risesShown = this.edges.rises;
  /** When the latest edge was shown. A tick may sample more than once. */
  private roseAt: Microseconds = -1;
  private partedAt: Microseconds = -1;

  override sample(): void {
    const { edges, signal } = this;
    const { now } = this.door.clock;
    edges.look();
    if (this.forced) this.risesShown = edges.rises;
    if (edges.rises !== this.risesShown && now !== this.roseAt && now !== this.partedAt) {
      // A pulse that follows at once on another waits a tick, so that OFF lies between them.
      if (signal.value !== 0) this.partedAt = now;
      else {
        this.roseAt = now;
        this.risesShown = edges.rises;
      }
    }
    this.show(now === this.roseAt || (edges.level && now !== this.partedAt) ? this.channel.mask : 0);
  }
}

/** What two commands switch on and off. Each acts on its rising edge, unless the one that wins is active as well. */
export class PairPoint implements Point, Witness {
  readonly witness = this;
  readonly fetched = false;
  changedBy: Changer | undefined = undefined;
  private readonly door: Door;
  private readonly winner: EdgeCounter;
  private readonly loser: EdgeCounter;
  private winnerRises: number;
  private loserRises: number;

  constructor(
    readonly signal: Signal,
    private readonly pair: Pair,
    readonly node: RackNode,
    private readonly changes: ChangeLog,
  ) {
    this.door = node.door;
    this.winner = node.door.pulses.watch(pair[pair.wins]);
    this.loser = node.door.pulses.watch(pair[pair.wins === 'on' ? 'off' : 'on']);
    this.winnerRises = this.winner.rises;
    this.loserRises = this.loser.rises;
  }

  /** A state that a force has brought about is not the PLC's word, even after the release. */
  get forced(): boolean {
    return this.changedBy === 'force' || this.commandForced;
  }

  get silence(): Microseconds {
    return Math.max(this.door.silenceOf(this.pair.on), this.door.silenceOf(this.pair.off));
  }

  get settling(): boolean {
    return this.door.firstCycle.underWay;
  }

  whySilent(limit: Microseconds): string {
    return whySilent(this.node, limit);
  }

  refusal(value: number): string | undefined {
    return digitalRefusal(value);
  }

  sample(): void {
    const { winner, loser } = this;
    winner.look();
    loser.look();
    const winnerRose = winner.rises !== this.winnerRises;
    if (!winnerRose && loser.rises === this.loserRises) return;
    this.winnerRises = winner.rises;
    this.loserRises = loser.rises;
    if (!winnerRose && winner.level) return;
    const value = Number(winnerRose === (this.pair.wins === 'on'));
    this.changedBy = this.commandForced ? 'force' : 'PLC';
    if (value === this.signal.value) return;
    this.signal.value = value;
    this.changes.record(this.changedBy);
  }

  private get commandForced(): boolean {
    const { forces } = this.door;
    return forces.any && (forces.covers(this.pair.on) || forces.covers(this.pair.off));
  }
}
