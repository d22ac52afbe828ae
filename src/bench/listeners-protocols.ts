import type { Door } from '../io/door.ts';
import type { Binding, BindingHooks } from '../protocols/binding.ts';
import type { FieldbusSettings } from '../protocols/listen-schema.ts';
import { ModbusTcpServer } from '../protocols/modbus/index.ts';
import { PROFINET_COUNTERS } from '../protocols/profinet/counters.ts';
import { COMLI, onSerial, overTcp, RTU, socketOf } from './listeners-streams.ts';
import type { RackNode } from './rack.ts';

/** What a protocol is opened with. */
export interface BindingContext extends BindingHooks {
  readonly node: RackNode;
  /** The node file's `listen:` and the options together. */
  readonly settings: FieldbusSettings & { readonly host: string };
  /** Those that its protocol names, to be counted up. */
  readonly counters: Record<string, number>;
}

export interface Protocol {
  /** For people: `Modbus TCP`. */
  readonly name: string;
  /** The setting that turns it on, and says where. */
  readonly key: keyof FieldbusSettings;
  /** No two bindings can have the same place on one medium. */
  readonly medium: 'tcp' | 'udp' | 'serial' | 'ethernet';
  /** The other settings that it depends on; when one changes, it is opened anew. */
  readonly uses?: readonly (keyof FieldbusSettings)[];
  /** A scenario reads each as `device.GROUP.NAME`. */
  readonly counts?: { readonly group: string; readonly names: readonly string[] };
  /** Throws a `UserError` if the node cannot be served so. It is also asked before an open binding gets a new node. */
  check?(node: RackNode, settings: FieldbusSettings): void;
  /** Throws a `UserError` if it cannot. What is heavy is imported here, on first use. */
  open(context: BindingContext): Promise<Binding>;
}

export const PROTOCOLS: readonly Protocol[] = [
  {
    name: 'Modbus TCP',
    key: 'port',
    medium: 'tcp',
    open: (context) => ModbusTcpServer.listen(context.node.door, { ...context, ...socketOf(context, 'port') }),
  },
  {
    name: 'Modbus UDP',
    key: 'udpPort',
    medium: 'udp',
    async open(context) {
      const { ModbusUdpServer } = await import('../protocols/modbus/udp-server.ts');
      return ModbusUdpServer.listen(context.node.door, { ...context, ...socketOf(context, 'udpPort') });
    },
  },
  overTcp(RTU, 'rtuPort'),
  onSerial(RTU, 'rtuSerial'),
  overTcp(COMLI, 'comliPort'),
  onSerial(COMLI, 'comliSerial'),
  {
    name: 'PROFINET',
    key: 'profinet',
    medium: 'ethernet',
    uses: ['profinetStation', 'profinetIp', 'profinetVendorId', 'profinetDeviceId'],
    counts: { group: 'profinet', names: PROFINET_COUNTERS },
    open: async (context) => (await import('./profinet.ts')).openProfinet(context),
  },
];

type Status = [name: string, read: () => number];

/**
 * What a scenario can read of the ways to a node, by the names after `device.`. A counter of a protocol that the node
 * is not serving is not a number, so that a check for no errors cannot pass on it.
 */
export function linkStatus(door: Door): Status[] {
  const counters = [...new Set(PROTOCOLS.flatMap(({ counts }) => counts ?? []))].flatMap(({ group, names }) =>
    names.map((name): Status => [`${group}.${name}`, () => door.counters.get(group)?.[name] ?? Number.NaN]),
  );
  return [['connections', () => door.connections], ['wire.struck', () => door.wire.struck], ...counters];
}
