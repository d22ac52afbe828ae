import { formatDuration, type Microseconds } from '../../core/clock.ts';
import { RunError } from '../../core/errors.ts';
import type { Changer } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import { type Channel, readChannel, wordsOf, writeChannel } from '../../io/channel.ts';
import type { Door } from '../../io/door.ts';
import type { Scaling } from '../../io/scaling.ts';
import { addressesBits, Outcome, Transaction } from '../../io/transaction.ts';
import { exceptionCode } from '../../protocols/modbus/index.ts';
import type { Witness } from '../../scenario/rig.ts';
import type { RackNode } from '../rack.ts';
import type { ChangeLog } from './change-log.ts';
import { digitalRefusal, type Point } from './point.ts';

export function whySilent({ name, door }: RackNode, limit: Microseconds): string {
  const { clock, lastExchange, lockedAt } = door;
  const time = formatDuration(limit);
  if (door.masterLost) return `the PLC is no longer in command of ${name}`;
  if (clock.now - lastExchange > limit) return `no master has exchanged process data with ${name} in the last ${time}`;
  if (clock.now - lockedAt > limit) return `the watchdog of ${name} has expired, and holds this output`;
  return `a wire fault has kept the PLC from this output for more than ${time}`;
}

/** Reads an output channel into its signal, and knows who changed it and whether the PLC is still there. */
export class OutputPoint implements Point, Witness {
  readonly witness = this;
  readonly fetched = false;
  changedBy: Changer | undefined = undefined;
  /** The device has cleared its outputs since the last sample. */
  clearedBy: Changer | undefined = undefined;
  protected readonly door: Door;
  protected readonly words: Uint16Array;
  private readonly word: number;
  private readonly mask: number;
  private raw = 0;

  constructor(
    readonly signal: Signal,
    readonly channel: Channel,
    readonly scaling: Scaling | undefined,
    readonly node: RackNode,
    private readonly changes: ChangeLog,
  ) {
    this.door = node.door;
    this.words = node.door.device.image.outputs;
    this.word = channel.word;
    this.mask = channel.mask;
    this.take(this.read());
  }

  get forced(): boolean {
    const { forces } = this.door;
    return forces.any && forces.covers(this.channel);
  }

  get silence(): Microseconds {
    return this.door.silenceOf(this.channel);
  }

  get settling(): boolean {
    return this.door.firstCycle.underWay;
  }

  whySilent(limit: Microseconds): string {
    return whySilent(this.node, limit);
  }

  refusal(value: number): string | undefined {
    return this.scaling ? this.scaling.refusal(value) : digitalRefusal(value);
  }

  sample(): void {
    this.show(this.read());
  }

  force(value: number): void {
    const { door, channel, scaling, words, word } = this;
    const raw = scaling ? scaling.encode(scaling.counts(value)) : value;
    if (this.forced && readChannel(words, channel) === raw) return;
    const { unit, functionCode, address } = channel.wire;
    const writeCount = wordsOf(channel);
    const request = new Transaction('bench', { unit, functionCode, writeAddress: address, writeCount });
    request.written[0] = addressesBits(functionCode) ? raw : words[word]!;
    if (!addressesBits(functionCode)) writeChannel(request.written, { ...channel, word: 0 }, raw);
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

  protected read(): number {
    return this.words[this.word]! & this.mask;
  }

  protected show(raw: number): void {
    if (raw !== this.raw) this.changed(raw);
    this.clearedBy = undefined;
  }

  private changed(raw: number): void {
    this.take(raw);
    const safe = this.channel.onTimeout ?? 0;
    const isSafe = raw === 0 || (this.scaling ? Math.fround(raw) === Math.fround(safe) : safe !== 0);
    this.changedBy = this.forced ? 'force' : isSafe ? (this.clearedBy ?? 'PLC') : 'PLC';
    this.changes.record(this.changedBy);
  }

  private take(raw: number): void {
    this.raw = raw;
    this.signal.value = this.scaling ? this.scaling.decode(raw) : raw === 0 ? 0 : 1;
  }
}
