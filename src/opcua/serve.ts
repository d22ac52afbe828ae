import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { OPCUACertificateManager } from 'node-opcua-certificate-manager';
import { MessageSecurityMode, SecurityPolicy } from 'node-opcua-secure-channel';
import { OPCUAServer, type ServerSession } from 'node-opcua-server';
import { type StatusCode, StatusCodes } from 'node-opcua-status-code';
import { messageOf, systemReason, UserError } from '../core/errors.ts';
import { VERSION } from '../core/package.ts';
import { listenError } from '../protocols/listen.ts';
import { Logins } from '../web/access/logins.ts';
import { type FromServer, type Line, SAMPLE_MS, type ServerSettings, type ToServer } from './protocol.ts';
import { Space } from './space.ts';

const POLICIES = [
  SecurityPolicy.Basic256Sha256,
  SecurityPolicy.Aes128_Sha256_RsaOaep,
  SecurityPolicy.Aes256_Sha256_RsaPss,
];
const OWNER_ONLY = 0o700;
/** Time for the last values to reach subscribers. */
const FAREWELL_MS = 250;

/** What a client is told to connect to, as a URL spells it. */
function advertisedHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return hostname();
  return host.includes(':') ? `[${host}]` : host;
}

function createServer({ host, port, folder, username, password, insecure, trustsNewClients }: ServerSettings) {
  const logins = new Logins([{ username, password, role: 'operator', generated: false, configured: true }]);
  return new OPCUAServer({
    host,
    port,
    hostname: advertisedHost(host),
    allowAnonymous: insecure,
    securityModes: [MessageSecurityMode.SignAndEncrypt, ...(insecure ? [MessageSecurityMode.None] : [])],
    securityPolicies: [...POLICIES, ...(insecure ? [SecurityPolicy.None] : [])],
    serverCertificateManager: new OPCUACertificateManager({
      rootFolder: folder,
      automaticallyAcceptUnknownCertificate: trustsNewClients,
    }),
    // A store of its own that trusts nobody, so that no certificate can stand in for the password.
    userCertificateManager: new OPCUACertificateManager({ rootFolder: join(folder, 'users') }),
    userManager: {
      isValidUserAsync(this: ServerSession, name, secret, answer) {
        logins.check(name, secret, this.channel?.remoteAddress ?? '').then(
          () => answer(null, true),
          () => answer(null, false),
        );
      },
    },
    serverInfo: {
      applicationName: { text: 'wago-sim' },
      applicationUri: 'urn:wago-sim:server',
      productUri: 'wago-sim',
    },
    buildInfo: { productName: 'wago-sim', manufacturerName: 'wago-sim', softwareVersion: VERSION },
    serverCapabilities: { minSupportedSampleRate: SAMPLE_MS },
  });
}

async function start(settings: ServerSettings): Promise<OPCUAServer> {
  let server: OPCUAServer;
  try {
    mkdirSync(settings.folder, { recursive: true, mode: OWNER_ONLY });
    // It lies in the user's project, and holds a private key.
    writeFileSync(join(settings.folder, '.gitignore'), '*\n');
    server = createServer(settings);
    await server.initialize();
  } catch (error) {
    throw new UserError(`cannot use the OPC UA certificates in ${settings.folder}: ${systemReason(error)}`);
  }
  await server.start().catch((error) => {
    throw listenError(error, settings);
  });
  return server;
}

/** The server's end of the line. */
export async function serve(line: Line<FromServer, ToServer>, settings: ServerSettings): Promise<void> {
  let server: OPCUAServer;
  try {
    server = await start(settings);
  } catch (error) {
    line.postMessage({ type: 'failed', message: messageOf(error) });
    return;
  }

  const writes = new Map<number, (status: StatusCode) => void>();
  let lastTicket = 0;
  const space = new Space(server.engine.addressSpace!, (id, value) => {
    line.postMessage({ type: 'write', ticket: ++lastTicket, id, value });
    return new Promise((resolve) => writes.set(lastTicket, resolve));
  });

  line.on('message', async (message) => {
    if (message.type === 'written') {
      writes.get(message.ticket)!(StatusCodes[message.outcome]);
      writes.delete(message.ticket);
    } else if (message.type === 'stop') {
      await server.shutdown(server.currentSessionCount > 0 ? FAREWELL_MS : 0);
      line.postMessage({ type: 'stopped' });
    } else {
      if (message.type === 'nodes') space.rebuild(message.nodes);
      space.update(message.values, message.type === 'values' ? new Date(message.time) : new Date());
      line.postMessage({ type: 'shown' });
    }
  });
  line.postMessage({ type: 'listening', port: server.endpoints[0]!.port });
}
