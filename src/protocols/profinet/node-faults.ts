import { toMs } from '../../core/clock.ts';
import type { Door } from '../../io/door.ts';
import type { LaidFault } from '../../io/wire-faults.ts';
import { damageOf, type FrameFault, FrameFaults } from './frame-faults.ts';
import { cutOff } from './process-data.ts';
import type { Slots } from './slots.ts';

const CABLE: FrameFault = { id: 0, seed: 0, probability: 1, inbound: 'lost', outbound: 'lost' };
const EXPIRED = 2;

/** Follows the faults that are laid on a node, and turns them into what PROFINET shows. */
export class NodeFaults {
  /** For the datagrams, which do not pass the other thread. */
  readonly datagrams = new FrameFaults((id) => this.struck(id, 1));
  private laid: readonly LaidFault[] = [];
  private frameFaults = new Map<LaidFault, FrameFault>();
  private cablePulled = false;
  private lastId = CABLE.id;
  private watchdogExpired = false;

  constructor(
    private readonly door: Door,
    private readonly slots: Slots,
  ) {}

  /** How long the answer to a request waits. */
  get replyDelayMs(): number {
    const { wire } = this.door;
    return wire.any ? toMs(wire.passage([], ({ type }) => type === 'delay' || type === 'split').lateness) : 0;
  }

  /** The faults of whole frames, if they have changed since the last call. */
  changedFrameFaults(): FrameFault[] | undefined {
    const { cablePulled, wire } = this.door;
    if (wire.laid === this.laid && cablePulled === this.cablePulled) return undefined;
    const entries = wire.laid.flatMap((laid): [LaidFault, FrameFault][] => {
      const damage = damageOf(laid.fault);
      if (!damage) return [];
      const known = this.frameFaults.get(laid);
      const { probability = 1 } = laid.fault;
      return [
        [laid, known ?? { id: ++this.lastId, seed: Math.floor(laid.random() * 2 ** 32), probability, ...damage }],
      ];
    });
    this.laid = wire.laid;
    this.cablePulled = cablePulled;
    this.frameFaults = new Map(entries);
    const faults = [...this.frameFaults.values(), ...(cablePulled ? [CABLE] : [])];
    this.datagrams.set(faults);
    return faults;
  }

  struck(id: number, times: number): void {
    for (const [laid, fault] of this.frameFaults) {
      if (fault.id !== id) continue;
      laid.struck += times;
      this.door.wire.struck += times;
    }
  }

  /** Pulls, swaps and plugs the modules. Faults count slots on the rail, from 0. */
  followModules(): void {
    const { door, slots } = this;
    const { pull_module: pulled, wrong_module: swapped } = door.moduleFaults;
    for (const module of slots.modules) {
      const place = module.slot - 1;
      const fault = pulled.has(place) ? 'pull' : swapped.has(place) ? 'wrong_module' : undefined;
      if (slots.setFault(module, fault) && fault) cutOff(door, module);
    }
  }

  /** True if it has changed. One for a module that the node lacks shows on the device itself, in slot 0. */
  followDiagnosis(): boolean {
    const { slots } = this;
    const [module, channel, errorType] = [
      this.status('diagnosis.module'),
      this.status('diagnosis.channel'),
      this.status('diagnosis.value'),
    ];
    const old = slots.diagnosis;
    if (errorType === 0 && !old) return false;
    const slot = slots.modules.find((each) => each.slot === module + 1)?.slot ?? 0;
    if (old?.slot === slot && old.channel === channel && old.errorType === errorType) return false;
    slots.diagnosis = errorType === 0 ? undefined : { slot, channel, errorType };
    return true;
  }

  /** Whether the node's own watchdog has expired since the last call. */
  watchdogHasExpired(): boolean {
    const before = this.watchdogExpired;
    this.watchdogExpired = this.status('watchdog') === EXPIRED;
    return this.watchdogExpired && !before;
  }

  private status(name: string): number {
    return this.door.device.status.get(name)?.() ?? 0;
  }
}
