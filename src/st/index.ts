export type * from './api.ts';
export { compile } from './compile.ts';
export type { DialectName } from './dialect.ts';
export { type Address, formatAddress, type PlcMemory, parseAddress } from './memory.ts';
export { loadSources } from './sources/load.ts';
