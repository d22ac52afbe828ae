import { CHANNEL_TYPES, type Channel, type ChannelType, isDigital, isInput, wordsOf } from '../io/channel.ts';
import type { Device } from '../io/device.ts';
import type { Address, PlcMemory } from '../st/index.ts';
import { PointPoll, type PolledPoint } from './point-poll.ts';
import { Poll } from './poll.ts';
import { endOf, runsOf } from './poll-plan.ts';

const AREAS = { di: 'IX', do: 'QX', ai: 'IW', ao: 'QW' } as const satisfies Record<ChannelType, keyof PlcMemory>;

const keyOf = ({ area, size, index }: Address, offset = 0): string => `${area}${size}${index + offset}`;

/**
 * Where the channels of some nodes lie in a PLC's memory: one node after another, from `base`. A value of several
 * words lies there twice: word by word as the wire has it, and whole, as a double or a long word.
 */
export class IoMap {
  private readonly places = new Map<Channel, number>();
  private readonly wholes = new Map<Channel, Address>();
  /** The channels that the program takes whole. */
  private readonly usedWhole = new Set<Channel>();

  constructor(devices: readonly Device[], base: number) {
    for (const type of CHANNEL_TYPES) {
      let first = isDigital(type) ? 8 * base : base;
      const nextWhole = { D: base, L: base };
      for (const device of devices) {
        const channels = device.channels.filter((channel) => channel.type === type);
        for (const channel of channels) {
          this.places.set(channel, first + channel.position);
          if (wordsOf(channel) === 1) continue;
          const size = wordsOf(channel) === 2 ? 'D' : 'L';
          this.wholes.set(channel, { ...this.addressOf(channel), size, index: nextWhole[size]++ });
        }
        first += channels.reduce((count, channel) => Math.max(count, channel.position + wordsOf(channel)), 0);
      }
    }
  }

  has(channel: Channel): boolean {
    return this.places.has(channel);
  }

  /** Of a channel's bit, or its first word. */
  addressOf(channel: Channel): Address {
    const { type } = channel;
    return { area: isInput(type) ? 'I' : 'Q', size: isDigital(type) ? 'X' : 'W', index: this.places.get(channel)! };
  }

  /** Where a program finds the channel's value in one piece. */
  valueAddressOf(channel: Channel): Address {
    return this.wholes.get(channel) ?? this.addressOf(channel);
  }

  areaOf({ type }: Channel, memory: PlcMemory): Uint8Array | Uint16Array {
    return memory[AREAS[type]];
  }

  /** The channels that lie at any of a program's addresses. */
  channelsAt(addresses: readonly Address[]): Channel[] {
    const used = new Set(addresses.map((address) => keyOf(address)));
    for (const [channel, address] of this.wholes) if (used.has(keyOf(address))) this.usedWhole.add(channel);
    return [...this.places.keys()].filter((channel) => {
      const address = this.addressOf(channel);
      for (let offset = 0; offset < wordsOf(channel); offset++) if (used.has(keyOf(address, offset))) return true;
      return this.usedWhole.has(channel);
    });
  }

  /** The fewest requests that cover the channels in use, inputs first. */
  plan(device: Device, inUse: ReadonlySet<Channel>, memory: PlcMemory): Poll[] {
    return runsOf(device, inUse).map((run) => {
      const { type, wire } = run[0]!;
      const terms = { ...wire, writes: !isInput(type), area: memory[AREAS[type]] };
      if (run.every((channel) => channel.wire.bit === undefined && !this.wholes.has(channel))) {
        return new Poll({ ...terms, places: run.map((channel) => this.places.get(channel)!) });
      }
      const places = Array<number>(endOf(run.at(-1)!) - wire.address).fill(0);
      return new PointPoll(
        { ...terms, places },
        run.flatMap((channel) => this.pointsOf(channel)),
        memory,
      );
    });
  }

  /** An output that the program sets whole is sent as that, so the whole comes last. */
  private pointsOf(channel: Channel): PolledPoint[] {
    const byWords = { channel, address: this.addressOf(channel) };
    return this.usedWhole.has(channel) ? [byWords, { channel, address: this.wholes.get(channel)! }] : [byWords];
  }
}
