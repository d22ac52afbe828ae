import { MILLISECOND, SECOND } from '../core/clock.ts';

export type DialectName = 'standard' | 'openplc' | 'codesys';

/** Where controllers give the same text different meanings. Every form is accepted in every dialect. */
export interface Dialect {
  name: DialectName;
  /** What 1 stands for when a TIME or a time of day is converted to or from a number, in microseconds. */
  timeUnit: number;
  stringLength: number;
  /** OpenPLC compiles to C, where a literal such as 0.1 or 3000000000 makes the arithmetic around it 64 bits wide. */
  wideLiterals: boolean;
  /** Whether AND and OR skip their right side when the left decides. */
  shortCircuit: boolean;
  countersStopAtPreset: boolean;
  /** Whether to get wrong what OpenPLC v3 gets wrong. */
  defects: boolean;
}

/** Where the standard leaves a choice, this makes OpenPLC's. */
const STANDARD: Dialect = {
  name: 'standard',
  timeUnit: SECOND,
  stringLength: 126,
  wideLiterals: true,
  shortCircuit: true,
  countersStopAtPreset: true,
  defects: false,
};

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  standard: STANDARD,
  openplc: { ...STANDARD, name: 'openplc', defects: true },
  codesys: {
    name: 'codesys',
    timeUnit: MILLISECOND,
    stringLength: 80,
    wideLiterals: false,
    shortCircuit: false,
    countersStopAtPreset: false,
    defects: false,
  },
};

const DEFECTS = {
  FIND: 'often gives a position where there is no match',
  REPLACE: 'inserts no more characters than it removes',
  stringComparison: 'stops at the end of the shorter string',
  narrowNot: 'compares the result of NOT with 32 bits inverted',
  unsignedLength: 'takes the length as unsigned, so the difference is never negative',
  timeProduct: 'overflows once the fraction of a second times the factor passes 2.147 s',
};

/** Code that may run otherwise than its author expects. */
export type Caution = keyof typeof DEFECTS | 'timeUnit';

/** What to say of such code, if anything. `chosen` is the dialect that the user or the kind of file gave. */
export function warningAbout(caution: Caution, chosen: DialectName | undefined): string | undefined {
  if (caution === 'timeUnit') {
    if (chosen) return undefined;
    return 'counts in seconds, as on OpenPLC; put {dialect codesys} in one file if your PLC counts in milliseconds';
  }
  if (chosen === 'openplc') return `runs as on OpenPLC v3, which ${DEFECTS[caution]}`;
  if (chosen) return undefined;
  return `follows the standard here, but OpenPLC v3 ${DEFECTS[caution]}; "dialect: openplc" runs it that way`;
}
