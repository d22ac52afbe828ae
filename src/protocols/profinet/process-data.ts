import type { Microseconds } from '../../core/clock.ts';
import { writeChannel } from '../../io/channel.ts';
import type { ClearCause, Door } from '../../io/door.ts';
import { Outcome, type Transaction } from '../../io/transaction.ts';
import { zeros } from './bytes.ts';
import { type CyclicData, DataStatus } from './cyclic.ts';
import { damageOf } from './frame-faults.ts';
import type { Placed } from './layout.ts';
import type { Submodule } from './submodules.ts';
import { planTransfers, type Transfer } from './transfers.ts';

/** The provider or consumer status of good data. */
export const GOOD = 0x80;

/** A submodule of the controller's project, and the one of the node that answers to it. */
export interface Pair {
  readonly placed: Placed;
  readonly real: Submodule;
}

/** What a wire fault has done to an exchange. */
export interface Hindrance {
  lateness: Microseconds;
  reset: boolean;
}

export function switchOff(door: Door, submodules: readonly Submodule[], cause: ClearCause): void {
  const channels = submodules.flatMap(({ outputs }) => outputs.cells.map(({ channel }) => channel));
  if (channels.length === 0) return;
  for (const channel of channels) writeChannel(door.device.image.outputs, channel, channel.onTimeout ?? 0);
  door.outputsCleared(cause, channels);
}

/** The outputs of a module that is gone go off, and count as cut off from the controller until it writes them again. */
export function cutOff(door: Door, module: Submodule): void {
  switchOff(door, [module], 'bus fault');
  const transfers = planTransfers([{ owner: module, side: module.outputs, offset: 0 }], true, door.device.limits);
  for (const transfer of transfers) door.wire.gaps.writeLost(transfer.request('network'));
  door.wire.update();
}

export const isRunning = ({ status }: CyclicData): boolean =>
  (status & DataStatus.Run) !== 0 && (status & DataStatus.Primary) !== 0;

/** The transfers for some submodules, planned anew only when those change. */
class Plan {
  private pairs: readonly Pair[] = [];
  private transfers: Transfer<Pair>[] = [];

  constructor(
    private readonly door: Door,
    private readonly writes: boolean,
  ) {}

  covering(pairs: readonly Pair[]): Transfer<Pair>[] {
    if (pairs.length === this.pairs.length && pairs.every((pair, index) => pair === this.pairs[index]))
      return this.transfers;
    const areas = pairs.map((owner) => {
      const { real, placed } = owner;
      const [side, offset = 0] = this.writes ? [real.outputs, placed.outputOffset] : [real.inputs, placed.inputOffset];
      return { owner, side, offset };
    });
    this.pairs = pairs;
    this.transfers = planTransfers(areas, this.writes, this.door.device.limits);
    return this.transfers;
  }
}

/** Carries data between the cyclic frames and the node's door. */
export class ProcessData {
  hindrance: Hindrance = { lateness: 0, reset: false };
  private readonly reads: Plan;
  private readonly writes: Plan;
  private unwritten = new Set<Pair>();

  constructor(
    private readonly door: Door,
    private readonly inputLength: number,
  ) {
    this.reads = new Plan(door, false);
    this.writes = new Plan(door, true);
  }

  write(pairs: readonly Pair[], frame: Uint8Array): void {
    this.unwritten = new Set();
    for (const transfer of this.writes.covering(pairs)) {
      const request = transfer.request('network');
      transfer.load(frame, request);
      if (!this.serve(request)) for (const pair of transfer.owners) this.unwritten.add(pair);
    }
  }

  /** The data of the input frame. Every status is bad, except those of these submodules where the node has served. */
  read(pairs: readonly Pair[], origin: Transaction['origin']): Buffer {
    const frame = zeros(this.inputLength);
    const unread = new Set<Pair>();
    for (const transfer of this.reads.covering(pairs)) {
      const request = transfer.request(origin);
      if (this.serve(request)) transfer.store(frame, request);
      else for (const pair of transfer.owners) unread.add(pair);
    }
    for (const pair of pairs) {
      const { inputOffset, inputLength, consumerStatusOffset } = pair.placed;
      if (inputOffset !== undefined && !unread.has(pair)) frame[inputOffset + inputLength] = GOOD;
      if (consumerStatusOffset !== undefined && !this.unwritten.has(pair)) frame[consumerStatusOffset] = GOOD;
    }
    return frame;
  }

  private serve(request: Transaction): boolean {
    const { door, hindrance } = this;
    if (!door.wire.any) return door.serve(request) === Outcome.Ok;
    // Faults of whole frames have struck already, on the other thread.
    const passage = door.wire.passage([request], (fault) => !damageOf(fault));
    const served = passage.exchange(request) === Outcome.Ok;
    if (request.origin !== 'bench') passage.arrived();
    hindrance.lateness = Math.max(hindrance.lateness, passage.lateness);
    hindrance.reset ||= passage.reply === 'reset';
    return served;
  }
}
