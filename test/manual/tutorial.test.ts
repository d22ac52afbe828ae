import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startWagoSim } from '../support/process.ts';
import { Project } from '../support/project.ts';
import { argumentsOf, blocksOf } from './pages.ts';

/** Output as the manual quotes it: `...` stands for any text. */
function quoted(lines: readonly string[]): RegExp {
  const parts = lines.join('\n').trim().split('...');
  return new RegExp(parts.map((part) => RegExp.escape(part.trim())).join('[^]*'));
}

test('the tutorial, followed from top to bottom, prints what it says', async () => {
  const project = new Project();
  const statuses: (number | null)[] = [];
  for (const { language, code } of blocksOf('docs/tutorial.md')) {
    const [first, ...rest] = code.split('\n') as [string, ...string[]];
    const file = /^(?:#|\(\*) (\w+\.\w+)/.exec(first)?.[1];
    if (file) writeFileSync(project.path(file), code);
    else if (language === 'diff') {
      writeFileSync(project.path('control.st'), project.read('control.st').replace(first.slice(1), rest[0]!.slice(1)));
    } else if (language === 'console') {
      const command = startWagoSim(argumentsOf(first)!, project.folder);
      statuses.push(await command.exited);
      expect(command.output).toMatch(quoted(rest));
    }
  }
  expect(statuses).toEqual([0, 0, 1, 0, 0, 1, 0]);
  expect(project.read('fat/report.pdf')).toMatch(/^%PDF/);
});
