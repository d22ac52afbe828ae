import { AgentSocket } from '../bench/agent-socket.ts';
import type { ListenOptions } from '../bench/listeners.ts';
import type { Agent } from '../bench/ticking.ts';
import { formatEndpoint, LOOPBACK } from '../protocols/listen.ts';
import { type Output, printable } from '../report/terminal.ts';
import { type FieldbusFlags, fieldbusSettings } from './fieldbus-options.ts';

/** Prints where each node listens, and with `-v` the decoded trace. */
export function listenOptions(flags: FieldbusFlags, output: Output): ListenOptions {
  return {
    ...fieldbusSettings(flags),
    onTrace: flags.verbose ? (line) => output.write(`${line}\n`) : undefined,
    onNotice: (message) => output.write(`${printable(message)}\n`),
    onListening(node, { protocol, where, host = '' }) {
      const local = /^(127\.|::1$)/.test(host);
      const hint = local ? ' (this machine only; --host 0.0.0.0 opens it to a PLC on the network)' : '';
      output.write(`${node}: ${protocol} listening on ${where}${hint}\n`);
    },
  };
}

/** Runs `work` with the agent of `--agent-port`, if there is one. It is on loopback, as it has no login. */
export async function withAgent<Result>(
  port: number | undefined,
  { output, signal }: { output: Output; signal: AbortSignal },
  work: (agent: Agent | undefined) => Promise<Result>,
): Promise<Result> {
  if (port === undefined) return work(undefined);
  const { socket, address } = await AgentSocket.listen({ host: LOOPBACK, port }, signal);
  output.write(`waiting for an agent on ${formatEndpoint(address)}\n`);
  try {
    return await work(socket.agent);
  } finally {
    socket.close();
  }
}
