import { createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { parseValue } from '../core/signals.ts';
import { Entry } from '../files/entry.ts';
import type { PlantEnv, PlantValues } from '../plant/plant-env.ts';
import { type Endpoint, listenOn } from '../protocols/listen.ts';
import type { Agent } from './ticking.ts';

const LONGEST_REPLY = 1024 * 1024;

const values = z.record(z.string(), z.union([z.number(), z.boolean(), z.enum(['ON', 'OFF'])]));
const replySchema = z.strictObject({
  apply: values.optional(),
  force: values.optional(),
  release: z.array(z.string()).optional(),
  done: z.boolean().optional(),
});

const asNumbers = (written: z.output<typeof values> = {}): PlantValues =>
  Object.fromEntries(Object.entries(written).map(([name, value]) => [name, parseValue(value)!]));

/** Lets a program in any language be the plant: each tick, one line of JSON goes out and one must come back. */
export class AgentSocket {
  private socket: Socket | undefined;
  private replies: AsyncIterator<string> | undefined;
  private received = 0;
  private readonly arrived: Promise<void>;

  private constructor(
    private readonly server: Server,
    signal: AbortSignal | undefined,
  ) {
    server.maxConnections = 1;
    this.arrived = new Promise((resolve) => {
      server.once('connection', (socket) => {
        this.accept(socket);
        resolve();
      });
      signal?.addEventListener('abort', () => {
        this.socket?.destroy();
        resolve();
      });
    });
    this.aborted = () => Boolean(signal?.aborted);
  }

  private readonly aborted: () => boolean;

  static async listen(endpoint: Endpoint, signal?: AbortSignal): Promise<{ socket: AgentSocket; address: Endpoint }> {
    const server = createServer({ noDelay: true });
    const socket = new AgentSocket(server, signal);
    return { socket, address: await listenOn(server, endpoint) };
  }

  readonly agent: Agent = async (env) => {
    await this.arrived;
    if (this.aborted()) return false;
    this.socket!.write(`${JSON.stringify(observation(env))}\n`);
    const line = await this.replies!.next();
    if (this.aborted()) return false;
    if (this.received > LONGEST_REPLY) throw new Error('its reply is longer than 1 MB');
    if (line.done) throw new Error('it closed its connection; end a run with {"done": true}');
    this.received = 0;
    const reply = Entry.of(JSON.parse(line.value), { file: 'its reply' }).parse(replySchema, 'the reply');
    env.apply(asNumbers(reply.apply));
    env.force(asNumbers(reply.force));
    env.release(...(reply.release ?? []));
    return reply.done;
  };

  close(): void {
    this.socket?.end();
    this.socket?.unref();
    this.server.close();
  }

  private accept(socket: Socket): void {
    this.socket = socket;
    const lines = createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY });
    this.replies = lines[Symbol.asyncIterator]();
    socket.on('close', () => lines.close()).on('error', () => lines.close());
    socket.on('data', ({ length }) => {
      this.received += length;
      if (this.received > LONGEST_REPLY) socket.destroy();
    });
  }
}

function observation(env: PlantEnv): object {
  const state = env.observe();
  const named = state.channels.flatMap(({ name, value }) => (name === undefined ? [] : [[name, value]]));
  return {
    simTimeMs: state.simTimeMs,
    dt: env.tickMs / 1000,
    signals: { ...Object.fromEntries(named), ...state.aliases },
    channels: state.byCode(),
    parameters: state.parameters,
  };
}
