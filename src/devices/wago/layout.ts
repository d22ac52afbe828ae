import type { Entry } from '../../files/entry.ts';
import { type Channel, type ChannelType, isDigital, isInput } from '../../io/channel.ts';
import { plainFormat } from '../../io/number-format.ts';
import { FunctionCode } from '../../io/transaction.ts';
import { BITS, directAddress, mirrorAddress, WORDS } from './address-map.ts';
import type { Datum, RailModule } from './modules.ts';

/** What one image holds: the words of word modules, and after them the digital bits, without gaps. */
export interface ImageSize {
  readonly words: number;
  readonly bits: number;
}

export const wordsIn = ({ words, bits }: ImageSize): number => words + Math.ceil(bits / 16);

export interface Layout {
  readonly channels: readonly Channel[];
  readonly inputs: ImageSize;
  readonly outputs: ImageSize;
  /** What the coupler reports for each module that has process data. */
  readonly moduleWords: readonly number[];
}

const MOST_MODULES = 255;
/** The coupler ignores the unit; 1 is what most masters and tools send. */
const UNIT = 1;
const POLLED_WITH = {
  di: FunctionCode.ReadDiscreteInputs,
  ai: FunctionCode.ReadInputRegisters,
  do: FunctionCode.WriteMultipleCoils,
  ao: FunctionCode.WriteMultipleRegisters,
} as const;
const OWNER_CODES: Readonly<Record<string, string>> = { supply: 'PS', spacer: 'SP', special: 'SM' };

const hasData = ({ inputs, outputs }: RailModule): boolean => inputs.length + outputs.length > 0;
const hasChannel = (data: readonly Datum[]): boolean => data.some(({ role }) => role === undefined);

/** Gives every bit and word of the modules its place, its code and its name. */
export function layOut(modules: readonly RailModule[]): Layout {
  const listed = modules.filter(hasData);
  const surplus = listed[MOST_MODULES];
  if (surplus) throw surplus.entry.error(`a node has at most ${MOST_MODULES} modules with process data`);
  const inputs = measure(modules, 'inputs');
  const outputs = measure(modules, 'outputs');
  const placer = new Placer(inputs, outputs);
  const placed = modules.map((module, slot) => placer.place(module, slot));
  return { channels: withNames(modules, placed), inputs, outputs, moduleWords: listed.map(moduleWord) };
}

function measure(modules: readonly RailModule[], image: 'inputs' | 'outputs'): ImageSize {
  const size = { words: 0, bits: 0 };
  for (const module of modules) {
    size[module.bits ? 'bits' : 'words'] += module[image].length;
    const overflow = (amount: string, most: number) =>
      module.entry.error(`with this ${module.article} the ${image} take ${amount}; the coupler has room for ${most}`);
    if (size.bits > BITS.size) throw overflow(`${size.bits} bits`, BITS.size);
    if (wordsIn(size) > WORDS.size) throw overflow(`${wordsIn(size)} words`, WORDS.size);
  }
  return size;
}

/** A digital module does not tell its item number, only its size and directions. */
function moduleWord({ bits, item, inputs, outputs }: RailModule): number {
  if (!bits) return item;
  const size = Math.max(inputs.length, outputs.length);
  return 0x8000 | (size << 8) | (outputs.length > 0 ? 2 : 0) | (inputs.length > 0 ? 1 : 0);
}

/** Walks along the rail, handing out module numbers and positions. */
class Placer {
  private readonly positions: Record<ChannelType, number> = { di: 0, do: 0, ai: 0, ao: 0 };
  private readonly moduleCounts = new Map<string, number>();

  constructor(
    private readonly inputs: ImageSize,
    private readonly outputs: ImageSize,
  ) {}

  place(module: RailModule, slot: number): Channel[] {
    const sides = [
      { type: module.bits ? 'di' : 'ai', data: module.inputs },
      { type: module.bits ? 'do' : 'ao', data: module.outputs },
    ] as const;
    const owners = sides.map(({ type, data }) => (hasChannel(data) ? this.number(type.toUpperCase()) : undefined));
    const mainOwner = owners[0] ?? owners[1] ?? this.number(OWNER_CODES[module.kind] ?? module.kind);
    return sides.flatMap(({ type, data }, side) => {
      const owner = owners[side] ?? mainOwner;
      const formatOf = (role: string | undefined) =>
        role === undefined || module.bits ? module.format : plainFormat(false);
      return data.map(({ channel, role }, ordinal) => ({
        type,
        code: [owner.code, channel, role].filter((part) => part !== undefined).join('.'),
        name: undefined,
        article: module.article,
        slot,
        module: owner.number,
        index: channel ?? ordinal,
        auxiliary: role !== undefined,
        format: formatOf(role),
        displayRange: module.bits ? ([0, 1] as const) : formatOf(role).span,
        ...this.nextPlace(type),
      }));
    });
  }

  private number(prefix: string): { code: string; number: number } {
    const number = this.moduleCounts.get(prefix) ?? 0;
    this.moduleCounts.set(prefix, number + 1);
    return { code: `${prefix}${number}`, number };
  }

  private nextPlace(type: ChannelType) {
    const position = this.positions[type]++;
    const { words } = isInput(type) ? this.inputs : this.outputs;
    const space = isDigital(type) ? BITS : WORDS;
    return {
      position,
      word: isDigital(type) ? words + (position >> 4) : position,
      mask: isDigital(type) ? 1 << (position & 15) : 0xffff,
      wire: { unit: UNIT, functionCode: POLLED_WITH[type], address: directAddress(space, position) },
      readBackAddress: isInput(type) ? undefined : mirrorAddress(space, position),
    };
  }
}

/** Names go to a module's channels; on a module that has none, such as a counter, to its auxiliary data. */
function withNames(modules: readonly RailModule[], placed: readonly Channel[][]): Channel[] {
  const codes = new Set(placed.flat().map(({ code }) => code));
  const owners = new Map<string, Channel>();
  const names = new Map<Channel, string>();
  const ranges = new Map<Channel, [number, number]>();
  const give = (entry: Entry, channel: Channel) => {
    const name = entry.content;
    if (typeof name !== 'string') return;
    if (codes.has(name)) throw entry.error(`"${name}" is the I/O code of a channel, so it cannot be a name`);
    const owner = owners.get(name);
    if (owner) throw entry.error(`the name "${name}" is given twice, to ${owner.code} and ${channel.code}`);
    owners.set(name, channel);
    names.set(channel, name);
  };
  modules.forEach(({ article, entry }, slot) => {
    const proper = placed[slot]!.filter(({ auxiliary }) => !auxiliary);
    const nameable = proper.length > 0 ? proper : placed[slot]!;
    const given = entry.get('names');
    if (given.items.length > nameable.length) {
      throw given.error(`too many names: ${article} takes ${nameable.length}, not ${given.items.length}`);
    }
    for (const [index, name] of given.items.entries()) give(name, nameable[index]!);
    const analog = nameable.filter(({ type }) => !isDigital(type));
    const bars = entry.get('ranges');
    if (bars.items.length > analog.length) {
      throw bars.error(`too many ranges: ${article} takes ${analog.length}, not ${bars.items.length}`);
    }
    for (const [index, bar] of bars.items.entries())
      if (bar.isList) ranges.set(analog[index]!, bar.value as [number, number]);
  });
  return placed
    .flat()
    .map((channel) => ({
      ...channel,
      name: names.get(channel),
      displayRange: ranges.get(channel) ?? channel.displayRange,
    }));
}
