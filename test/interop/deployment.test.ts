import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/project.ts';

function check(command: string, args: readonly string[], input?: string) {
  const { error, status, stdout, stderr } = spawnSync(command, args, { cwd: ROOT, encoding: 'utf8', input });
  if (error) throw error;
  return { status, stdout, stderr };
}

const SILENT = { status: 0, stdout: '', stderr: '' };

test('Compose reads the service, which is closed to the network and cannot change the project', () => {
  const { stdout, stderr } = check('docker-compose', ['-f', 'deploy/compose.yaml', 'config', '--format', 'json']);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).services.bench).toMatchObject({
    ports: [
      { host_ip: '127.0.0.1', published: '502', target: 5020 },
      { host_ip: '127.0.0.1', published: '8080', target: 8080 },
    ],
    volumes: [{ source: join(ROOT, 'examples/first-fat'), read_only: true }, { target: '/bench' }],
  });
});

test('systemd accepts the unit, and rates its exposure at 2.0 of 10 or less', () => {
  expect(check('systemd-analyze', ['verify', 'deploy/wago-sim.service'])).toEqual(SILENT);
  const rating = check('systemd-analyze', ['security', '--offline=yes', '--threshold=20', 'deploy/wago-sim.service']);
  expect(rating.status, rating.stdout).toBe(0);
});

test('actionlint accepts the workflow, and the one in the manual', () => {
  expect(check('actionlint', ['deploy/github-actions.yaml'])).toEqual(SILENT);
  const [, sharded] = /```yaml\n(on: push\n.*?)```/s.exec(readFileSync(join(ROOT, 'docs/suites.md'), 'utf8'))!;
  expect(check('actionlint', ['-'], sharded)).toEqual(SILENT);
});
