import { relative, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { suggest, systemReason, UserError } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { filesUnder } from '../../files/folders.ts';
import { loadYaml } from '../../files/yaml.ts';
import { scenariosUnder } from '../../scenario/discover.ts';
import { readCases, type Scenario, sharedYaml, type YamlSource } from '../../scenario/load.ts';
import { isTest } from './served-scenario.ts';
import type { ScenarioFile } from './views.ts';

/** The scenarios that can be started on a bench: those in its project's folder, and no others. */
export class ProjectScenarios {
  private listed: ScenarioFile[] | undefined;

  /** While `isBusy`, the last list is given again, which leaves the time to the tick. */
  constructor(
    readonly folder: string,
    private readonly isBusy: () => boolean,
  ) {}

  /** It reads a file at a time, so that masters are served in between. */
  async list(): Promise<ScenarioFile[]> {
    if (!this.listed || !this.isBusy()) for (const _ of this.read()) await setImmediate();
    return this.listed!;
  }

  /** By its `file` or its `name` in the list. */
  load(wanted: string): Scenario {
    if (wanted.includes('#') || !this.listed?.some(({ file }) => file === wanted)) Array.from(this.read());
    const listed = this.listed!;
    const found = listed.find(({ file }) => file === wanted) ?? listed.find(({ name }) => name === wanted);
    if (!found) {
      throw new UserError(
        `the project has no scenario "${wanted}"; ${suggest(
          wanted,
          listed.map(({ file }) => file),
        )}`,
      );
    }
    const [, file, number = '1'] = /^(.*?)(?:#(\d+))?$/s.exec(found.file)!;
    return readCases(loadYaml(relative('.', resolve(this.folder, file!))))[Number(number) - 1]!;
  }

  shown(path: string): string {
    return relative(this.folder, path).replaceAll('\\', '/');
  }

  /** Renews the list, and yields after each file. */
  private *read(): Iterable<void> {
    const source = sharedYaml();
    // A file that is not YAML stands in as an empty scenario, and so gets listed with its error.
    const lenient: YamlSource = (file) => {
      try {
        return source(file);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return Entry.of({ sequence: [] }, { file });
      }
    };
    for (const file of this.searching(() => filesUnder(this.folder, /\.ya?ml$/i))) yield void lenient(file);
    const listed = [];
    for (const path of this.searching(() => scenariosUnder(this.folder, lenient))) {
      listed.push(...this.casesOf(path, source));
      yield;
    }
    this.listed = listed;
  }

  /** The cases of a matrix are `FILE#1`, `FILE#2` and so on. A broken file is listed, so that starting it says why. */
  private casesOf(path: string, source: YamlSource): ScenarioFile[] {
    const file = this.shown(path);
    try {
      return readCases(source(path), source)
        .filter(isTest)
        .map(({ name, matrix, outline: { description } }, index) => ({
          file: matrix ? `${file}#${index + 1}` : file,
          name,
          ...(description !== undefined && { description }),
        }));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [{ file, name: file, description: error.message }];
    }
  }

  private searching(search: () => string[]): string[] {
    try {
      return search();
    } catch (error) {
      throw new UserError(
        `cannot search ${this.folder} for scenarios: ${systemReason(error)}; name a folder with --project`,
      );
    }
  }
}
