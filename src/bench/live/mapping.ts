import { modbusMapping } from '../../devices/index.ts';
import { type ChannelType, isDigital, wordsOf } from '../../io/channel.ts';
import { hex } from '../../io/hex.ts';
import type { RackNode } from '../rack.ts';
import type { CatalogueEntry, MappingView, ModulesView } from './config-views.ts';

/** One row for each range, also where reading and writing reach different things. */
function areasOf({ profile }: RackNode['definition']): MappingView['areas'] {
  const rows = new Map<string, MappingView['areas'][number]>();
  for (const { data, first, last, access, content } of profile.areas) {
    const range = `${hex(first)}-${hex(last)}`;
    const row = rows.get(data + range) ?? { access: data, range, read: '', write: '' };
    if (access.includes('read')) row.read = row.read ? `${row.read}; else ${content}` : content;
    if (access.includes('write')) row.write = content;
    rows.set(data + range, row);
  }
  return [...rows.values()];
}

export function mappingOf({ definition, door }: RackNode): MappingView {
  const orNull = ({ input, output, readBack }: Record<'input' | 'output' | 'readBack', string>) => ({
    input: input || null,
    output: output || null,
    readBack: readBack || null,
  });
  return {
    modules: modbusMapping(definition, door.device).map(({ slot, article, words, bits }) => ({
      ...{ slot, article },
      words: orNull(words),
      bits: orNull(bits),
    })),
    areas: areasOf(definition),
  };
}

export function catalogueOf({ definition }: RackNode): CatalogueEntry[] {
  return definition.profile.catalogue().map(({ article, description, type, channels }) => {
    const count = (kind: ChannelType) => (type === kind ? channels : type === `${kind[0]}io` ? channels / 2 : 0);
    return { article, description, channels: { di: count('di'), do: count('do'), ai: count('ai'), ao: count('ao') } };
  });
}

/** In bits, as registers 0x1022 to 0x1025 give them. */
export function sizesOf({ door }: RackNode): ModulesView['sizes'] {
  const bits = (type: ChannelType) =>
    door.device.channels
      .filter((channel) => channel.type === type)
      .reduce((sum, channel) => sum + (isDigital(type) ? 1 : 16 * wordsOf(channel)), 0);
  return { analogOut: bits('ao'), analogIn: bits('ai'), digitalOut: bits('do'), digitalIn: bits('di') };
}
