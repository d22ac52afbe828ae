import { parseValue } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { type Channel, isDigital, isInput, wordsOf, writeChannel } from '../../io/channel.ts';
import { numberFormatOf, swapsBytes, wordsOfNumber, writeBits64, writeText } from '../../io/encoding.ts';
import { plainFormat } from '../../io/number-format.ts';
import { Scaling, spanning } from '../../io/scaling.ts';
import type { Point } from './points.ts';

/** A float has no natural ends for its bar. */
const FLOAT_BAR = { displayRange: [0, 100], unbounded: true } as const;

/** How a point's value lies in its registers. */
export function valueTraits({
  spec,
}: Point): Pick<Channel, 'format' | 'displayRange' | 'unbounded' | 'encoding' | 'scaling'> {
  const { type, format: name = 'int16', order = 'ABCD', length, scale, offset, range, raw_range } = spec;
  if (isDigital(type)) return { format: plainFormat(true), displayRange: [0, 1] };
  const words = length ?? wordsOfNumber(name);
  const isPlainWord = name !== 'string' && words === 1 && !swapsBytes(order);
  const isFloat = name.startsWith('float');
  const format = numberFormatOf(name, raw_range ?? (isFloat ? range : undefined));
  const [low, high] = format.span;
  const byFactor = (scale ?? offset) === undefined ? undefined : { scale: scale ?? 1, offset: offset ?? 0 };
  return {
    format,
    displayRange: [Math.min(low, high), Math.max(low, high)],
    ...(isFloat && !raw_range && !range && FLOAT_BAR),
    encoding: isPlainWord ? undefined : { format: name, order, words },
    scaling: range ? { ...spanning(format.span, range), byRange: true } : byFactor,
  };
}

export function checkRawRange({ spec, entry }: Point, { format }: Pick<Channel, 'format'>): void {
  if (!spec.raw_range?.some((end) => end < format.min || end > format.max)) return;
  const holds = `${spec.format ?? 'int16'} holds ${format.min} to ${format.max}`;
  throw entry.get('raw_range').error(`the raw_range of "${spec.name}" does not fit its format: ${holds}`);
}

/** The raw value for what a user wrote. */
export function rawValueOf(channel: Channel, written: Entry, content: unknown = written.content): number {
  const value = parseValue(content);
  const refuse = (because: string) => written.error(`"${channel.name}" cannot be ${content}: ${because}`);
  if (isDigital(channel.type)) {
    if (value === 0 || value === 1) return value;
    throw refuse('it is digital, and takes ON or OFF');
  }
  if (value === undefined) throw refuse('it takes a number');
  const scaling = new Scaling(channel.format, channel.scaling);
  const refusal = scaling.refusal(value);
  if (refusal) throw refuse(refusal);
  return scaling.encode(scaling.counts(value));
}

/** The words that a point starts with. An input that names no value starts at an engineering 0, if it can show that. */
export function initialWords({ spec, entry }: Point, channel: Channel): Uint16Array {
  const { initial } = spec;
  const { encoding, format, scaling } = channel;
  const words = new Uint16Array(wordsOf(channel));
  const first = { ...channel, word: 0 };
  const given = entry.get('initial');
  if (initial === undefined) {
    if (isInput(spec.type) && scaling && !new Scaling(format, scaling).refusal(0))
      writeChannel(words, first, rawValueOf(channel, given, 0));
  } else if (typeof initial !== 'string') writeChannel(words, first, rawValueOf(channel, given, initial));
  else if (encoding!.format === 'string') {
    const bytes = Buffer.byteLength(initial);
    if (bytes > 2 * words.length)
      throw given.error(`"${spec.name}" holds ${2 * words.length} bytes, and "${initial}" has ${bytes}`);
    writeText(words, 0, encoding!, initial);
  } else {
    // Digits, of a 64-bit integer that no double holds exactly.
    const bits = BigInt(initial);
    if (scaling || (format.signed ? BigInt.asIntN(64, bits) : BigInt.asUintN(64, bits)) !== bits) {
      throw given.error(
        `"${spec.name}" cannot be ${initial}: ${scaling ? 'it is too long to scale' : 'it does not fit 64 bits'}`,
      );
    }
    writeBits64(words, 0, encoding!, bits);
  }
  return words;
}
