import { UserError } from '../core/errors.ts';
import type { Counters } from '../protocols/binding.ts';
import { comliMap } from '../protocols/comli/map.ts';
import { COMLI_COUNTERS, RTU_COUNTERS } from '../protocols/counters.ts';
import type { Endpoint } from '../protocols/listen.ts';
import type { FieldbusSettings } from '../protocols/listen-schema.ts';
import type { SerialSettings } from '../protocols/serial-settings.ts';
import type { SessionMaker } from '../protocols/session.ts';
import { TcpServer } from '../protocols/tcp-server.ts';
import type { BindingContext, Protocol } from './listeners-protocols.ts';

/** A protocol whose bytes are the same on a serial line and over TCP. */
interface StreamProtocol extends Required<Pick<Protocol, 'name' | 'uses' | 'counts'>>, Pick<Protocol, 'check'> {
  readonly line: Omit<SerialSettings, 'path'>;
  /** Whether 7 data bits will do. */
  isText(settings: FieldbusSettings): boolean;
  sessions(context: BindingContext): Promise<SessionMaker>;
}

export const RTU: StreamProtocol = {
  name: 'Modbus RTU',
  uses: ['rtuUnit'],
  counts: { group: 'rtu', names: RTU_COUNTERS },
  line: { baud: 19_200, format: '8E1' },
  isText: () => false,
  async sessions({ settings: { rtuUnit: unit = 1 }, counters }) {
    const { RtuSession } = await import('../protocols/modbus/rtu-session.ts');
    const settings = { unit, counters: counters as Counters<typeof RTU_COUNTERS> };
    return (door, output) => new RtuSession(door, output, settings);
  },
};

export const COMLI: StreamProtocol = {
  name: 'COMLI',
  uses: ['comliId', 'comliMode', 'comliMap'],
  counts: { group: 'comli', names: COMLI_COUNTERS },
  line: { baud: 9600, format: '8N1' },
  isText: ({ comliMode }) => comliMode === 'ascii',
  check: ({ door, definition }, settings) => void comliMap(door.device.channels, settings.comliMap, definition.at),
  async sessions({ settings: { comliId: id = 1, comliMode: mode = 'binary', comliMap: starts }, counters }) {
    const { ComliSession } = await import('../protocols/comli/session.ts');
    const settings = { id, mode, starts, counters: counters as Counters<typeof COMLI_COUNTERS> };
    return (door, output) => new ComliSession(door, output, settings);
  },
};

type PortKey = 'port' | `${'udp' | 'rtu' | 'comli'}Port`;

export const socketOf = ({ settings }: BindingContext, key: PortKey): Endpoint => ({
  host: settings.host,
  port: settings[key]!,
});

export const overTcp = (protocol: StreamProtocol, key: PortKey): Protocol => ({
  ...protocol,
  name: `${protocol.name} over TCP`,
  key,
  medium: 'tcp',
  open: async (context) =>
    TcpServer.listen(context.node.door, { ...context, ...socketOf(context, key) }, await protocol.sessions(context)),
});

export const onSerial = (protocol: StreamProtocol, key: 'rtuSerial' | 'comliSerial'): Protocol => ({
  ...protocol,
  key,
  medium: 'serial',
  uses: [...protocol.uses, 'baud', 'serialFormat'],
  async open(context) {
    const { node, settings } = context;
    const { baud = protocol.line.baud, serialFormat: format = protocol.line.format } = settings;
    if (format.startsWith('7') && !protocol.isText(settings)) {
      throw new UserError(`${protocol.name} sends binary data, which needs 8 data bits, not the format ${format}`);
    }
    const { SerialLine } = await import('../protocols/serial-line.ts');
    const line = { ...context, path: settings[key]!, baud, format };
    return SerialLine.open(node.door, line, await protocol.sessions(context));
  },
});
