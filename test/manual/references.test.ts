import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/main.ts';
import { ROOT } from '../support/project.ts';
import { argumentsOf, blocksOf, MANUAL, PAGES, proseOf, textOf } from './pages.ts';

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading in it', () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? posix.join(posix.dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(
      ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});

test('the README lists every page of the manual', () => {
  expect(MANUAL.filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]);
});

test('every command line in the manual is one that the command takes', () => {
  const lines = PAGES.flatMap(blocksOf).flatMap(({ code }) => code.split('\n').filter(argumentsOf));
  const refused = lines.filter((line) => {
    const quiet = { write: () => {} };
    const program = createProgram({
      stdout: quiet,
      stderr: quiet,
      env: {},
      signal: AbortSignal.abort(),
      exitStatus: 0,
    });
    for (const command of program.commands) command.action(() => {});
    try {
      return !program.parse(argumentsOf(line)!, { from: 'user' });
    } catch {
      return true;
    }
  });
  expect(lines.length).toBeGreaterThan(40);
  expect(refused).toEqual([]);
});
