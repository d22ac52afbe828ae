import type { ChannelView, ModuleView, NodeView, Reading, SignalView } from '../../src/web/api.ts';

/** Anything with a live value: a channel, or a signal that has none. */
export interface Item {
  key: string;
  /** A channel's name and alias, or a signal's name. Empty for a channel with neither. */
  name: string;
  /** What messages and screen readers call it: `DI0.1 start`. */
  title: string;
  digital: boolean;
  input: boolean;
  unit: string | null;
  owner: string | null;
  /** Null for what belongs to the whole bench. */
  node: string | null;
  place?: Place;
}

export interface Place {
  node: string;
  module: ModuleView;
  channel: ChannelView;
}

export type ChannelItem = Item & { place: Place };

export interface Layout {
  nodes: NodeView[];
  items: Item[];
  byKey: Map<string, Item>;
}

/** The label of a channel that has no name. */
export const genericLabel = ({ type, index, auxiliary }: ChannelView): string =>
  auxiliary ? 'module data' : `${type.toUpperCase()} ${index}`;

function channelItem(place: Place): Item {
  const { key, type, name, alias, analog, owner } = place.channel;
  const names = [...new Set([name, alias])].filter(Boolean).join(' · ');
  return {
    key,
    name: names,
    title: `${key} ${names}`.trim(),
    digital: !analog,
    input: type === 'di' || type === 'ai',
    unit: analog?.unit ?? null,
    owner,
    node: place.node,
    place,
  };
}

export function layoutOf(nodes: NodeView[], signals: SignalView[]): Layout {
  const channels = nodes.flatMap(({ name: node, modules }) =>
    modules.flatMap((module) => module.channels.map((channel) => channelItem({ node, module, channel }))),
  );
  const shown = new Set(channels.flatMap(({ key, place }) => [key, place?.channel.alias]));
  const others = signals
    .filter(({ name }) => !shown.has(name))
    .map(({ name, role, ...rest }) => ({ ...rest, key: name, name, title: name, input: role === 'input' }));
  const items: Item[] = [...channels, ...others];
  return { nodes, items, byKey: new Map(items.map((item) => [item.key, item])) };
}

/** What the PLC sees of an input, in engineering units, while a force or a fault stands between. */
export function seenValue({ input, place }: Item, reading: Reading | undefined): number | null {
  if (!reading || !input || !place || reading[2] === 0 || reading[1] === null) return null;
  const { scale, offset } = place.channel.analog ?? { scale: 1, offset: 0 };
  return reading[1] * scale + offset;
}
