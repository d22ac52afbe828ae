import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { WebSocketServer } from 'ws';
import { type Endpoint, listenOn } from '../protocols/listen.ts';
import { Gate } from './access/gate.ts';
import type { Policy } from './access/policy.ts';
import { createApp } from './app.ts';
import { Feed } from './feed.ts';
import { HttpError } from './http-error.ts';
import { handlersFor } from './routes/index.ts';
import type { Site } from './site.ts';

const MOST_BROWSERS = 100;
const MOST_CONNECTIONS = 1000;
const REQUEST_TIMEOUT_MS = 30_000;

export interface WebOptions extends Endpoint {
  readonly policy: Policy;
  /** Hears of our own faults, which a browser is only told have happened. */
  readonly onCrash: (error: Error) => void;
}

export interface WebServer {
  readonly address: Endpoint;
  close(): Promise<void>;
}

function turnAway(socket: Duplex, { status }: HttpError): void {
  socket.on('error', () => socket.destroy());
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

export async function serveWeb(site: Site, options: WebOptions): Promise<WebServer> {
  const { policy, onCrash } = options;
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS });
  server.maxConnections = MOST_CONNECTIONS;
  const address = await listenOn(server, options);

  const gate = new Gate(policy, options.host);
  const feed = new Feed(site, policy.readOnly);
  const { browsers } = feed;
  const app = createApp(gate, handlersFor(site), { loggedOut: () => browsers.dismissLoggedOut(), crashed: onCrash });
  // Plugins share this process, and are owed the real Request and Response.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  // Browsers send nothing. Pongs are off because they would pile up for a peer that pings and never reads.
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 1024, autoPong: false });
  server.on('upgrade', (request: IncomingMessage, socket, head) => {
    try {
      gate.checkSource(request);
      const visitor = { readOnly: gate.admit(request).readOnly, loggedIn: gate.watch(request) };
      if (request.url?.split('?')[0] !== '/api/ws') throw new HttpError(404, 'there is no such route');
      if (browsers.count >= MOST_BROWSERS) throw new HttpError(429, 'too many browsers');
      sockets.handleUpgrade(request, socket, head, (opened) => feed.add(opened, visitor));
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      turnAway(socket, error);
    }
  });

  return {
    address,
    async close() {
      feed.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
