import type { Channel } from './channel.ts';

/** Counts the rising edges of one output bit. */
export class EdgeCounter {
  rises = 0;
  level: boolean;

  constructor(
    private readonly outputs: Uint16Array,
    readonly word: number,
    readonly mask: number,
  ) {
    this.level = (outputs[word]! & mask) !== 0;
  }

  look(): void {
    const level = (this.outputs[this.word]! & this.mask) !== 0;
    if (level && !this.level) this.rises++;
    this.level = level;
  }
}

/** Watches momentary outputs after every write, so that a pulse counts even if it is over before the next tick. */
export class Pulses {
  any = false;
  private readonly counters: EdgeCounter[] = [];

  constructor(private readonly outputs: Uint16Array) {}

  watch({ word, mask }: Channel): EdgeCounter {
    const known = this.counters.find((counter) => counter.word === word && counter.mask === mask);
    if (known) return known;
    const counter = new EdgeCounter(this.outputs, word, mask);
    this.counters.push(counter);
    this.any = true;
    return counter;
  }

  look(): void {
    const { counters } = this;
    for (let index = 0; index < counters.length; index++) counters[index]!.look();
  }
}
