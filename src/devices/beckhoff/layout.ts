import { type Channel, isDigital } from '../../io/channel.ts';
import { label, valuesFirst } from '../modules/channels.ts';
import type { ImageSize } from '../modules/image.ts';
import { layOutRail, type Rail } from '../modules/rail.ts';
import type { RailModule } from '../modules/read.ts';
import { TERMINALS } from './catalogue.ts';

export const ROOM: ImageSize = { words: 256, bits: 4096 };
export const OUTPUT_WORDS_AT = 0x0800;

/** Bit 0 is underrange and bit 1 overrange; either sets bit 6, error. */
const STATUS = { under: 0x41, over: 0x42 };

export function layOut(terminals: readonly RailModule[]): Rail {
  const addressOf = (type: Channel['type'], index: number) => (type === 'ao' ? OUTPUT_WORDS_AT + index : index);
  const rail = layOutRail(terminals, { room: ROOM, addressOf, readBackOf: addressOf });
  const withStatus = (channel: Channel): Channel => {
    const { type, auxiliary, word, slot } = channel;
    if (isDigital(type) || type === 'ao') return channel;
    if (auxiliary) return { ...channel, computed: true };
    const { openWireIs } = TERMINALS.formats[terminals[slot]!.row.format!]!;
    return { ...channel, flags: { word: word - 1, ...STATUS, open: openWireIs ? STATUS[openWireIs] : 0 } };
  };
  return { ...rail, channels: label(terminals, valuesFirst(rail.channels.map(withStatus))) };
}
