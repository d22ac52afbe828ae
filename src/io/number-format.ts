/** How an analog module puts a value into a word. All figures are counts, except the raw words named as such. */
export interface NumberFormat {
  readonly signed: boolean;
  /** The least and greatest value that the module reports or accepts. */
  readonly min: number;
  readonly max: number;
  /** The ends of the nominal signal range: what `range:` on an alias spans, and the default display range. */
  readonly span: readonly [number, number];
  /** A power of two. The bits below it are status in an input and ignored in an output. */
  readonly step: number;
  /** The converter drops what lies between two steps, where most take the nearer one. */
  readonly truncates: boolean;
  /** The raw words for a signal below range, above range, and on a broken wire. */
  readonly underrangeWord: number;
  readonly overrangeWord: number;
  readonly openWireWord: number;
  /** For a number of several words, whose raw value is its counts. */
  readonly wide?: 'integer' | 'float';
}

/** A word with no converter behind it. */
export function plainFormat(signed: boolean, span?: readonly [number, number]): NumberFormat {
  const [min, max] = signed ? [-0x8000, 0x7fff] : [0, 0xffff];
  return {
    signed,
    min,
    max,
    span: span ?? [min, max],
    step: 1,
    truncates: false,
    underrangeWord: min & 0xffff,
    overrangeWord: max,
    openWireWord: 0,
  };
}

/** The raw word that an input module shows for a whole number of counts. */
export function encodeWord(format: NumberFormat, counts: number): number {
  if (counts < format.min) return format.underrangeWord;
  if (counts > format.max) return format.overrangeWord;
  const rounding = format.truncates ? 0 : format.step >> 1;
  return (counts + rounding) & -format.step & 0xffff;
}

/** The counts that an output module makes of a raw word. */
export function decodeWord(format: NumberFormat, word: number): number {
  const counts = (format.signed ? (word << 16) >> 16 : word) & -format.step;
  return Math.max(format.min, Math.min(counts, format.max));
}

/** The raw value for some counts, saturated. */
export const encodeCounts = (format: NumberFormat, counts: number): number =>
  format.wide ? Math.max(format.min, Math.min(counts, format.max)) : encodeWord(format, counts);
