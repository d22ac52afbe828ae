import { type Catalogue, type CatalogueRow, genericArticle } from '../modules/catalogue.ts';
import { CATALOGUE as WAGO } from '../wago/catalogue.ts';
import data from './catalogue.json' with { type: 'json' };

const own = data as unknown as Pick<Catalogue, 'formats' | 'modules'>;
const generics = WAGO.modules.filter(({ articles }) => genericArticle(articles[0]!));

/** Each analog channel takes two words in both images: its status or control byte, then its value or nothing. */
function withStatusWords(row: CatalogueRow): CatalogueRow {
  if (row.kind !== 'analog') return row;
  const channels = Array.from({ length: Number(row.inputs ?? row.outputs) }, (_, index) => index);
  const side = (role: string, hasValues: boolean) =>
    channels.flatMap((index) => [
      `${index}.${role}`,
      hasValues ? String(index) : `${index}.${role === 'status' ? 'unused_in' : 'unused_out'}`,
    ]);
  return { ...row, inputs: side('status', 'inputs' in row), outputs: side('control', 'outputs' in row) };
}

const modules = [...own.modules, ...generics].map(withStatusWords);

export const TERMINALS: Catalogue = {
  formats: { ...own.formats, generic: WAGO.formats.generic! },
  modules,
  // A KS terminal is the KL of the same number with pluggable wiring.
  normalise: (written) =>
    genericArticle(written) ?? written.replace(/^\s*(?:Beckhoff\s*)?K[LS][\s_-]*(\d{4})\s*$/i, 'KL$1'),
  find: (article) => modules.find(({ articles }) => articles.includes(article)),
};
