import type { Mark } from '../modules/catalogue.ts';
import data from './catalogue.json' with { type: 'json' };

export interface AdamRow {
  readonly articles: readonly string[];
  readonly description: string;
  readonly di?: number;
  readonly do?: number;
  readonly ai?: number;
  readonly ao?: number;
  /** The raw value at the top of an analog channel's range. The bottom is 0. */
  readonly greatest?: number;
  readonly typeCodes?: Readonly<Record<string, string>>;
  readonly defaultRange?: string;
  /** Whether registers 300 and 302 show its digital inputs and outputs as words. */
  readonly bitWords?: boolean;
  readonly overcurrentFlags?: number;
  /** Registers 210 and 211, and 212 and 213. */
  readonly name: readonly string[];
  readonly version?: readonly string[];
  /** For the addresses of its channels. */
  readonly mark: Mark;
}

const modules = data.modules as unknown as readonly AdamRow[];

export const ADAM_CATALOGUE = {
  modules,
  normalise: (written: string): string =>
    written.replace(/^\s*(?:Advantech\s*)?(?:ADAM)?[\s_-]*(4\d{3}\S*)\s*$/i, (_, item) => `ADAM-${item.toUpperCase()}`),
  find: (article: string): AdamRow | undefined => modules.find(({ articles }) => articles.includes(article)),
};
