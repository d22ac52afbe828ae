import { toMs } from '../core/clock.ts';
import { suggest } from '../core/errors.ts';
import type { Signal } from '../core/signals.ts';
import { type ChannelType, isDigital } from '../io/channel.ts';
import type { ReadHandle } from './handles.ts';
import type { ChannelListing, PlantHost } from './plant.ts';

export interface ChannelState {
  readonly code: string;
  readonly name: string | undefined;
  readonly type: ChannelType;
  /** The display range of an analog channel, in counts. */
  readonly range: readonly [number, number] | undefined;
  /** In the engineering units of its alias, if it has one; 0 or 1 if digital. */
  readonly value: number;
}

/** Binds its signal when it is first read, so that a tick costs nothing for channels that nobody looks at. */
class LiveChannel implements ChannelState {
  readonly code: string;
  readonly name: string | undefined;
  readonly type: ChannelType;
  readonly range: readonly [number, number] | undefined;
  readonly #host: PlantHost;
  #signal: Signal | undefined;

  constructor({ code, channel }: ChannelListing, host: PlantHost) {
    this.code = code;
    this.name = channel.name;
    this.type = channel.type;
    this.range = isDigital(channel.type) ? undefined : channel.displayRange;
    this.#host = host;
  }

  get value(): number {
    this.#signal ??= this.#host.signals.get(this.code);
    return this.#signal.value;
  }

  toJSON(): ChannelState {
    return { ...this, value: this.value };
  }
}

function liveRecord(handles: Iterable<readonly [string, ReadHandle]>): Readonly<Record<string, number>> {
  const record = {};
  for (const [name, handle] of handles)
    Object.defineProperty(record, name, { enumerable: true, get: () => handle.value });
  return Object.freeze(record);
}

/** A live view of the bench: the same object on every tick, showing the present values. Copy what must be kept. */
export class PlantState {
  /** Aliases and variables, by name. */
  readonly aliases: Readonly<Record<string, number>>;
  readonly parameters: Readonly<Record<string, number>>;
  /** Every channel of every module. */
  readonly channels: readonly ChannelState[];
  readonly #host: PlantHost;
  readonly #byKey = new Map<string, ChannelState>();
  #byCode: Readonly<Record<string, number>> | undefined;

  constructor(host: PlantHost) {
    this.#host = host;
    this.aliases = liveRecord(host.signals.declared);
    this.parameters = liveRecord(host.parameters);
    this.channels = host.channels.map((listing) => new LiveChannel(listing, host));
    for (const channel of this.channels)
      this.#byKey.set(channel.code, channel).set(channel.name ?? channel.code, channel);
  }

  get simTimeMs(): number {
    return toMs(this.#host.clock.now);
  }

  /** Any signal, by any of its names. */
  value(name: string): number {
    return this.#host.signals.get(name).value;
  }

  /** By I/O code, by the name in the node file, or by alias. */
  channel(key: string): ChannelState {
    const known = this.#byKey.get(key);
    if (known) return known;
    const { signals } = this.#host;
    const alias = signals.declared.get(key);
    const channel = alias && this.channels.find(({ code }) => signals.peek(code) === alias);
    if (!channel) throw new Error(`unknown channel "${key}"; ${suggest(key, this.#byKey.keys())}`);
    this.#byKey.set(key, channel);
    return channel;
  }

  channelRange(key: string): readonly [number, number] {
    const { range } = this.channel(key);
    if (!range) throw new Error(`"${key}" is digital, so it has no range`);
    return range;
  }

  byCode(): Readonly<Record<string, number>> {
    this.#byCode ??= liveRecord(this.channels.map((channel) => [channel.code, channel]));
    return this.#byCode;
  }
}
