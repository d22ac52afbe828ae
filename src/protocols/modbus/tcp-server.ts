import type { Door } from '../../io/door.ts';
import { TcpServer, type TcpServerOptions } from '../tcp-server.ts';
import { ServerSession } from './session.ts';

export type ModbusTcpServer = TcpServer;

/** Serves any device to Modbus TCP masters. */
export const ModbusTcpServer = {
  listen: (door: Door, options: TcpServerOptions): Promise<TcpServer> =>
    TcpServer.listen(door, options, (each, output) => new ServerSession(each, output)),
};
