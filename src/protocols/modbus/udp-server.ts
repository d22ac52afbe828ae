import { createSocket, type RemoteInfo, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { Door } from '../../io/door.ts';
import type { Passage } from '../../io/wire-faults.ts';
import type { Binding, BindingHooks } from '../binding.ts';
import { type Endpoint, formatEndpoint, listenError } from '../listen.ts';
import { Outbox } from '../outbox.ts';
import type { SessionOutput } from '../session.ts';
import { ServerSession } from './session.ts';

/** How many masters may have replies held back at once. Beyond that they are lost, as datagrams may be. */
const MOST_WAITING = 256;

/** Serves any device to Modbus masters over UDP. */
export class ModbusUdpServer implements Binding, SessionOutput {
  readonly address: Endpoint;
  private readonly session: ServerSession;
  private readonly waiting = new Map<string, Outbox>();
  private sender!: RemoteInfo;

  static async listen(door: Door, options: Endpoint & BindingHooks): Promise<ModbusUdpServer> {
    let socket: Socket | undefined;
    try {
      const { address, family } = await lookup(options.host);
      socket = createSocket(family === 6 ? 'udp6' : 'udp4');
      await once(socket.bind(options.port, address), 'listening');
      return new ModbusUdpServer(socket, door, options.onTrace);
    } catch (error) {
      socket?.close();
      throw listenError(error, options);
    }
  }

  private constructor(
    private readonly socket: Socket,
    door: Door,
    readonly onTrace: BindingHooks['onTrace'],
  ) {
    const { address: host, port } = socket.address();
    this.address = { host, port };
    this.session = new ServerSession(door, this);
    socket.on('message', (datagram, sender) => {
      // Port 0 says that the sender wants no reply, and none can be sent to it.
      if (sender.port === 0) return;
      this.sender = sender;
      this.session.receiveDatagram(datagram, sender.address);
    });
    // Only a send can fail now, and to the master that is a lost datagram.
    socket.on('error', ({ message }) => onTrace?.(`a reply was lost: ${message}`));
  }

  get isBehind(): boolean {
    return this.waiting.size > 0;
  }

  send(replies: Buffer, passage?: Passage): void {
    const { socket, waiting, session } = this;
    const { address: host, port } = this.sender;
    if (!passage && session.door.replyDelay === 0) {
      socket.send(replies, port, host);
      return;
    }
    const master = formatEndpoint({ host, port });
    const outbox: Outbox =
      waiting.get(master) ??
      new Outbox(session, {
        write: (bytes) => socket.send(bytes, port, host),
        onReleased: () => outbox.isEmpty && waiting.delete(master),
      });
    if (outbox.isFull || (waiting.size >= MOST_WAITING && !waiting.has(master))) return;
    outbox.send(replies, passage);
    if (!outbox.isEmpty) waiting.set(master, outbox);
  }

  rebind(door: Door): void {
    this.session.door = door;
  }

  close(): Promise<void> {
    for (const outbox of this.waiting.values()) outbox.clear();
    return new Promise((resolve) => this.socket.close(resolve));
  }
}
