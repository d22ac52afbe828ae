import { toMs } from '../../core/clock.ts';
import type { Episode, Finding } from '../../core/events.ts';
import { tidy } from '../../core/signals.ts';
import { counted } from '../../core/words.ts';
import type { Rig } from '../rig.ts';
import type { Evidence } from './evidence.ts';
import type { Check } from './ledger.ts';

/** Further episodes are only counted, so that a report stays small however long the run. */
const MOST_EPISODES_LISTED = 50;

/** The record of a check that watches the whole run: its episodes, their totals, and any doubt about it. */
export class Monitor {
  readonly episodes: Episode[] = [];
  /** Whether it has ever been put to the test. */
  exercised = false;
  /** Whether an episode is under way. */
  broken = false;
  private cutShort = false;
  private episodeCount = 0;
  private violatedTicks = 0;
  private listed: Episode | undefined;
  private worstExcess = 0;
  private failure: Finding | undefined;
  private doubt: Finding | undefined;

  constructor(
    readonly check: Check,
    readonly evidence: Evidence,
    private readonly rig: Rig,
  ) {
    check.restsOn(evidence);
    rig.events.listen(({ type }) => {
      this.cutShort ||= type === 'error';
    });
  }

  /** True if the details of this tick's violation are wanted, in which case `describe` must follow. */
  violate(): boolean {
    this.violatedTicks++;
    if (!this.broken) {
      this.broken = true;
      if (++this.episodeCount <= MOST_EPISODES_LISTED) this.list();
    }
    return this.listed !== undefined;
  }

  describe(signal: string, value: number, excess: number, actual: () => string): void {
    const episode = this.listed!;
    if (episode.ticks++ === 0) {
      const { label } = this.check;
      this.failure ??= { verdict: 'FAIL', atMs: episode.startMs, actual: actual(), ...this.evidence.changers };
      this.rig.events.emit({ type: 'violation', label, message: `"${label}" is broken: ${actual()}` });
    } else if (excess <= this.worstExcess) return;
    this.worstExcess = excess;
    episode.signal = signal;
    episode.extreme = value;
  }

  recover(): void {
    this.broken = false;
    if (!this.listed) return;
    this.listed.endMs = toMs(this.rig.clock.now);
    this.listed.extreme = tidy(this.listed.extreme);
    this.listed = undefined;
  }

  /** The first doubt stands. Without a `reason`, it is the evidence that is unsound. */
  castDoubt(reason?: string): void {
    if (this.doubt || this.evidence.early) return;
    this.doubt = { verdict: 'ERROR', atMs: toMs(this.rig.clock.now), reason: reason ?? this.evidence.doubt };
  }

  /** `unproven` says why it cannot pass even without a violation. `seen` is added to a pass. */
  close(unproven: string | undefined, seen?: Partial<Finding>): void {
    this.recover();
    const { episodeCount, violatedTicks, failure, doubt } = this;
    const reason = `it was broken in ${counted(episodeCount, 'episode')}, for ${counted(violatedTicks, 'tick')} in all`;
    if (failure) this.check.decide({ ...failure, reason, episodeCount, violatedTicks });
    else if (doubt) this.check.decide(doubt);
    else if (this.cutShort) this.check.decide({ verdict: 'NOT RUN', reason: 'it held until the run was cut short' });
    else if (unproven) this.check.decide({ verdict: 'NOT RUN', reason: unproven });
    else this.check.decide({ ...seen, verdict: 'PASS', episodeCount, violatedTicks });
  }

  private list(): void {
    const startMs = toMs(this.rig.clock.now);
    this.listed = { label: this.check.label, startMs, endMs: startMs, ticks: 0, signal: '', extreme: 0 };
    this.episodes.push(this.listed);
  }
}
