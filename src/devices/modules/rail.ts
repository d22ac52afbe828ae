import { type Channel, type ChannelType, isDigital, isInput } from '../../io/channel.ts';
import { FunctionCode } from '../../io/transaction.ts';
import { codeChannels } from './channels.ts';
import { type ImageSize, wordsIn } from './image.ts';
import type { RailModule } from './read.ts';

/** A coupler's rail, laid out: word modules first, then the digital bits without gaps. */
export interface Rail {
  readonly channels: readonly Channel[];
  readonly inputs: ImageSize;
  readonly outputs: ImageSize;
}

export interface RailRules {
  /** The most words, digital ones included, and the most bits of an image. */
  readonly room: ImageSize;
  /** Where a master reaches the nth bit or word of a type, and where it reads an output back. */
  addressOf(type: ChannelType, index: number): number;
  readBackOf(type: ChannelType, index: number): number;
}

const MOST_MODULES = 255;
/** A coupler ignores the unit; 1 is what most masters and tools send. */
const UNIT = 1;
const POLLED_WITH = {
  di: FunctionCode.ReadDiscreteInputs,
  ai: FunctionCode.ReadInputRegisters,
  do: FunctionCode.WriteMultipleCoils,
  ao: FunctionCode.WriteMultipleRegisters,
} as const;

export const hasData = ({ inputs, outputs }: RailModule): boolean => inputs.length + outputs.length > 0;

function measure(modules: readonly RailModule[], image: 'inputs' | 'outputs', room: ImageSize): ImageSize {
  const size = { words: 0, bits: 0 };
  for (const module of modules) {
    size[module.bits ? 'bits' : 'words'] += module[image].length;
    const overflow = (amount: string, most: number) =>
      module.entry.error(`with this ${module.article} the ${image} take ${amount}; the coupler has room for ${most}`);
    if (size.bits > room.bits) throw overflow(`${size.bits} bits`, room.bits);
    if (wordsIn(size) > room.words) throw overflow(`${wordsIn(size)} words`, room.words);
  }
  return size;
}

const withSides = (module: RailModule) => ({
  ...module,
  sides: [
    { type: module.bits ? 'di' : 'ai', data: module.inputs },
    { type: module.bits ? 'do' : 'ao', data: module.outputs },
  ] as const,
});

/** Gives every bit and word of the modules its code, its place in the image and its address. */
export function layOutRail(modules: readonly RailModule[], { room, addressOf, readBackOf }: RailRules): Rail {
  const surplus = modules.filter(hasData)[MOST_MODULES];
  if (surplus) throw surplus.entry.error(`a node has at most ${MOST_MODULES} modules with process data`);
  const inputs = measure(modules, 'inputs', room);
  const outputs = measure(modules, 'outputs', room);
  const next: Record<ChannelType, number> = { di: 0, do: 0, ai: 0, ao: 0 };
  const channels = codeChannels(modules.map(withSides)).map((channel): Channel => {
    const { type } = channel;
    const position = next[type]++;
    const { words } = isInput(type) ? inputs : outputs;
    return {
      ...channel,
      position,
      word: isDigital(type) ? words + (position >> 4) : position,
      mask: isDigital(type) ? 1 << (position & 15) : 0xffff,
      wire: { unit: UNIT, functionCode: POLLED_WITH[type], address: addressOf(type, position) },
      readBackAddress: isInput(type) ? undefined : readBackOf(type, position),
    };
  });
  return { channels, inputs, outputs };
}
