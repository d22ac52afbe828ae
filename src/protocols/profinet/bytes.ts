/** Bytes from the network that are not what they claim to be. */
export class Malformed extends Error {
  override readonly name = 'Malformed';
}

/** Reads fields in order, and throws `Malformed` past the end. */
export class Reader {
  private at = 0;

  constructor(
    private readonly data: Buffer,
    private readonly littleEndian = false,
  ) {}

  get left(): number {
    return this.data.length - this.at;
  }

  bytes(count: number): Buffer {
    if (count < 0 || count > this.left) throw new Malformed(`a field of ${count} bytes where ${this.left} are left`);
    this.at += count;
    return this.data.subarray(this.at - count, this.at);
  }

  rest(): Buffer {
    return this.bytes(this.left);
  }

  skip(count: number): this {
    this.bytes(count);
    return this;
  }

  /** Padding may be left out after the last item. */
  align(size: number): void {
    this.skip(Math.min(this.left, paddingAfter(this.at, size)));
  }

  u8(): number {
    return this.bytes(1)[0]!;
  }

  u16(): number {
    return this.littleEndian ? this.bytes(2).readUInt16LE() : this.bytes(2).readUInt16BE();
  }

  u32(): number {
    return this.littleEndian ? this.bytes(4).readUInt32LE() : this.bytes(4).readUInt32BE();
  }

  /** As 32 hexadecimal digits. */
  uuid(): string {
    return inByteOrder(Buffer.from(this.bytes(16)), this.littleEndian).toString('hex');
  }

  /** As 12 hexadecimal digits. */
  mac(): string {
    return this.bytes(6).toString('hex');
  }

  /** A 16-bit count, and that many items. */
  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.u16() }, read);
  }
}

/** The first three fields of a UUID are integers. */
function inByteOrder(id: Buffer, littleEndian: boolean): Buffer {
  if (littleEndian) {
    id.subarray(0, 4).swap32();
    id.subarray(4, 8).swap16();
  }
  return id;
}

const paddingAfter = (length: number, size: number): number => (size - (length % size)) % size;

export const join = (...parts: readonly Uint8Array[]): Buffer => Buffer.concat(parts);
export const zeros = (count: number): Buffer => Buffer.alloc(count);
export const u8 = (...values: number[]): Buffer => Buffer.from(values);
export const u16 = (...values: number[]): Buffer => Buffer.from(values.flatMap((value) => [value >> 8, value]));
export const u32 = (...values: number[]): Buffer => u16(...values.flatMap((value) => [value >>> 16, value & 0xffff]));
export const fromHex = (digits: string): Buffer => Buffer.from(digits, 'hex');
export const uuid = (digits: string, littleEndian = false): Buffer => inByteOrder(fromHex(digits), littleEndian);
export const ascii = (text: string): Buffer => Buffer.from(text, 'latin1');
export const ipv4 = (address: string): Buffer => u8(...address.split('.').map(Number));
export const counted = (items: readonly Buffer[]): Buffer => join(u16(items.length), ...items);
export const formatMac = (mac: string): string => mac.replace(/..(?=.)/g, '$&:');

/** Pads to a multiple of `size`, counting `before` bytes that come ahead of these. */
export const padded = (bytes: Buffer, size: number, before = 0): Buffer =>
  join(bytes, zeros(paddingAfter(before + bytes.length, size)));

/** A peer's text, made fit for a terminal and a log. */
export const quoted = (text: Buffer): string => `"${text.toString('latin1', 0, 240).replace(/[^ -~]/g, '?')}"`;
