import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/project.ts';

const inFolder = (folder: string) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);

/** Paths from the repository's root. */
export const MANUAL = inFolder('docs').filter((path) => path.endsWith('.md'));
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...MANUAL,
  ...inFolder('examples')
    .map((folder) => `${folder}/README.md`)
    .filter((path) => existsSync(join(ROOT, path))),
];

const FENCED = /^```(\w*)\n(.*?)^```/gms;

export const textOf = (page: string): string => readFileSync(join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');
export const proseOf = (page: string): string => textOf(page).replace(FENCED, '');

export const blocksOf = (page: string): { language: string; code: string }[] =>
  [...textOf(page).matchAll(FENCED)].map(([, language, code]) => ({ language: language!, code: code! }));

/** The arguments of a line of shell that calls wago-sim. */
export function argumentsOf(line: string): string[] | undefined {
  const rest = /^(?:\$ |npx )?wago-sim (.*?)(?:\s+[#&>].*)?$/.exec(line)?.[1];
  return rest?.match(/"[^"]*"|\S+/g)?.map((word) => word.replaceAll('"', ''));
}
