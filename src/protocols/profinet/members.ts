import type { Alarm } from './alarms.ts';
import type { Standing } from './exchange.ts';
import { matches, type Placed } from './layout.ts';
import type { Pair } from './process-data.ts';
import type { ChannelDiagnosis, Slots } from './slots.ts';
import type { Submodule } from './submodules.ts';

export interface Member {
  readonly placed: Placed;
  /** What the controller has been told is there. */
  known: Submodule | undefined;
  /** Set if that is what it expects. */
  pair: Pair | undefined;
  phase: 'parameters' | 'confirming' | 'operating';
}

/**
 * The submodules of a controller's project, and what it knows of them. Alarms come from comparing that with what is
 * really there, so there is no queue that could overflow.
 */
export class Members {
  readonly all: readonly Member[];
  private knownDiagnosis: ChannelDiagnosis | undefined;

  constructor(
    private readonly placed: readonly Placed[],
    private readonly slots: Slots,
  ) {
    this.all = placed.map((each) => ({ placed: each, known: undefined, pair: undefined, phase: 'parameters' }));
  }

  get standing(): Standing {
    const sound = this.all.filter(({ placed, pair }) => pair && pair.real === this.slots.at(placed));
    const pairs = (members: Member[]) => members.map(({ pair }) => pair!);
    return {
      placed: this.placed,
      provided: pairs(sound.filter(({ phase }) => phase !== 'parameters')),
      operating: pairs(sound.filter(({ phase }) => phase === 'operating')),
    };
  }

  /** The controller is told what is there now. */
  tell(member: Member): void {
    const { placed } = member;
    const real = this.slots.at(placed);
    member.known = real;
    member.pair = matches(placed, real) ? { placed, real } : undefined;
  }

  /** The next thing to tell the controller, which counts as told from now on. */
  nextAlarm(): (Alarm & { plugged?: Member }) | undefined {
    const { slots, knownDiagnosis } = this;
    const member = this.all.find(({ placed, known }) => known !== slots.at(placed));
    const diagnosedSlot = knownDiagnosis?.slot;
    if (member?.known) {
      const submodule = member.known;
      member.known = member.pair = undefined;
      // A diagnosis goes with its module.
      if (diagnosedSlot === submodule.slot) this.knownDiagnosis = undefined;
      return { name: 'pull', submodule, diagnosedSlot: this.knownDiagnosis?.slot };
    }
    if (member) {
      this.tell(member);
      if (!member.pair) return { name: 'wrong module', submodule: member.known!, diagnosedSlot };
      member.phase = 'parameters';
      return { name: 'plug', submodule: member.pair.real, diagnosedSlot, plugged: member };
    }

    const diagnosis = knownDiagnosis ?? slots.diagnosis;
    if (!diagnosis || knownDiagnosis === slots.diagnosis) return undefined;
    const submodule = this.all.find(({ known }) => known?.slot === diagnosis.slot && known.subslot === 1)?.known;
    if (!submodule) return undefined;
    this.knownDiagnosis = knownDiagnosis ? undefined : diagnosis;
    const name = knownDiagnosis ? 'diagnosis gone' : 'diagnosis';
    return { name, submodule, diagnosis, diagnosedSlot: this.knownDiagnosis?.slot };
  }
}
