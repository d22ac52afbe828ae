import { type SourcePosition, UserError } from '../../core/errors.ts';
import { CHANNEL_TYPES, type Channel, type ChannelType, isDigital, wordsOf } from '../../io/channel.ts';

/** COMLI addresses count bits. Below this one are the I/O bits; from it on the registers, most significant bit first. */
export const FIRST_REGISTER = 0x4000;
export const ADDRESSES = 0x10000;
export const REGISTER_BITS = 16;

/** The first I/O bit of each kind of digital channel, and the first register of each kind of word. */
export type MapStarts = { readonly [Type in ChannelType]?: number | undefined };
const DEFAULT_STARTS = { di: 0, do: 4096, ai: 0, ao: 1024 };
const KIND_NAMES = { di: 'digital inputs', do: 'digital outputs', ai: 'input words', ao: 'output words' };

/** One I/O bit or one register. */
export interface Cell {
  readonly channel: Channel;
  /** Which of the channel's words, from 0. */
  readonly part: number;
  /** The bit's or the register's number. */
  readonly number: number;
  readonly address: number;
  /** 1 or 16. */
  readonly bits: number;
}

function cellsOf(channels: readonly Channel[], type: ChannelType, start: number): Cell[] {
  const cells: Cell[] = [];
  const digital = isDigital(type);
  for (const channel of channels.filter((each) => each.type === type).sort((a, b) => a.position - b.position)) {
    const first = Math.max(start + channel.position, (cells.at(-1)?.number ?? -1) + 1);
    for (let part = 0; part < wordsOf(channel); part++) {
      const number = first + part;
      const address = digital ? number : FIRST_REGISTER + REGISTER_BITS * number;
      cells.push({ channel, part, number, address, bits: digital ? 1 : REGISTER_BITS });
    }
  }
  return cells;
}

/** Where a COMLI master finds a device's channels, in the order of their addresses. */
export function comliMap(channels: readonly Channel[], starts: MapStarts = {}, at?: SourcePosition): Cell[] {
  const areas = CHANNEL_TYPES.map((type) => cellsOf(channels, type, starts[type] ?? DEFAULT_STARTS[type]))
    .filter((cells) => cells.length > 0)
    .sort((a, b) => a[0]!.address - b[0]!.address);
  const refuse = (problem: string) =>
    new UserError(`in the COMLI map, ${problem}; move them with listen.comli_map`, at);
  for (const [index, cells] of areas.entries()) {
    const last = cells.at(-1)!;
    const [what, end] = last.bits === 1 ? ['I/O bit', FIRST_REGISTER] : ['register', ADDRESSES];
    const area = `the ${KIND_NAMES[last.channel.type]} reach ${what} ${last.number}`;
    if (last.address >= end) throw refuse(`${area}, past the last one`);
    const next = areas[index + 1]?.[0];
    if (next && next.address <= last.address) {
      throw refuse(`${area}, and the ${KIND_NAMES[next.channel.type]} start at ${next.number}`);
    }
  }
  return areas.flat();
}
