import { dirname, join } from 'node:path';
import type { Bench } from '../bench/bench.ts';
import type { LiveBench } from '../bench/live/index.ts';
import { nodeEntries } from '../bench/rack.ts';
import { UserError } from '../core/errors.ts';
import { loadYaml } from '../files/yaml.ts';
import type { Setter } from '../opcua/feed.ts';
import { formatEndpoint, LOOPBACK } from '../protocols/listen.ts';
import { type Output, printable } from '../report/terminal.ts';
import { findScenarios } from '../scenario/discover.ts';
import { readCases } from '../scenario/load.ts';
import { credentialsFor, type Environment, isLoopback } from '../web/credentials.ts';
import type { OpcUaFlags } from './opcua-options.ts';
import { type ListenFlags, parsePort } from './options.ts';

const PREFIX = 'WAGO_SIM_OPCUA';

interface Surroundings {
  readonly env: Environment;
  readonly output: Output;
  /** Where the bench keeps its state. */
  stateFolder(): string;
}

export interface OpcUaService {
  /** Serves this bench in place of the last. With `set`, clients may write its command tags. */
  show(bench: Bench, set?: Setter): void;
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

/** Beside the first scenario's node file, where `serve` keeps that node's state: clients then meet one certificate. */
export function stateFolderOfRun(paths: readonly string[], node: string | undefined): string {
  const scenario = readCases(loadYaml(findScenarios(paths)[0]!))[0]!;
  return dirname(nodeEntries(scenario, node)[0]?.entry.at.file ?? scenario.file);
}

/** Starts the OPC UA server if the command line or the environment asks for it. Otherwise none of it is loaded. */
export async function openOpcUa(
  flags: OpcUaFlags & ListenFlags,
  { env, output, stateFolder }: Surroundings,
): Promise<OpcUaService | undefined> {
  const { host = LOOPBACK, opcuaInsecure: insecure = false } = flags;
  const port = portOf(flags, env);
  if (port === undefined && insecure) throw new UserError('--opcua-insecure needs --opcua-port');
  if (port === undefined) return undefined;

  const { username, password } = credentialsFor({ host, env }, { prefix: PREFIX, username: 'admin' });
  const say = (line: string) => void output.write(`OPC UA: ${printable(line)}\n`);
  const folder = join(stateFolder(), '.opcua');
  const local = isLoopback(host);
  const { startOpcUa } = await import('../opcua/server.ts');
  const server = await startOpcUa({
    ...{ host, port, folder, username, password, insecure },
    trustsNewClients: local,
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
    show: (bench, set) =>
      void server.show(bench, insecure ? undefined : set).then(() => greeting.splice(0).forEach(say)),
    close: () => server.close(),
  };
}

/** Follows a live bench through every bench that takes its place. Writes are held to the same rules as a person's. */
export async function openLiveOpcUa(
  live: LiveBench,
  flags: OpcUaFlags & ListenFlags,
  { env, output }: Omit<Surroundings, 'stateFolder'>,
): Promise<OpcUaService[]> {
  const service = await openOpcUa(flags, { env, output, stateFolder: () => live.stateFolder });
  if (!service) return [];
  const show = () => service.show(live.bench, (signal, value) => live.panel.hand.act(signal, { action: 'set', value }));
  live.host.on('bench', show);
  show();
  return [service];
}
