// Bundles the compiled modules, which takes a third off a short run. esbuild will not do: it turns `const` into `var`,
// which V8 does not fold into the tick. This runs from `prepare` too, so it is plain JavaScript.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { writeLicences } from './licences.mjs';

/** Those that every command loads. */
const BUNDLED_LIBRARIES = ['commander', 'yaml', 'zod'];
const root = new URL('..', import.meta.url);

const isOtherPackage = (id, _importer, isResolved) =>
  !isResolved && !id.startsWith('.') && !BUNDLED_LIBRARIES.includes(id.split('/')[0]);

rmSync(new URL('dist/chunks', root), { recursive: true, force: true });
await build({
  cwd: fileURLToPath(root),
  input: {
    index: './build/index.js',
    'cli/bin': './build/cli/bin.js',
    'workers/suite': './build/campaign/suite-worker.js',
    'workers/mutation': './build/campaign/mutation/worker.js',
    'workers/sweep': './build/campaign/sweep/worker.js',
    'workers/opcua': './build/opcua/worker.js',
    'workers/profinet': './build/protocols/profinet/linux/worker.js',
  },
  platform: 'node',
  external: isOtherPackage,
  output: { dir: 'dist', format: 'esm', chunkFileNames: 'chunks/[name].js' },
});
writeLicences('dist/licenses.txt', BUNDLED_LIBRARIES);
