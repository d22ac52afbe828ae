import { type Channel, isDigital, isInput, type ProcessImage, readChannel, writeChannel } from './channel.ts';
import { readText, writeText } from './encoding.ts';
import { encodeCounts } from './number-format.ts';

const sideOf = (image: ProcessImage, { type }: Channel): Uint16Array => (isInput(type) ? image.inputs : image.outputs);

/** What the wire shows of any channel: 0 or 1, counts with their sign, or text. */
export function readValue(image: ProcessImage, channel: Channel): number | string {
  const { encoding, format } = channel;
  const words = sideOf(image, channel);
  if (encoding?.format === 'string') return readText(words, channel.word, encoding);
  const raw = readChannel(words, channel);
  return format.signed && !format.wide ? (raw << 16) >> 16 : raw;
}

/** Counts are rounded and saturated as the module would, and text is cut to fit. */
export function writeValue(image: ProcessImage, channel: Channel, value: number | string): void {
  const { encoding, format } = channel;
  const words = sideOf(image, channel);
  const counts = Number(value);
  if (encoding?.format === 'string') writeText(words, channel.word, encoding, String(value));
  else if (isDigital(channel.type)) writeChannel(words, channel, counts === 0 ? 0 : 1);
  else writeChannel(words, channel, encodeCounts(format, format.wide === 'float' ? counts : Math.round(counts)));
}
