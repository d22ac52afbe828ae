import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Mutant } from '../../src/index.ts';
import { Project, ROOT } from '../support/project.ts';

/** The TwinCAT and PLCopen fixtures, with a scenario for each in which nothing starts. */
export function vendorProject(): Project {
  const scenario = (program: string, variable: string) =>
    `plc: { program: ${program} }\nsequence: [{ assert: { plc.${variable}: 0, for: 50ms } }]`;
  const project = new Project({
    'twincat.yaml': scenario('twincat', 'MAIN.nMillis'),
    'plcopen.yaml': scenario('tank.xml', 'tank.level'),
  });
  cpSync(join(ROOT, 'test/fixtures/st'), project.folder, { recursive: true });
  return project;
}

/** A file's text with the mutant's replacement put in at its location, as a viewer of the report does it. */
export function withMutant(text: string, { location: { start, end }, replacement }: Mutant): string {
  const lines = text.split('\n');
  const before = [...lines.slice(0, start.line - 1), lines[start.line - 1]!.slice(0, start.column - 1)];
  const after = [lines[end.line - 1]!.slice(end.column - 1), ...lines.slice(end.line)];
  return before.join('\n') + replacement + after.join('\n');
}
