/** What one image holds: the words of word modules, and after them the digital bits, without gaps. */
export interface ImageSize {
  readonly words: number;
  readonly bits: number;
}

export const wordsIn = ({ words, bits }: ImageSize): number => words + Math.ceil(bits / 16);

/** The inputs or the outputs. Past the last module, reads give 0 and writes have no effect. */
export class Image {
  /** The words that modules occupy. */
  readonly words: Uint16Array;
  /** The same words, followed by zeros for every other legal address, so that a read needs no bounds. */
  private readonly store: Uint16Array;
  private readonly wholeWords: number;
  private readonly bitCount: number;
  private readonly firstBitWord: number;
  /** The bits that modules occupy in the word after the whole ones. */
  private readonly partWordMask: number;

  /** `room` is the most that the coupler can address. */
  constructor(size: ImageSize, room: ImageSize) {
    // A run of bits is read and written through the word after its last one.
    this.store = new Uint16Array(wordsIn(room) + 1);
    this.wholeWords = size.words + (size.bits >> 4);
    this.bitCount = size.bits;
    this.firstBitWord = size.words;
    this.partWordMask = (1 << (size.bits & 15)) - 1;
    this.words = this.store.subarray(0, wordsIn(size));
  }

  word(index: number): number {
    return this.store[index]!;
  }

  writeWord(index: number, word: number): void {
    if (index < this.wholeWords) this.store[index] = word;
    else if (index === this.wholeWords) this.store[index] = word & this.partWordMask;
  }

  readWords(index: number, count: number, into: Uint16Array): void {
    const { store } = this;
    for (let offset = 0; offset < count; offset++) into[offset] = store[index + offset]!;
  }

  writeWords(index: number, count: number, from: Uint16Array): void {
    for (let offset = 0; offset < count; offset++) this.writeWord(index + offset, from[offset]!);
  }

  readBits(index: number, count: number, into: Uint16Array): void {
    if (count <= 16) into[0] = this.bitsAt(index, count);
    else this.readManyBits(index, count, into);
  }

  writeBits(index: number, count: number, from: Uint16Array): void {
    if (count <= 16 && index + count <= this.bitCount) this.setBitsAt(index, count, from[0]!);
    else this.writeManyBits(index, Math.min(count, this.bitCount - index), from);
  }

  private readManyBits(index: number, count: number, into: Uint16Array): void {
    for (let done = 0; done < count; done += 16)
      into[done >> 4] = this.bitsAt(index + done, Math.min(count - done, 16));
  }

  private writeManyBits(index: number, count: number, from: Uint16Array): void {
    for (let done = 0; done < count; done += 16) {
      this.setBitsAt(index + done, Math.min(count - done, 16), from[done >> 4]!);
    }
  }

  /** Up to 16 bits, which may lie across two words. */
  private bitsAt(index: number, count: number): number {
    const { store } = this;
    const at = this.firstBitWord + (index >> 4);
    return ((store[at]! | (store[at + 1]! << 16)) >> (index & 15)) & ((1 << count) - 1);
  }

  private setBitsAt(index: number, count: number, value: number): void {
    const { store } = this;
    const at = this.firstBitWord + (index >> 4);
    const mask = ((1 << count) - 1) << (index & 15);
    const bits = (value << (index & 15)) & mask;
    store[at] = (store[at]! & ~mask) | bits;
    if (mask > 0xffff) store[at + 1] = (store[at + 1]! & ~(mask >> 16)) | (bits >> 16);
  }
}
