import { InvalidArgumentError, Option } from 'commander';
import { MOST_SHARDS, type Shard } from '../campaign/shard.ts';
import { type Microseconds, parseDuration } from '../core/clock.ts';
import { UserError } from '../core/errors.ts';
import type { Endpoint } from '../protocols/listen.ts';
import type { Terminal } from './terminal.ts';

export const wholeNumber =
  (what: string, most: number, least = 0) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`${what} is a whole number from ${least} to ${most}.`);
  };

export const parsePort = wholeNumber('A port', 65_535);

export function parseTime(text: string): Microseconds {
  const time = parseDuration(text);
  if (time) return time;
  throw new InvalidArgumentError('Give a duration with its unit, such as 500ms, 30s or 2h.');
}

export function parseEndpoint(text: string): Endpoint {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(text) ?? [];
  if (host) return { host, port: parsePort(port!) };
  throw new InvalidArgumentError('Give it as HOST:PORT, such as 127.0.0.1:502.');
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Give it as I/N, such as 2/4, with I from 1 to N and N at most ${MOST_SHARDS}.`);
}

function parsePercentage(text: string): number {
  const percentage = Number(/^(\d+(\.\d+)?)%?$/.exec(text)?.[1]);
  if (percentage <= 100) return percentage;
  throw new InvalidArgumentError('Give a percentage from 0 to 100, such as 90.');
}

/** For an option that may be given several times. */
export const collect =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: readonly Value[] = []): Value[] => [...earlier, parse(text)];

/** The options that several commands share. */
export const option = {
  host: () => new Option('--host <address>', 'the address to listen on (default: 127.0.0.1; env: WAGO_SIM_HOST)'),
  port: () =>
    new Option('--port <number>', 'the Modbus TCP port (default: 502; env: WAGO_SIM_PORT)').argParser(parsePort),
  program: () =>
    new Option(
      '--program <file>',
      "Structured Text for the built-in PLC, in place of the scenario's; repeatable",
    ).argParser(collect(String)),
  env: () => new Option('--env <module>', 'a plant: a PlantEnv subclass or a plugin, in a .ts or .js file'),
  agentPort: () =>
    new Option('--agent-port <number>', 'wait for an agent to play the plant over a socket').argParser(parsePort),
  webPort: (description = 'the port of the web UI (default: 8080; env: WAGO_SIM_WEB_PORT)') =>
    new Option('--web-port <number>', description).argParser(parsePort),
  ioBase: () =>
    new Option('--io-base <number>', '100 puts the I/O at %IX100.0 and %IW100, as OpenPLC does').argParser(
      wholeNumber('The base', 1000),
    ),
  seed: () => new Option('--seed <number>', 'the seed of all noise').argParser(wholeNumber('A seed', 2 ** 32 - 1)),
  out: () => new Option('--out <folder>', 'where to write the results (default: a new folder under out/)'),
  json: () => new Option('--json', 'print only the result, as JSON'),
  pdf: () => new Option('--pdf', 'also write the report as report.pdf'),
  requirements: () =>
    new Option('--requirements <file>', 'hazards and requirements; fail unless the checks cover them all'),
  filter: () =>
    new Option(
      '--filter <text>',
      'only scenarios with this in their name or path; * is any text; repeatable',
    ).argParser(collect(String)),
  minScore: () =>
    new Option('--min-score <percent>', 'exit status 1 if the mutation score is under this').argParser(parsePercentage),
  jobs: () =>
    new Option('--jobs <number>', 'the most scenarios to run at once (default: one for each core)').argParser(
      wholeNumber('The number of jobs', 256, 1),
    ),
  shard: () =>
    new Option('--shard <i/n>', 'run only the i-th of n parts of the suite; merge joins them').argParser(parseShard),
  verbose: () =>
    new Option('-v, --verbose', 'print every event, and every network request decoded (env: WAGO_SIM_VERBOSE)'),
};

export interface ListenFlags {
  host?: string;
  port?: number;
  verbose?: boolean;
}

/** Fills in from the environment what the command line leaves out. */
export function withEnvironment<Flags extends ListenFlags>(flags: Flags, { env }: Terminal): Flags {
  const verbose = flags.verbose ?? !/^(0|false|no|off|)$/i.test(env.WAGO_SIM_VERBOSE ?? '');
  try {
    const port = flags.port ?? (env.WAGO_SIM_PORT ? parsePort(env.WAGO_SIM_PORT) : undefined);
    return { ...flags, host: flags.host || env.WAGO_SIM_HOST || undefined, port, verbose };
  } catch (error) {
    throw new UserError(`WAGO_SIM_PORT is "${env.WAGO_SIM_PORT}". ${(error as Error).message}`);
  }
}

export const DEFAULT_WEB_PORT = 8080;

export function webPortFrom({ env: { WAGO_SIM_WEB_PORT: written } }: Terminal): number | undefined {
  try {
    return written ? parsePort(written) : undefined;
  } catch (error) {
    throw new UserError(`WAGO_SIM_WEB_PORT is "${written}". ${(error as Error).message}`);
  }
}
