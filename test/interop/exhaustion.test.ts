import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { benchProject, example, Project, ROOT } from '../support/project.ts';

/** Runs a line of shell in a project. `wago` is the built command, with a heap of 256 MB. */
function shell(project: Project, line: string) {
  const command = 'wago() { "$NODE" --max-old-space-size=256 "$BIN" "$@"; }';
  const env = { ...process.env, NODE: process.execPath, BIN: join(ROOT, 'dist/cli/bin.js') };
  const { status, stderr } = spawnSync('bash', ['-c', `${command}; ${line}`], { cwd: project.folder, env });
  return [status, String(stderr).replace('wago-sim: error: ', '').trimEnd()];
}

const PASSING = 'sequence: [assert: { start: OFF }]';
const TOO_LONG = 'the file has reached the size that the system allows';

describe('output that is lost is an error', () => {
  test('on a full device, though the run keeps its results', () => {
    const project = benchProject(PASSING);
    expect(shell(project, 'wago run test.yaml --json --out out > /dev/full')).toEqual([
      3,
      'cannot write to standard output: the disk is full',
    ]);
    expect(JSON.parse(project.read('out/result.json')).verdict).toBe('PASS');
  });

  test('in a file that takes only the start', () => {
    const project = new Project({ 'node.yaml': 'modules: [DI_16, DI_16, DO_16]' });
    expect(shell(project, 'ulimit -f 1; wago map node.yaml > map.txt')).toEqual([
      3,
      `cannot write to standard output: ${TOO_LONG}`,
    ]);
  });

  test('but not in a pipe whose reader has left, where the exit status is still the verdict', () => {
    const project = benchProject('sequence: [assert: { start: ON }]');
    expect(shell(project, 'exec > >(:); wait $!; wago run test.yaml --out out')).toEqual([1, '']);
    expect(JSON.parse(project.read('out/result.json')).verdict).toBe('FAIL');
  });
});

describe('a write that stops halfway leaves nothing', () => {
  test('of a timing report', () => {
    const project = new Project();
    expect(shell(project, `ulimit -f 4; wago net "${example('network', 'plan.yaml')}" --out out`)).toEqual([
      3,
      `cannot write results to out: ${TOO_LONG}`,
    ]);
    expect(readdirSync(project.path('out'))).toEqual([]);
  });

  test('of a new project', () => {
    const project = new Project();
    expect(shell(project, 'ulimit -f 8; wago init new')).toEqual([2, `cannot write to new: ${TOO_LONG}`]);
    expect(existsSync(project.path('new'))).toBe(false);
  });
});

test.each([
  ['a.yaml', '[', '1,', 'a.yaml:1: the file has more than 3000000 words, signs and spaces'],
  ['a.st', '', ';;', 'a.st:1:1500002: the text has more than 1500000 words and signs'],
  ['a.xml', '<project>', '<a/>', 'a.xml:1: the file has more than 1000000 elements'],
])('%s with too many parts is refused within the heap', (file, start, part, message) => {
  const project = new Project({ [file]: start + part.repeat(3_000_000) });
  expect(shell(project, `wago validate ${file}`)).toEqual([2, message]);
});
