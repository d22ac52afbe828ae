import { suggest } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import { type Channel, type ChannelType, isDigital } from '../../io/channel.ts';
import { type NumberFormat, plainFormat } from '../../io/number-format.ts';
import type { Datum } from './read.ts';

/** A module's data, by type, in the order in which `names:` takes them. */
export interface ModuleSides {
  readonly article: string;
  readonly kind: string;
  readonly sides: readonly { readonly type: ChannelType; readonly data: readonly Datum[] }[];
  readonly format: NumberFormat;
  readonly entry: Entry;
}

/** A channel that has its code, and no address yet. */
export type CodedChannel = Omit<Channel, 'position' | 'word' | 'mask' | 'wire' | 'readBackAddress'>;

const OWNER_CODES: Readonly<Record<string, string>> = { supply: 'PS', spacer: 'SP', special: 'SM' };

const hasChannel = (data: readonly Datum[]): boolean => data.some(({ role }) => role === undefined);

/** Walks along the modules, numbering each among those of its type. */
export function codeChannels(modules: readonly ModuleSides[]): CodedChannel[] {
  const counts = new Map<string, number>();
  const next = (prefix: string) => {
    const number = counts.get(prefix) ?? 0;
    counts.set(prefix, number + 1);
    return { code: `${prefix}${number}`, number };
  };
  return modules.flatMap(({ article, kind, sides, format: own }, slot) => {
    const owners = sides.map(({ type, data }) => (hasChannel(data) ? next(type.toUpperCase()) : undefined));
    const mainOwner = owners.find(Boolean) ?? next(OWNER_CODES[kind] ?? kind);
    return sides.flatMap(({ type, data }, side) => {
      const owner = owners[side] ?? mainOwner;
      return data.map(({ channel, role }, ordinal): CodedChannel => {
        const format = isDigital(type) ? plainFormat(true) : role === undefined ? own : plainFormat(false);
        return {
          type,
          code: [owner.code, channel, role].filter((part) => part !== undefined).join('.'),
          name: undefined,
          article,
          slot,
          module: owner.number,
          index: channel ?? ordinal,
          auxiliary: role !== undefined,
          format,
          displayRange: isDigital(type) ? [0, 1] : format.span,
        };
      });
    });
  });
}

/** Numbers the values of each type from 0, and their status data after them, so that one program fits every make. */
export function valuesFirst<Some extends CodedChannel>(channels: readonly Some[]): (Some & { position: number })[] {
  const next: Record<ChannelType, number> = { di: 0, do: 0, ai: 0, ao: 0 };
  const inOrder = channels.toSorted((a, b) => Number(a.auxiliary) - Number(b.auxiliary));
  const positions = new Map(inOrder.map((channel) => [channel, next[channel.type]++]));
  return channels.map((channel) => ({ ...channel, position: positions.get(channel)! }));
}

/**
 * Applies `names`, `ranges` and `momentary`. They go to a module's channels; on a module that has none, such as a
 * serial interface, to its auxiliary data.
 */
export function label(
  modules: readonly Pick<ModuleSides, 'article' | 'entry'>[],
  channels: readonly Channel[],
): Channel[] {
  const codes = new Set(channels.map(({ code }) => code));
  const owners = new Map<string, Channel>();
  const changes = new Map<Channel, Partial<Channel>>();
  const change = (channel: Channel, keys: Partial<Channel>) =>
    changes.set(channel, { ...changes.get(channel), ...keys });
  const give = (entry: Entry, channel: Channel) => {
    const name = entry.content;
    if (typeof name !== 'string') return;
    if (codes.has(name)) throw entry.error(`"${name}" is the I/O code of a channel, so it cannot be a name`);
    const owner = owners.get(name);
    if (owner) throw entry.error(`the name "${name}" is given twice, to ${owner.code} and ${channel.code}`);
    owners.set(name, channel);
    change(channel, { name });
  };

  modules.forEach(({ article, entry }, slot) => {
    if (!entry.isMap) return;
    const own = channels.filter((channel) => channel.slot === slot);
    const nameable = own.some(({ auxiliary }) => !auxiliary) ? own.filter(({ auxiliary }) => !auxiliary) : own;
    const paired = (key: string, takers: readonly Channel[]) => {
      const { items } = entry.get(key);
      if (items.length <= takers.length) return items.map((item, index) => [item, takers[index]!] as const);
      throw entry.get(key).error(`too many ${key}: ${article} takes ${takers.length}, not ${items.length}`);
    };
    for (const [name, channel] of paired('names', nameable)) give(name, channel);
    const analog = nameable.filter(({ type }) => !isDigital(type));
    for (const [range, channel] of paired('ranges', analog)) {
      if (range.isList) change(channel, { displayRange: range.value as [number, number] });
    }
    const commands = new Map([...owners].filter(([, owner]) => owner.slot === slot && owner.type === 'do'));
    for (const item of entry.get('momentary').items) {
      const name = String(item.content);
      const command = commands.get(name);
      if (!command)
        throw item.error(`this ${article} has no digital output "${name}"; ${suggest(name, commands.keys())}`);
      change(command, { momentary: true });
    }
  });
  return channels.map((channel) => ({ ...channel, ...changes.get(channel) }));
}
