import { type Channel, isDigital, wordsOf } from '../io/channel.ts';
import { readBits32, readBits64, writeBits32, writeBits64 } from '../io/encoding.ts';
import type { Address, PlcMemory } from '../st/index.ts';
import { Poll, type PollTerms } from './poll.ts';

/** A channel of a poll, and the place in PLC memory that it is copied to or from. */
export interface PolledPoint {
  readonly channel: Channel;
  readonly address: Address;
}

type Copy = (words: Uint16Array) => void;

function copierOf({ channel, address: { area, size, index } }: PolledPoint, at: number, memory: PlcMemory): Copy {
  const { encoding, mask } = channel;
  const [bits, doubles, longs] = [memory[`${area}X`], memory[`${area}D`], memory[`${area}L`]];
  const plain = memory[`${area}W`];
  const count = wordsOf(channel);
  if (area === 'Q') {
    if (size === 'D') return (words) => writeBits32(words, at, encoding!, doubles[index]!);
    if (size === 'L') return (words) => writeBits64(words, at, encoding!, longs[index]!);
    return (words) => {
      if (isDigital(channel.type)) words[at] = bits[index] ? words[at]! | mask : words[at]! & ~mask;
      else for (let offset = 0; offset < count; offset++) words[at + offset] = plain[index + offset]!;
    };
  }
  return (words) => {
    if (size === 'X') bits[index] = words[at]! & mask ? 1 : 0;
    else if (size === 'D') doubles[index] = readBits32(words, at, encoding!);
    else if (size === 'L') longs[index] = readBits64(words, at, encoding!);
    else for (let offset = 0; offset < count; offset++) plain[index + offset] = words[at + offset]!;
  };
}

/** A poll of registers that hold more than plain words: bits of a word, or values that the program takes whole. */
export class PointPoll extends Poll {
  private readonly copiers: readonly Copy[];

  constructor(terms: PollTerms, points: readonly PolledPoint[], memory: PlcMemory) {
    super(terms);
    this.copiers = points.map((point) => copierOf(point, point.channel.wire.address - terms.address, memory));
  }

  override takeOutputs(): void {
    this.copy(this.transaction.written);
  }

  override storeInputs(): void {
    this.copy(this.transaction.read);
  }

  private copy(words: Uint16Array): void {
    const { copiers } = this;
    for (let index = 0; index < copiers.length; index++) copiers[index]!(words);
  }
}
