import { readFileSync, writeFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);

/** Puts the licences of bundled libraries beside the bundle. */
export function writeLicences(file, libraries) {
  const notice = (name) => `${name}\n\n${readFileSync(new URL(`node_modules/${name}/LICENSE`, root), 'utf8')}`;
  writeFileSync(new URL(file, root), libraries.map(notice).join('\n\n'));
}
