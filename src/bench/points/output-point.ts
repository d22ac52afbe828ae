import type { Microseconds } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { Changer } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import { type Channel, readChannel } from '../../io/channel.ts';
import type { Door } from '../../io/door.ts';
import { Outcome, Transaction } from '../../io/transaction.ts';
import { exceptionCode } from '../../protocols/modbus/index.ts';
import type { Witness } from '../../scenario/rig.ts';
import type { RackNode } from '../rack.ts';
import type { ChangeLog } from './change-log.ts';
import { digitalRefusal, type Point } from './point.ts';
import type { Scaling } from './scaling.ts';

/** Reads an output channel into its signal, and knows who changed it and whether the PLC is still there. */
export class OutputPoint implements Point, Witness {
  readonly witness = this;
  readonly fetched = false;
  readonly settling = false;
  readonly silenceMeans: string;
  changedBy: Changer | undefined = undefined;
  /** The device has cleared its outputs since the last sample. */
  clearedBy: Changer | undefined = undefined;
  private readonly door: Door;
  private readonly words: Uint16Array;
  private readonly word: number;
  private readonly mask: number;
  private bits = 0;

  constructor(
    readonly signal: Signal,
    readonly channel: Channel,
    readonly scaling: Scaling | undefined,
    node: RackNode,
    private readonly changes: ChangeLog,
  ) {
    this.door = node.door;
    this.words = node.door.device.image.outputs;
    this.word = channel.word;
    this.mask = channel.mask;
    this.silenceMeans = `no master has exchanged process data with ${node.name}`;
    this.take(this.words[this.word]! & this.mask);
  }

  get forced(): boolean {
    const { forces } = this.door;
    return forces.any && forces.covers(this.channel);
  }

  get silence(): Microseconds {
    return this.door.silenceOf(this.channel);
  }

  refusal(value: number): string | undefined {
    return this.scaling ? this.scaling.refusal(value) : digitalRefusal(value);
  }

  sample(): void {
    const bits = this.words[this.word]! & this.mask;
    if (bits !== this.bits) {
      this.take(bits);
      this.changedBy = this.forced ? 'force' : bits === 0 ? (this.clearedBy ?? 'PLC') : 'PLC';
      this.changes.record(this.changedBy);
    }
    this.clearedBy = undefined;
  }

  force(value: number): void {
    const { door, channel, scaling, words, word, mask } = this;
    const raw = scaling ? scaling.encode(scaling.counts(value)) : value;
    if (this.forced && readChannel(words, channel) === raw) return;
    const { unit, functionCode, address } = channel.wire;
    const request = new Transaction('bench', { unit, functionCode, writeAddress: address, writeCount: 1 });
    const bitOfWord = channel.type === 'ao' && !scaling;
    request.written[0] = bitOfWord ? (words[word]! & ~mask) | (raw ? mask : 0) : raw;
    door.forces.hold(channel, raw, () => {
      const outcome = door.serve(request);
      if (outcome === Outcome.Ok) return;
      throw new RunError(`the node refused to force "${this.signal.name}", with exception ${exceptionCode(outcome)}`);
    });
    this.sample();
  }

  release(): void {
    this.door.forces.release(this.channel);
    this.sample();
  }

  private take(bits: number): void {
    this.bits = bits;
    this.signal.value = this.scaling ? this.scaling.decode(bits) : bits === 0 ? 0 : 1;
  }
}
