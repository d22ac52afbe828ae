import { referenceOf } from '../../io/reference.ts';
import { tableOf } from '../../io/transaction.ts';
import type { Bench } from '../bench.ts';
import type { RackNode } from '../rack.ts';
import type { BenchChannel } from './channels.ts';
import type { ChannelView, ModuleView, NodeView, SignalView } from './views.ts';

function channelView({ key, node, channel, point, scaling }: BenchChannel, { signals }: Bench): ChannelView {
  const { code, type, module, index, auxiliary, name = null, wire, unbounded } = channel;
  const signal = point?.signal;
  const table = tableOf(wire.functionCode);
  const place = { unit: wire.unit, table, wire: wire.address, manual: referenceOf(table, wire.address) };
  const isContact = !scaling && node.door.device.field?.channels.includes(channel);
  const [min, max] = channel.displayRange;
  return {
    ...{ key, code, type, module, index, auxiliary, name },
    alias: signal && signals.declared.get(signal.name) === signal ? signal.name : null,
    address: isContact ? null : { ...place, ...(wire.bit !== undefined && { bit: wire.bit }) },
    analog: scaling
      ? {
          unit: signal?.unit ?? channel.unit ?? null,
          scale: scaling.scale,
          offset: scaling.offset,
          range: [min, max],
          ...(unbounded && { unbounded }),
        }
      : null,
    owner: channel.computed ? 'its module' : (signal?.driver ?? null),
  };
}

export function nodeView(node: RackNode, channels: readonly BenchChannel[], bench: Bench): NodeView {
  const { device } = node.definition;
  const modules = node.definition.modules.map(({ slot, article, description }): ModuleView => {
    const own = channels.filter(({ channel }) => channel.slot === slot);
    return {
      slot,
      article,
      description,
      designations: [...new Set(own.map(({ channel }) => channel.code.split('.')[0]!))],
      channels: own.map((channel) => channelView(channel, bench)),
    };
  });
  return { name: node.name, device, modules };
}

export function signalViews({ signals, rack }: Bench): SignalView[] {
  const nodeOfPair = new Map(
    rack.nodes.flatMap(({ name, definition }) =>
      definition.pairs.map((pair) => [signals.get(`${name}.${pair.name}`), name]),
    ),
  );
  return [...signals.declared.values()].map((signal) => {
    const { name, role, digital, unit = null, driver = null } = signal;
    const node = nodeOfPair.get(signal) ?? null;
    return { name, role, digital, unit, node, owner: node ? 'its two commands' : driver };
  });
}
