import { createServer, type Server, type Socket } from 'node:net';
import type { Door } from '../io/door.ts';
import type { Binding, BindingHooks } from './binding.ts';
import { type Endpoint, formatEndpoint, listenOn } from './listen.ts';
import type { SessionMaker } from './session.ts';
import { TcpConnection } from './tcp-connection.ts';

export interface TcpServerOptions extends Endpoint, BindingHooks {}

/** Serves a device over TCP, with a session for each master. */
export class TcpServer implements Binding {
  private readonly connections = new Set<TcpConnection>();

  static async listen(door: Door, options: TcpServerOptions, makeSession: SessionMaker): Promise<TcpServer> {
    // Half-open, so that a master that has finished sending still gets its delayed replies.
    const server = createServer({ noDelay: true, allowHalfOpen: true });
    return new TcpServer(server, await listenOn(server, options), door, options, makeSession);
  }

  private constructor(
    private readonly server: Server,
    readonly address: Endpoint,
    private door: Door,
    private readonly options: TcpServerOptions,
    private readonly makeSession: SessionMaker,
  ) {
    server.on('connection', (socket) => this.accept(socket));
    // Once listening, only an accept can fail, as when the process is out of file descriptors.
    server.on('error', ({ message }) => options.onConnection?.({ state: 'refused', peer: 'unknown', reason: message }));
    door.on('closeConnections', this.closeForDevice);
  }

  rebind(door: Door): void {
    this.door.off('closeConnections', this.closeForDevice);
    this.door = door.on('closeConnections', this.closeForDevice);
    for (const connection of this.connections) connection.rebind(door);
  }

  /** Stops listening, and closes every connection at once. */
  close(): Promise<void> {
    this.door.off('closeConnections', this.closeForDevice);
    for (const connection of this.connections) connection.destroy('the server stopped');
    return new Promise((resolve) => this.server.close(() => resolve()));
  }

  private readonly closeForDevice = (): void => {
    for (const connection of this.connections) connection.closeForDevice();
  };

  private accept(socket: Socket): void {
    const { onTrace, onConnection } = this.options;
    const peer = formatEndpoint({ host: socket.remoteAddress ?? 'unknown', port: socket.remotePort ?? 0 });
    const refusal = this.refusal();
    if (refusal) {
      // The system has already completed the handshake, so a reset is the nearest thing to a refusal.
      socket.on('error', () => socket.destroy()).resetAndDestroy();
      onConnection?.({ state: 'refused', peer, reason: refusal });
      return;
    }
    const onEnded = (reason: string) => onConnection?.({ state: 'closed', peer, reason });
    const connection = new TcpConnection(socket, this.door, this.makeSession, { onTrace, onEnded });
    this.connections.add(connection);
    socket.on('close', () => this.connections.delete(connection));
    onConnection?.({ state: 'opened', peer });
  }

  private refusal(): string | undefined {
    const { refusesConnections, connections, device } = this.door;
    if (refusesConnections) return 'a fault refuses new connections';
    const most = device.limits.connections;
    return connections >= most ? `all ${most} connections are in use` : undefined;
  }
}
