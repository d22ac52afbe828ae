import { Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../core/errors.ts';
import { workerModule } from '../core/package.ts';
import { Feed } from './feed.ts';
import type { FromServer, ServerSettings } from './protocol.ts';

export interface OpcUaOptions extends ServerSettings {
  /** The server has broken down. The bench goes on without it. */
  onFailure(message: string): void;
}

export interface OpcUaServer {
  readonly port: number;
  show: Feed['show'];
  close(): Promise<void>;
}

/** Starts an OPC UA server on a thread of its own. */
export async function startOpcUa({ onFailure, ...workerData }: OpcUaOptions): Promise<OpcUaServer> {
  // The library writes its warnings to the console, so the thread gets one that nobody reads.
  const worker = new Worker(workerModule('opcua'), { workerData, stdout: true, stderr: true });
  worker.stdout.resume();
  worker.stderr.resume();
  const exited = new Promise<void>((resolve) => worker.once('exit', () => resolve()));
  const port = await new Promise<number>((resolve, reject) => {
    worker.once('error', reject);
    worker.on('message', (message: FromServer) => {
      if (message.type === 'listening') resolve(message.port);
      if (message.type === 'failed') reject(new UserError(message.message));
      if (message.type === 'failed' || message.type === 'stopped') void worker.terminate();
    });
  });
  worker.on('error', (error) => onFailure(messageOf(error)));

  const feed = new Feed(worker);
  return {
    port,
    show: (bench, set) => Promise.race([feed.show(bench, set), exited]),
    close() {
      feed.stop();
      return exited;
    },
  };
}
