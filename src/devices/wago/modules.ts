import { suggest } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import type { NumberFormat } from '../../io/number-format.ts';
import type { CatalogueListing } from '../profile.ts';
import {
  allArticles,
  type CatalogueRow,
  type DataLayout,
  findRow,
  type ModuleData,
  type ModuleKind,
  normaliseArticle,
  numberFormat,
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
  readonly description: string;
  readonly item: number;
  readonly kind: ModuleKind;
  /** Whether its data are bits, as against words. */
  readonly bits: boolean;
  readonly inputs: readonly Datum[];
  readonly outputs: readonly Datum[];
  readonly format: NumberFormat;
  readonly entry: Entry;
}

/** Reads one item of `modules:`, whose shape the schema has already checked. */
export function readModule(entry: Entry): RailModule {
  const written = entry.isMap ? entry.get('article') : entry;
  const article = normaliseArticle(String(written.content));
  const row = findRow(article);
  if (!row) throw written.error(`unknown article "${written.content}"; ${adviceOn(article)}`);

  const { kind } = row;
  const { inputs, outputs, format, reversed } = applyOptions(row, article, entry);
  const hasChannels = kind === 'digital' || kind === 'analog';
  return {
    article,
    description: row.description,
    item: row.item ?? Number.parseInt(article.slice('750-'.length), 10),
    kind,
    bits: kind !== 'analog' && kind !== 'special',
    inputs: expand(reversed ? outputs : inputs, 'in', hasChannels),
    outputs: expand(reversed ? inputs : outputs, 'out', hasChannels),
    format: numberFormat(format),
    entry,
  };
}

function adviceOn(article: string): string {
  const base = article.split('/')[0]!;
  if (findRow(base)) return `a variant may differ in its process data, so write ${base} only if this one does not`;
  return suggest(article, allArticles());
}

const simplify = (value: string): string =>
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

function expand(layout: DataLayout | undefined, image: 'in' | 'out', hasChannels: boolean): Datum[] {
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

export function listingOf({ article, description, bits, inputs, outputs }: RailModule): CatalogueListing {
  const [ins, outs] = [inputs, outputs].map((data) => data.filter(({ role }) => role === undefined).length) as [
    number,
    number,
  ];
  const direction = ins > 0 && outs > 0 ? 'io' : ins > 0 ? 'i' : 'o';
  const other = inputs.length + outputs.length > 0 ? 'special' : 'passive';
  return {
    article,
    description,
    type: ins + outs > 0 ? `${bits ? 'd' : 'a'}${direction}` : other,
    channels: ins + outs,
  };
}
