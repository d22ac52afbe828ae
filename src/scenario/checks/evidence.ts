import type { Clock, Microseconds } from '../../core/clock.ts';
import type { Changer } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import type { Rig, Witness } from '../rig.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** Whether the outputs in a check show what a live PLC commands. */
export class Evidence {
  readonly outputs: readonly { name: string; witness: Witness }[];
  /** Whether a pass on it must wait for `Hindsight`. */
  readonly provisional: boolean;
  /** The time of the last such pass; -1 once that is settled. */
  reliedAt: Microseconds = -1;
  private readonly longestSilence: Microseconds;
  private readonly witnesses: readonly Witness[];
  private readonly first: Witness | undefined;
  private readonly count: number;
  private readonly linkTimeout: Microseconds;
  private readonly clock: Clock;

  constructor(signals: readonly Signal[], rig: Rig, link: 'any' | 'live' | undefined) {
    this.outputs = signals.flatMap((signal) => {
      const witness = rig.witness(signal);
      return witness ? [{ name: signal.name, witness }] : [];
    });
    this.longestSilence = link === 'any' ? NEVER : rig.linkTimeout;
    this.linkTimeout = rig.linkTimeout;
    this.clock = rig.clock;
    this.witnesses = this.outputs.map(({ witness }) => witness);
    this.first = this.witnesses[0];
    this.count = this.witnesses.length;
    this.provisional = rig.controller === 'external' && link !== 'any' && this.count > 0;
  }

  /** A check has held on this tick's values. */
  rely(): void {
    if (this.provisional) this.reliedAt = this.clock.now;
  }

  /** Whether it is unsound without the link to a node. */
  needsLinkTo(node: string): boolean {
    return this.longestSilence !== NEVER && this.witnesses.some((witness) => witness.node?.name === node);
  }

  get sound(): boolean {
    const { witnesses } = this;
    // Most checks have one output or none, and V8 can fold that away only if there is no loop.
    if (this.count < 2) return this.count === 0 || this.vouches(this.first!);
    for (let index = 0; index < witnesses.length; index++) if (!this.vouches(witnesses[index]!)) return false;
    return true;
  }

  get forced(): boolean {
    for (const { witness } of this.outputs) if (witness.forced) return true;
    return false;
  }

  /** The run has only begun, and the PLC's first request may still be on its way. */
  get early(): boolean {
    if (this.clock.now >= this.longestSilence || this.longestSilence === NEVER || this.forced) return false;
    return this.outputs.some(({ witness }) => witness.silence === NEVER);
  }

  /** The PLC has yet to be heard, or to take a write, and there is still time for that. */
  get settling(): boolean {
    return this.early || this.outputs.some(({ witness }) => witness.settling && witness.silence < this.linkTimeout);
  }

  /** Whether a value that is fetched from the PLC is older than `age`, and a newer one may still come. */
  olderThan(age: Microseconds): boolean {
    return this.witnesses.some(({ fetched, silence }) => fetched && silence > age && silence < this.linkTimeout);
  }

  /** Why it is not `sound`. */
  get doubt(): string {
    const forced = this.outputs.find(({ witness }) => witness.forced);
    if (forced) return `"${forced.name}" is forced, so its value says nothing of the PLC`;
    const { name, witness } = this.outputs.find((output) => output.witness.silence > this.longestSilence)!;
    return `${witness.whySilent(this.longestSilence)}, so "${name}" proves nothing; "link: any" checks it regardless`;
  }

  get changers(): { changedBy?: Record<string, Changer> } {
    const known = this.outputs.flatMap(({ name, witness }) => (witness.changedBy ? [[name, witness.changedBy]] : []));
    return known.length > 0 ? { changedBy: Object.fromEntries(known) } : {};
  }

  private vouches(witness: Witness): boolean {
    return !witness.forced && witness.silence <= this.longestSilence;
  }
}
