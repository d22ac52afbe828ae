import { join } from 'node:path';
import type { Bench } from '../bench/bench.ts';
import { UserError } from '../core/errors.ts';
import { formatEndpoint, LOOPBACK } from '../protocols/listen.ts';
import { type Output, printable } from '../report/terminal.ts';
import { credentialsFor, type Environment, isLoopback } from '../web/credentials.ts';
import type { OpcUaFlags } from './opcua-options.ts';
import { type ListenFlags, parsePort } from './options.ts';

const PREFIX = 'WAGO_SIM_OPCUA';

interface Surroundings {
  readonly env: Environment;
  readonly output: Output;
  /** Where the bench keeps its state. */
  readonly stateFolder: string;
  /** A run takes none, so that its verdict follows from its files alone. */
  readonly takesCommands: boolean;
}

export interface OpcUaService {
  /** Serves this bench in place of the last. */
  show(bench: Bench): void;
  close(): Promise<void>;
}

function portOf({ opcuaPort }: OpcUaFlags, env: Environment): number | undefined {
  const written = env[`${PREFIX}_PORT`];
  try {
    return opcuaPort ?? (written ? parsePort(written) : undefined);
  } catch (error) {
    throw new UserError(`${PREFIX}_PORT is "${written}". ${(error as Error).message}`);
  }
}

/** Starts the OPC UA server if the command line or the environment asks for it. Otherwise none of it is loaded. */
export async function openOpcUa(
  flags: OpcUaFlags & ListenFlags,
  { env, output, stateFolder, takesCommands }: Surroundings,
): Promise<OpcUaService | undefined> {
  const { host = LOOPBACK, opcuaInsecure: insecure = false } = flags;
  const port = portOf(flags, env);
  if (port === undefined && insecure) throw new UserError('--opcua-insecure needs --opcua-port');
  if (port === undefined) return undefined;

  const { username, password } = credentialsFor({ host, env }, { prefix: PREFIX, username: 'admin' });
  const say = (line: string) => void output.write(`OPC UA: ${printable(line)}\n`);
  const folder = join(stateFolder, 'opcua');
  const local = isLoopback(host);
  const { startOpcUa } = await import('../opcua/server.ts');
  const server = await startOpcUa({
    ...{ host, port, folder, username, password, insecure },
    trustsNewClients: local,
    takesCommands: takesCommands && !insecure,
    onFailure: (message) => say(`the server has failed, and the bench goes on without it: ${message}`),
  });

  const login = `log in as ${username}${env[`${PREFIX}_PASSWORD`] ? '' : ` / ${password}`}`;
  const greeting = [
    `listening on opc.tcp://${formatEndpoint({ host, port: server.port })}`,
    insecure ? 'anyone may read, without encryption' : `signed and encrypted; ${login}`,
    ...(local ? [] : [`to trust a client, move its certificate from rejected to trusted/certs in ${folder}`]),
  ];
  return {
    // The address is told only once there is something to browse.
    show: (bench) => void server.show(bench).then(() => greeting.splice(0).forEach(say)),
    close: () => server.close(),
  };
}
