// The OPC UA library runs here, so that its encoding and encryption never hold up a tick.
import { parentPort, workerData } from 'node:worker_threads';
import { serve } from './serve.ts';

await serve(parentPort!, workerData);
