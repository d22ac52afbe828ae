import { type Channel, wordsOf, writeChannel } from './channel.ts';

interface Force {
  readonly raw: number;
  /** The words that the master last wrote. They come back on release, even if it writes only on a change. */
  readonly commanded: Uint16Array;
}

const overlap = (one: Channel, other: Channel): boolean => one.word === other.word && (one.mask & other.mask) !== 0;

/** Outputs held at a value, whatever a master writes. */
export class ForcedOutputs {
  any = false;
  private readonly forces = new Map<Channel, Force>();
  private lifted = false;

  constructor(private readonly outputs: Uint16Array) {}

  /** `write` puts the value into the image by the device's own rules, and throws if the device refuses it. */
  hold(channel: Channel, raw: number, write: () => void): void {
    const { word } = channel;
    const commanded = this.forces.get(channel)?.commanded ?? this.outputs.slice(word, word + wordsOf(channel));
    write();
    this.forces.set(channel, { raw, commanded });
    this.any = true;
    writeChannel(this.outputs, channel, raw);
  }

  /** Whether any bit of a channel is forced, under this name or another. */
  covers(channel: Channel): boolean {
    for (const forced of this.forces.keys()) if (overlap(forced, channel)) return true;
    return false;
  }

  releaseAll(): void {
    for (const channel of this.forces.keys()) this.release(channel);
  }

  release(channel: Channel): void {
    const force = this.forces.get(channel);
    if (force) this.uncover(channel, force);
    this.forces.delete(channel);
    this.any = this.forces.size > 0;
  }

  /** Uncovers what the master commanded, for the length of one write. */
  lift(): void {
    this.lifted = true;
    for (const [channel, force] of this.forces) this.uncover(channel, force);
  }

  lay(): void {
    this.lifted = false;
    for (const [channel, force] of this.forces) this.cover(channel, force);
  }

  /** The device has set its own outputs, or `only` these. */
  outputsCleared(only?: readonly Channel[]): void {
    if (this.lifted) return;
    for (const [channel, force] of this.forces) {
      if (!only || only.some((cleared) => overlap(cleared, channel))) this.cover(channel, force);
    }
  }

  private cover(channel: Channel, { raw, commanded }: Force): void {
    for (let index = 0; index < commanded.length; index++) commanded[index] = this.outputs[channel.word + index]!;
    writeChannel(this.outputs, channel, raw);
  }

  private uncover({ word, mask }: Channel, { commanded }: Force): void {
    const { outputs } = this;
    for (let index = 0; index < commanded.length; index++) {
      outputs[word + index] = (outputs[word + index]! & ~mask) | (commanded[index]! & mask);
    }
  }
}
