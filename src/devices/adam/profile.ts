import { z } from 'zod';
import type { Entry } from '../../files/entry.ts';
import { oneOrMore } from '../../files/schemas.ts';
import { unknownArticle } from '../brands.ts';
import { MappedDevice } from '../mapped/device.ts';
import { simplify } from '../modules/read.ts';
import { moduleKeys } from '../modules/schema.ts';
import { type CatalogueListing, type DeviceProfile, sharedNodeKeys } from '../profile.ts';
import { ADAM_CATALOGUE, type AdamRow } from './catalogue.ts';
import { type AdamModule, Coil, Holding, layOut } from './layout.ts';

const NAME = 'adam-4000';
const LAST_UNIT = 247;

const moduleSchema = z.strictObject({
  ...moduleKeys,
  unit_id: z.int().min(1).max(LAST_UNIT).optional().describe("The module's address; by default, the next free one"),
  range: oneOrMore(z.string())
    .optional()
    .describe('The signal range, such as 4-20mA: one for all channels, or one for each'),
});

const schema = z.strictObject({
  ...sharedNodeKeys,
  device: z.literal(NAME).describe('The kind of device'),
  modules: z
    .array(z.union([z.string(), z.int(), moduleSchema]))
    .min(1)
    .max(LAST_UNIT)
    .describe('The modules behind the gateway: each an article, or a map with an article'),
});

function typeCodesOf(article: string, row: AdamRow, range: Entry): number[] {
  const count = row.ai ?? row.ao ?? 0;
  if (range.exists && count === 0) throw range.error(`${article} (${row.description}) has no "range" to set`);
  if (range.items.length > count)
    throw range.error(`${article} has ${count} analog channels, not ${range.items.length}`);
  const known = Object.keys(row.typeCodes ?? {});
  return Array.from({ length: count }, (_, index) => {
    const given = range.isList ? range.get(index) : range;
    const wanted = String(given.content ?? row.defaultRange);
    const chosen = known.find((each) => simplify(each) === simplify(wanted));
    if (!chosen) throw given.error(`range of ${article} must be one of ${known.join(', ')}, not "${wanted}"`);
    return Number(row.typeCodes![chosen]);
  });
}

function readModules(entries: readonly Entry[]): AdamModule[] {
  const stated = new Set(entries.map((entry) => entry.get('unit_id').content));
  const owners = new Map<number, string>();
  return entries.map((entry) => {
    const written = entry.isMap ? entry.get('article') : entry;
    const article = ADAM_CATALOGUE.normalise(String(written.content));
    const row = ADAM_CATALOGUE.find(article);
    if (!row) throw unknownArticle(written, ADAM_CATALOGUE);
    let free = 1;
    while (stated.has(free) || owners.has(free)) free++;
    const unit = Number(entry.get('unit_id').content ?? free);
    const owner = owners.get(unit);
    if (owner) throw entry.get('unit_id').error(`unit ${unit} is given twice, to ${owner} and ${article}`);
    owners.set(unit, article);
    return { article, row, unit, typeCodes: typeCodesOf(article, row, entry.get('range')), entry };
  });
}

function listingOf(
  article: string,
  { description, di = 0, do: relays = 0, ai = 0, ao = 0 }: AdamRow,
): CatalogueListing {
  const digital = relays === 0 ? 'di' : di === 0 ? 'do' : 'dio';
  return { article, description, type: ai > 0 ? 'ai' : ao > 0 ? 'ao' : digital, channels: di + relays + ai + ao };
}

export const adam4000: DeviceProfile = {
  name: NAME,
  description: 'Advantech ADAM-4000 and ADAM-4100 modules behind a gateway',
  schema,
  areas: [
    { data: 'words', first: 0, last: 7, access: 'read, write', content: 'analog channels; inputs are read-only' },
    {
      data: 'words',
      first: Holding.TypeCodes,
      last: Holding.Enabled,
      access: 'read, write',
      content: 'type codes and identity',
    },
    {
      data: 'words',
      first: Holding.InputWord,
      last: Holding.OutputWord,
      access: 'read, write',
      content: 'digital channels as words',
    },
    { data: 'bits', first: 0, last: Coil.Outputs - 1, access: 'read', content: 'digital inputs' },
    {
      data: 'bits',
      first: Coil.Outputs,
      last: Coil.Overcurrent - 1,
      access: 'read, write',
      content: 'digital outputs',
    },
    { data: 'bits', first: Coil.OpenWire, last: Coil.OpenWire + 7, access: 'read', content: 'open-wire flags' },
  ],
  catalogue: () => ADAM_CATALOGUE.modules.flatMap((row) => row.articles.map((article) => listingOf(article, row))),
  read(node) {
    node.parse(schema, 'the node');
    const modules = readModules(node.get('modules').items);
    const setup = { ...layOut(modules), functionCodes: [1, 2, 3, 4, 5, 6, 15, 16] };
    return {
      modules: modules.map(({ article, row, unit }, slot) => ({ ...listingOf(article, row), slot, unit })),
      channels: setup.channels,
      create: (host) => new MappedDevice(host, { ...setup, ownRegisters: [Holding.TypeCodes, Holding.InputWord - 1] }),
    };
  },
};
