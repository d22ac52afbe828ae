import { VERSION } from '../../core/package.ts';
import type { Mutant, MutationResult } from './result.ts';

const STATUSES = { killed: 'Killed', survived: 'Survived', uncovered: 'NoCoverage', error: 'RuntimeError' } as const;

const strykerMutant = ({ id, mutator, replacement, location, status, killedBy, reason }: Mutant) => ({
  id: String(id),
  mutatorName: mutator,
  replacement,
  location,
  status: STATUSES[status],
  statusReason: reason,
  killedBy: killedBy === undefined ? undefined : [killedBy],
});

/** A result in the mutation-testing-report-schema, which Stryker's viewers and dashboard read. */
export function strykerJson({ mutants, sources, scenarios }: MutationResult): string {
  const byFile = Map.groupBy(mutants, ({ file }) => file);
  const files = sources.map(({ file, text }) => {
    const language = /^\s*</.test(text) ? 'xml' : 'iecst';
    return [file, { language, source: text, mutants: (byFile.get(file) ?? []).map(strykerMutant) }];
  });
  const testFiles = [...Map.groupBy(scenarios, ({ file }) => file)].map(([file, own]) => [
    file,
    { tests: own.map(({ id }) => ({ id, name: id })) },
  ]);
  const report = {
    schemaVersion: '2',
    thresholds: { high: 90, low: 70 },
    framework: { name: 'wago-sim', version: VERSION },
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
  return `${JSON.stringify(report)}\n`;
}
