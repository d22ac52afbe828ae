import { type Channel, isInput, wordsOf } from '../io/channel.ts';
import type { Device } from '../io/device.ts';
import { addressesBits } from '../io/transaction.ts';
import type { ModuleListing, NodePlan } from './profile.ts';

/** Wire addresses as a coupler's web pages write them: `4-7`, `8.0-8.7` for bits of registers, or nothing. */
export interface Stretches {
  readonly input: string;
  readonly output: string;
  readonly readBack: string;
}

export interface ModuleMapping extends ModuleListing {
  readonly words: Stretches;
  readonly bits: Stretches;
}

interface Place {
  readonly address: number;
  readonly count: number;
  readonly bit: number | undefined;
}

/** Counts in sixteenths of an address, so that bits of registers and whole registers join up alike. */
function stretches(places: readonly Place[]): string {
  const spans = places
    .map(({ address, count, bit }) => ({
      first: 16 * address + (bit ?? 0),
      last: 16 * (address + count - 1) + (bit ?? 15),
      ofBits: bit !== undefined,
    }))
    .sort((a, b) => a.first - b.first);
  const joined: typeof spans = [];
  for (const span of spans) {
    const before = joined.at(-1);
    if (before && before.ofBits === span.ofBits && span.first <= before.last + 1) {
      before.last = Math.max(before.last, span.last);
    } else joined.push(span);
  }
  return joined
    .map(({ first, last, ofBits }) => {
      const ends = [first, last].map((end) => (ofBits ? `${end >> 4}.${end & 15}` : String(end >> 4)));
      return [...new Set(ends)].join('-');
    })
    .join(', ');
}

type Locator = (channel: Channel) => (Place & { readBack: number | undefined }) | undefined;

function byDirection(channels: readonly Channel[], locate: Locator): Stretches {
  const placesOf = (inputs: boolean) =>
    channels.filter(({ type }) => isInput(type) === inputs).flatMap((channel) => locate(channel) ?? []);
  const outputs = placesOf(false);
  const readBacks = outputs.flatMap((place) =>
    place.readBack === undefined ? [] : { ...place, address: place.readBack },
  );
  return { input: stretches(placesOf(true)), output: stretches(outputs), readBack: stretches(readBacks) };
}

/** For each module, where a master finds its words and its bits. */
export function modbusMapping({ modules, registerOf }: NodePlan, device: Device): ModuleMapping[] {
  const polled = (channel: Channel) => {
    const { wire, readBackAddress: readBack } = channel;
    return { address: wire.address, count: wordsOf(channel), bit: wire.bit, readBack };
  };
  const asBit: Locator = (channel) => (addressesBits(channel.wire.functionCode) ? polled(channel) : undefined);
  const asWord: Locator = (channel) => {
    if (!asBit(channel)) return polled(channel);
    return registerOf && { ...registerOf(channel), count: 1, bit: Math.log2(channel.mask) };
  };
  const all = [...device.channels, ...(device.texts ?? [])];
  return modules.map((module) => {
    const channels = all.filter(({ slot }) => slot === module.slot);
    return { ...module, words: byDirection(channels, asWord), bits: byDirection(channels, asBit) };
  });
}
