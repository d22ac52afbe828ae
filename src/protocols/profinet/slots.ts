import type { Place } from './connect.ts';
import { ACCESS_POINT, type Submodule } from './submodules.ts';

export type SlotFault = 'pull' | 'wrong_module';

export interface ChannelDiagnosis {
  readonly slot: number;
  readonly channel: number;
  readonly errorType: number;
}

/** No module of ours has an ident this low. */
const STRANGER = 0xffff;

/** What is in each slot now. Whatever is plugged is a new object, so that a quick pull and plug still shows. */
export class Slots {
  diagnosis: ChannelDiagnosis | undefined;
  private readonly fitted: ReadonlyMap<number, Submodule>;
  private readonly occupants: Map<number, Submodule | undefined>;
  private readonly faults = new Map<number, SlotFault>();

  constructor(readonly modules: readonly Submodule[]) {
    this.fitted = new Map(modules.map((module) => [module.slot, module]));
    this.occupants = new Map(this.fitted);
  }

  get present(): Submodule[] {
    return [...ACCESS_POINT, ...[...this.occupants.values()].filter((module) => module !== undefined)];
  }

  /** The module in a slot, whatever subslot is asked for. */
  moduleAt({ api, slot }: Place): Submodule | undefined {
    if (api !== 0) return undefined;
    return slot === 0 ? ACCESS_POINT[0] : this.occupants.get(slot);
  }

  at(place: Place): Submodule | undefined {
    const module = this.moduleAt(place);
    if (module?.slot === 0) return ACCESS_POINT.find(({ subslot }) => subslot === place.subslot);
    return module?.subslot === place.subslot ? module : undefined;
  }

  /** Whether the node has outputs in a slot that no fault keeps from the controller. */
  awaitsOutputs(slot: number): boolean {
    return (this.fitted.get(slot)?.outputs.length ?? 0) > 0 && !this.faults.has(slot);
  }

  /** True if that changed anything. */
  setFault(module: Submodule, fault: SlotFault | undefined): boolean {
    const { slot } = module;
    if (this.faults.get(slot) === fault) return false;
    if (fault) this.faults.set(slot, fault);
    else this.faults.delete(slot);
    this.occupants.set(slot, fault === 'pull' ? undefined : { ...module, ...(fault && { moduleIdent: STRANGER }) });
    return true;
  }
}
