import { readFileSync } from 'node:fs';

/** A file that comes with wago-sim. This module is two folders deep in the source, and in the bundle too. */
export const inPackage = (path: string): URL => new URL(`../../${path}`, import.meta.url);

export const VERSION: string = JSON.parse(readFileSync(inPackage('package.json'), 'utf8')).version;

/** Where a thread starts. `scripts/bundle-node.mjs` lists them. */
export const workerModule = (name: 'suite' | 'mutation' | 'sweep' | 'opcua' | 'profinet'): URL =>
  inPackage(`dist/workers/${name}.js`);
