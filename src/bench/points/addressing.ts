import { suggest } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import type { Channel, ChannelType } from '../../io/channel.ts';
import type { AliasOptions } from '../../scenario/schema.ts';
import type { RackNode } from '../rack.ts';

/** Every channel that a signal can stand for. */
const channelsOf = ({ door: { device } }: RackNode): readonly Channel[] =>
  device.field ? [...device.channels, ...device.field.channels] : device.channels;

/** Finds a channel by its name in the node file, or by its I/O code in any letter case. */
export function channelFinder(node: RackNode): (key: string) => Channel | undefined {
  const channels = channelsOf(node);
  const byName = new Map(channels.map((channel) => [channel.name, channel]));
  const byCode = new Map(channels.map((channel) => [channel.code.toUpperCase(), channel]));
  return (key) => byName.get(key) ?? byCode.get(key.toUpperCase());
}

export const channelNames = (node: RackNode): string[] =>
  channelsOf(node).flatMap(({ name, code }) => (name ? [name, code] : [code]));

const numbered = (count: number, what: string): string =>
  count === 0 ? `no ${what}` : count === 1 ? `one ${what}, number 0` : `${count} ${what}s, numbered 0 to ${count - 1}`;

/** Kept, because a node with thousands of channels may have an alias for each. */
const BY_TYPE = new WeakMap<readonly Channel[], Partial<Record<ChannelType, Channel[]>>>();

function numberedChannels({ door: { device } }: RackNode, type: ChannelType): Channel[] {
  const byType = BY_TYPE.getOrInsert(device.channels, {});
  byType[type] ??= device.channels.filter((channel) => channel.type === type && !channel.auxiliary);
  return byType[type];
}

/** The channel that an alias addresses: by code, by module and channel, or by channel across the whole node. */
export function channelOf(
  alias: AliasOptions & { type: ChannelType },
  entry: Entry,
  node: RackNode,
  find = channelFinder(node),
): Channel {
  const { type, code, module, channel: index } = alias;
  const kind = type.toUpperCase();
  if (code !== undefined) {
    if (module !== undefined || index !== undefined) throw entry.error('give either "code", or "module" and "channel"');
    const channel = find(code);
    if (!channel) throw entry.error(`${node.name} has no channel "${code}"; ${suggest(code, channelNames(node))}`);
    if (channel.type !== type) throw entry.error(`${code} is of type ${channel.type}, not ${type}`);
    return channel;
  }
  if (index === undefined) throw entry.error('"channel" is missing');

  const ofType = numberedChannels(node, type);
  if (module === undefined) {
    if (index < ofType.length) return ofType[index]!;
    throw entry.error(
      `there is no ${kind} channel ${index}: ${node.name} has ${numbered(ofType.length, `${kind} channel`)}`,
    );
  }
  const onModule = ofType.filter((channel) => channel.module === module);
  if (onModule.length === 0) {
    const count = new Set(ofType.map((channel) => channel.module)).size;
    throw entry.error(`there is no ${kind} module ${module}: ${node.name} has ${numbered(count, `${kind} module`)}`);
  }
  if (index < onModule.length) return onModule[index]!;
  const where = `${kind}${module} (${onModule[0]!.article})`;
  throw entry.error(
    `there is no channel ${kind}${module}.${index}: ${where} has ${numbered(onModule.length, 'channel')}`,
  );
}
