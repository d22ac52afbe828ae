import { type Encoding, readEncoded, writeEncoded } from './encoding.ts';
import type { NumberFormat } from './number-format.ts';

export const CHANNEL_TYPES = ['di', 'do', 'ai', 'ao'] as const;
export type ChannelType = (typeof CHANNEL_TYPES)[number];

export const isInput = (type: ChannelType): boolean => type === 'di' || type === 'ai';
export const isDigital = (type: ChannelType): boolean => type === 'di' || type === 'do';

/** One bit, word or longer value of process data. A device lists every one that it has, in rail order. */
export interface Channel {
  readonly type: ChannelType;
  /** `DI0.1`; for an auxiliary channel, its owner's code and its role, such as `DO1.0.fault` or `SM0.in2`. */
  readonly code: string;
  /** The name that the node file gives it. */
  readonly name: string | undefined;
  readonly article: string;
  /** The module's place on the rail, from 0. Behind a gateway and in a register map, each unit is a module. */
  readonly slot: number;
  /** The module's number among those of this type, and the channel's number on it, both from 0. */
  readonly module: number;
  readonly index: number;
  /** Diagnostic, control and spare data: it takes room in the image, but no module or channel number. */
  readonly auxiliary: boolean;
  /** Its place among the node's bits or value words of this direction: n of `%IWn`, or 8a+b of `%IXa.b`. */
  readonly position: number;
  /** Where it lives in the process image: the first word, and which of its bits (0xFFFF for whole words). */
  readonly word: number;
  readonly mask: number;
  /** Plain signed words for a digital channel. */
  readonly format: NumberFormat;
  /** The counts at the ends of a bar that shows it. */
  readonly displayRange: readonly [number, number];
  /** Nobody has given it a range, so a value outside `displayRange` is nothing unusual. */
  readonly unbounded?: true;
  /** How a master polls it: a read function for an input, a multiple-write function for an output. */
  readonly wire: {
    readonly unit: number;
    readonly functionCode: number;
    readonly address: number;
    /** For a digital channel that is one bit of a register. */
    readonly bit?: number;
  };
  /** Where a master reads an output back. */
  readonly readBackAddress: number | undefined;

  /** Left out for a bit, and for a word with its high byte first. */
  readonly encoding?: Encoding | undefined;
  /** engineering = counts x scale + offset, where the node file says so. */
  readonly scaling?: { readonly scale: number; readonly offset: number; readonly byRange?: boolean } | undefined;
  /** The engineering unit. */
  readonly unit?: string | undefined;
  readonly description?: string | undefined;
  /** An input that starts at what the image shows, and not at 0. */
  readonly preset?: boolean;
  /** The raw value that the device gives it when the master falls silent. */
  readonly onTimeout?: number | undefined;
  /** A command that counts even if it is over before the next tick. */
  readonly momentary?: boolean;
  /** An input that the module works out itself, such as a counter's status: it can be read, but not set. */
  readonly computed?: boolean;
  /** Where an analog input flags a signal that is out of range or on a broken wire, and the bits for each. */
  readonly flags?: { readonly word: number; readonly under: number; readonly over: number; readonly open: number };
}

/** The field side of a device. The arrays stay the same for the device's life. */
export interface ProcessImage {
  readonly inputs: Uint16Array;
  readonly outputs: Uint16Array;
  /** What the inputs start at, unless that is 0. */
  readonly initialInputs?: Uint16Array;
}

export function resetInputs({ inputs, initialInputs }: ProcessImage): void {
  if (initialInputs) inputs.set(initialInputs);
  else inputs.fill(0);
}

/** How many words of the image a channel lies in. */
export const wordsOf = ({ encoding }: Pick<Channel, 'encoding'>): number => encoding?.words ?? 1;

/** A channel's raw value: 0 or 1, a word without a sign, or the number that several words hold. */
export function readChannel(words: Uint16Array, { word, mask, encoding }: Channel): number {
  if (encoding) return readEncoded(words, word, encoding);
  const bits = words[word]! & mask;
  return mask === 0xffff ? bits : Number(bits !== 0);
}

export function writeChannel(words: Uint16Array, { word, mask, encoding }: Channel, raw: number): void {
  if (encoding) writeEncoded(words, word, encoding, raw);
  else words[word] = mask === 0xffff ? raw : raw ? words[word]! | mask : words[word]! & ~mask;
}
