export type { ConnectionEvent } from '../binding.ts';
export { exceptionCode, functionName } from './codes.ts';
export { ModbusTcpClient } from './tcp-client.ts';
export { ModbusTcpServer } from './tcp-server.ts';
export { traceLines } from './trace.ts';
