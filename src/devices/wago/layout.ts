import { type Channel, type ChannelType, isDigital } from '../../io/channel.ts';
import { label } from '../modules/channels.ts';
import type { ImageSize } from '../modules/image.ts';
import { hasData, layOutRail, type Rail } from '../modules/rail.ts';
import type { RailModule } from '../modules/read.ts';
import { BITS, directAddress, mirrorAddress, WORDS } from './address-map.ts';
import { type CounterPlace, placeCounters } from './counters/field.ts';

export const ROOM: ImageSize = { words: WORDS.size, bits: BITS.size };

export interface Layout extends Rail {
  /** What the coupler reports for each module that has process data. */
  readonly moduleWords: readonly number[];
  readonly counters: readonly CounterPlace[];
  readonly fieldChannels: readonly Channel[];
}

const spaceOf = (type: ChannelType) => (isDigital(type) ? BITS : WORDS);

export function layOut(modules: readonly RailModule[]): Layout {
  const rail = layOutRail(modules, {
    room: ROOM,
    addressOf: (type, index) => directAddress(spaceOf(type), index),
    readBackOf: (type, index) => mirrorAddress(spaceOf(type), index),
  });
  const { counters, channels, fieldChannels } = placeCounters(modules, rail.channels);
  const labelled = label(modules, [...channels, ...fieldChannels]);
  return {
    ...rail,
    channels: labelled.slice(0, channels.length),
    fieldChannels: labelled.slice(channels.length),
    counters,
    moduleWords: modules.filter(hasData).map(moduleWord),
  };
}

/** A digital module does not tell its item number, only its size and directions. */
function moduleWord({ bits, article, row, inputs, outputs }: RailModule): number {
  if (!bits) return row.item ?? Number.parseInt(article.slice('750-'.length), 10);
  const size = Math.max(inputs.length, outputs.length);
  return 0x8000 | (size << 8) | (outputs.length > 0 ? 2 : 0) | (inputs.length > 0 ? 1 : 0);
}
