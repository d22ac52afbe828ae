// Bundles the browser front end. It runs from `prepare` too, so it is plain JavaScript.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeLicences } from './licences.mjs';

const BUNDLED_LIBRARIES = ['preact', 'uplot'];
const root = new URL('..', import.meta.url);

await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: [
    { in: 'ui/main.tsx', out: 'app' },
    { in: 'ui/styles/index.css', out: 'app' },
    { in: 'ui/index.html', out: 'index' },
    { in: 'ui/icon.svg', out: 'icon' },
  ],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/ui',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  banner: { js: `/*! Includes ${BUNDLED_LIBRARIES.join(' and ')}: see licenses.txt */` },
  logLevel: 'warning',
});
writeLicences('dist/ui/licenses.txt', BUNDLED_LIBRARIES);
