import { basename, relative, sep } from 'node:path';
import { DEFAULT_TICK } from '../core/clock.ts';
import { suggest, UserError } from '../core/errors.ts';
import { commonFolder } from '../files/folders.ts';
import { fileNameOf, unusedPath } from '../report/result-files.ts';
import { findScenarios } from '../scenario/discover.ts';
import { readCases, type Scenario, sharedYaml } from '../scenario/load.ts';
import { SUITE_FILES } from './summary.ts';

const MOST_TICKS_IN_A_MS = 5000;

/** One run of a suite: a scenario, or one case of its matrix. */
export interface Case {
  /** Unique in the suite, and the same on every machine and under every filter. */
  readonly id: string;
  /** The name of its folder in the suite's. */
  readonly folder: string;
  readonly scenario: Scenario;
}

const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** A path as results show it: from the working folder. */
export const shownPath = (path: string): string => withSlashes(relative('', path)) || '.';

/** Hands out names that differ in more than their case, as some file systems need. */
export function uniqueNames(reserved: readonly string[] = []): (wanted: string) => string {
  const taken = new Set(reserved);
  return (wanted) => {
    const name = unusedPath(wanted, (candidate) => taken.has(candidate.toLowerCase()));
    taken.add(name.toLowerCase());
    return name;
  };
}

export function findCases(paths: readonly string[]): Case[] {
  const source = sharedYaml();
  const files = findScenarios(paths, source);
  const scenarios = files.flatMap((file) => readCases(source(file), source));
  const uses = new Map<string, number>();
  for (const { name } of scenarios) uses.set(name, (uses.get(name) ?? 0) + 1);

  const root = commonFolder(files);
  const [uniqueId, uniqueFolder] = [uniqueNames(), uniqueNames(SUITE_FILES)];
  return scenarios.map((scenario) => {
    const { name, file } = scenario;
    const id = uniqueId(uses.get(name) === 1 ? name : `${name} (${withSlashes(relative(root, file))})`);
    return { id, folder: uniqueFolder(fileNameOf(scenario.matrix ? name.slice(0, -1) : name)), scenario };
  });
}

export const folderOf = (cases: readonly Case[]): string => commonFolder(cases.map(({ scenario }) => scenario.file));
export const suiteNameOf = (cases: readonly Case[]): string => basename(folderOf(cases)) || 'suite';

/** How one thread tells another which scenario it means. */
export type CaseName = Pick<Scenario, 'file' | 'name'>;

/** Finds scenarios again, and reads each file once. */
export function caseReader(): (wanted: CaseName) => Scenario {
  const source = sharedYaml();
  const casesByFile = new Map<string, Scenario[]>();
  return ({ file, name }) => {
    const cases = casesByFile.getOrInsertComputed(file, () => readCases(source(file), source));
    const scenario = cases.find((each) => each.name === name);
    if (!scenario) throw new UserError(`the scenario ${name} is no longer here`, { file });
    return scenario;
  };
}

/** The cases with one of the texts in their id or in their file's path below the suite's folder. `*` is any text. */
export function filterCases(cases: readonly Case[], filters: readonly string[]): readonly Case[] {
  if (filters.length === 0) return cases;
  const root = folderOf(cases);
  const chosen = new Set(
    filters.flatMap((filter) => {
      const pattern = new RegExp(filter.split(/\*+/).map(RegExp.escape).join('.*'), 'iu');
      const found = cases.filter(
        ({ id, scenario }) => pattern.test(id) || pattern.test(withSlashes(relative(root, scenario.file))),
      );
      if (found.length > 0) return found;
      const ids = cases.map(({ id }) => id);
      throw new UserError(`no scenario matches --filter "${filter}"; ${suggest(filter, ids)}`);
    }),
  );
  return cases.filter((each) => chosen.has(each));
}

/** A lower bound on a run's wall time, where the scenario states its length. Those that do not are usually short. */
export const leastMsOf = ({ scenario: { outline } }: Case): number =>
  (outline.until ?? 0) / (outline.timing?.tick ?? DEFAULT_TICK) / MOST_TICKS_IN_A_MS;
