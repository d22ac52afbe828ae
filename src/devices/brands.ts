import { suggest, type UserError } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import { ADAM_CATALOGUE } from './adam/catalogue.ts';
import { TERMINALS } from './beckhoff/catalogue.ts';
import { articlesOf } from './modules/catalogue.ts';
import { CATALOGUE } from './wago/catalogue.ts';

interface Articles {
  readonly modules: readonly { readonly articles: readonly string[] }[];
  normalise(written: string): string;
  find(article: string): unknown;
}

const BRANDS: readonly { brand: string; device: string; catalogue: Articles }[] = [
  { brand: 'WAGO', device: 'wago-750-362', catalogue: CATALOGUE },
  { brand: 'Beckhoff', device: 'beckhoff-bk9000', catalogue: TERMINALS },
  { brand: 'Advantech', device: 'adam-4000', catalogue: ADAM_CATALOGUE },
];

/** Why a catalogue does not have an article: another maker's, a variant, or a slip of the pen. */
export function unknownArticle(written: Entry, own: Articles): UserError {
  const text = String(written.content);
  const other = BRANDS.find(({ catalogue }) => catalogue.find(catalogue.normalise(text)));
  if (other) {
    const { brand } = BRANDS.find(({ catalogue }) => catalogue === own)!;
    const remedy = `a node cannot mix brands, so put it in one with "device: ${other.device}"`;
    return written.error(`${text} is a module from ${other.brand}, not from ${brand}; ${remedy}`);
  }
  const article = own.normalise(text);
  const base = article.split('/')[0]!;
  const advice = own.find(base)
    ? `a variant may differ in its process data, so write ${base} only if this one does not`
    : suggest(article, articlesOf(own));
  return written.error(`unknown article "${text}"; ${advice}`);
}
