import { modbusMapping } from '../../devices/index.ts';
import { type ChannelType, isDigital, wordsOf } from '../../io/channel.ts';
import { hex } from '../../io/hex.ts';
import type { RackNode } from '../rack.ts';
import type { CatalogueEntry, MappingView, ModulesView } from './config-views.ts';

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
    areas: definition.profile.areas.map(({ data, first, last, access, content }) => ({
      access: data,
      range: `${hex(first)}-${hex(last)}`,
      read: access.includes('read') ? content : '',
      write: access.includes('write') ? content : '',
    })),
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
