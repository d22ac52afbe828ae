import type { NumberFormat } from '../../io/number-format.ts';
import { articlesOf, type Catalogue, type CatalogueRow, formatOf, genericArticle } from '../modules/catalogue.ts';
import analogInputs from './catalogue/analog-inputs.json' with { type: 'json' };
import analogOutputs from './catalogue/analog-outputs.json' with { type: 'json' };
import digital from './catalogue/digital.json' with { type: 'json' };
import formats from './catalogue/formats.json' with { type: 'json' };
import special from './catalogue/special.json' with { type: 'json' };

/** A test holds the data files to this shape, so that starting up need not. */
export const CATALOGUE = {
  formats,
  modules: [...digital, ...analogInputs, ...analogOutputs, ...special],
  normalise: normaliseArticle,
  find: findRow,
} as unknown as Catalogue;

export const numberFormat = (name: string | undefined): NumberFormat => formatOf(CATALOGUE.formats[name ?? '']);

export const allArticles = (): string[] => articlesOf(CATALOGUE);

/** `750-430`, `WAGO 750 430`, `0750-0430`, `750430` or `430`, each perhaps with a variant such as `/040-000`. */
const ARTICLE = /^(?:WAGO\s*)?(?:0?(75[03])[\s._–-]*)?0?(\d{3,4})(?:\s*\/\s*0?(\d{3})[\s–-]*0?(\d{3}))?$/;

export function normaliseArticle(written: string): string {
  const text = written.trim().toUpperCase();
  const [, series = '750', item, variant, subvariant] = ARTICLE.exec(text) ?? [];
  if (item === undefined) return genericArticle(written) ?? written;
  return `${series}-${item}${variant ? `/${variant}-${subvariant}` : ''}`;
}

/** The variants for wider temperatures and harsh surroundings. Others may well change the process data. */
const SAME_DATA_VARIANT = /\/0(25|40)-000$/;

/** The 753 series has pluggable wiring, and the process data of the 750 item with the same number. */
export function findRow(article: string): CatalogueRow | undefined {
  const base = article.replace(SAME_DATA_VARIANT, '');
  const fixedWiring = base.replace(/^753-/, '750-');
  return CATALOGUE.modules.find(({ articles }) => articles.includes(base) || articles.includes(fixedWiring));
}
