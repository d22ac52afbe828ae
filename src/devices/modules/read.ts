import { Entry } from '../../files/entry.ts';
import type { NumberFormat } from '../../io/number-format.ts';
import { unknownArticle } from '../brands.ts';
import type { CatalogueListing } from '../profile.ts';
import {
  articlesOf,
  type Catalogue,
  type CatalogueRow,
  type DataLayout,
  formatOf,
  type ModuleData,
  type ModuleKind,
} from './catalogue.ts';
import { MODULE_OPTIONS } from './schema.ts';

/** One bit or word of a module. It is a channel proper if it has no role. */
export interface Datum {
  readonly channel: number | undefined;
  readonly role: string | undefined;
}

/** A module on the rail, with its options applied. */
export interface RailModule {
  readonly article: string;
  readonly row: CatalogueRow;
  readonly kind: ModuleKind;
  /** Whether its data are bits, as against words. */
  readonly bits: boolean;
  readonly inputs: readonly Datum[];
  readonly outputs: readonly Datum[];
  readonly format: NumberFormat;
  readonly entry: Entry;
}

/** Reads one item of `modules:`, whose shape the schema has already checked. */
export function readModule(entry: Entry, catalogue: Catalogue): RailModule {
  const written = entry.isMap ? entry.get('article') : entry;
  const article = catalogue.normalise(String(written.content));
  const row = catalogue.find(article);
  if (!row) throw unknownArticle(written, catalogue);

  const { kind } = row;
  const { inputs, outputs, format, reversed } = applyOptions(row, article, entry);
  const hasChannels = kind === 'digital' || kind === 'analog';
  return {
    article,
    row,
    kind,
    bits: kind !== 'analog' && kind !== 'special',
    inputs: expand(reversed ? outputs : inputs, 'in', hasChannels),
    outputs: expand(reversed ? inputs : outputs, 'out', hasChannels),
    format: formatOf(catalogue.formats[format ?? '']),
    entry,
  };
}

/** So that `± 10 V` is `+-10V`. */
export const simplify = (value: string): string =>
  value
    .toLowerCase()
    .replaceAll(' ', '')
    .replace(/±|\+\/-/, '+-');

function applyOptions(row: CatalogueRow, article: string, entry: Entry): ModuleData {
  const data: ModuleData = { ...row };
  for (const option of MODULE_OPTIONS) {
    const given = entry.get(option);
    const choices = row.options?.[option];
    if (!choices) {
      if (given.exists) throw given.error(`${article} (${row.description}) has no "${option}" to set`);
      continue;
    }
    const values = Object.keys(choices.values);
    const wanted = String(given.content ?? choices.default);
    const chosen = values.find((value) => simplify(value) === simplify(wanted));
    if (!chosen) throw given.error(`${option} of ${article} must be one of ${values.join(', ')}, not "${wanted}"`);
    Object.assign(data, choices.values[chosen]);
  }
  return data;
}

export function expand(layout: DataLayout | undefined, image: 'in' | 'out', hasChannels: boolean): Datum[] {
  const tokens =
    typeof layout === 'object'
      ? layout
      : Array.from({ length: layout ?? 0 }, (_, index) => (hasChannels ? String(index) : '-'));
  return tokens.map((token, index) => {
    if (token === '-') return { channel: undefined, role: `${image}${index}` };
    const [, channel, role] = /^(\d+)?\.?(.+)?$/.exec(token)!;
    return { channel: channel === undefined ? undefined : Number(channel), role };
  });
}

export function listingOf({ article, row, bits, inputs, outputs }: RailModule): CatalogueListing {
  const count = (data: readonly Datum[]) => data.filter(({ role }) => role === undefined).length;
  const channels = count(inputs) + count(outputs);
  const direction = count(outputs) === 0 ? 'i' : count(inputs) === 0 ? 'o' : 'io';
  const other = inputs.length + outputs.length > 0 ? 'special' : 'passive';
  const type = channels > 0 ? (`${bits ? 'd' : 'a'}${direction}` as const) : other;
  return { article, description: row.description, type, channels };
}

export const listCatalogue = (catalogue: Catalogue): CatalogueListing[] =>
  articlesOf(catalogue).map((article) => listingOf(readModule(Entry.of(article, { file: '' }), catalogue)));
