import { relative, resolve } from 'node:path';
import { suggest, systemReason, UserError } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { loadYaml } from '../../files/yaml.ts';
import { scenariosUnder } from '../../scenario/discover.ts';
import { readCases, type Scenario, sharedYaml, type YamlSource } from '../../scenario/load.ts';
import { isTest } from './served-scenario.ts';
import type { ScenarioFile } from './views.ts';

/** The scenarios that can be started on a bench: those in its project's folder, and no others. */
export class ProjectScenarios {
  private listed: ScenarioFile[] | undefined;

  /** While `isBusy`, the last list is given again: reading a project's files would hold up the tick. */
  constructor(
    readonly folder: string,
    private readonly isBusy: () => boolean,
  ) {}

  /** The cases of a matrix are `FILE#1`, `FILE#2` and so on. A broken file is listed, so that starting it says why. */
  list(): ScenarioFile[] {
    if (this.listed && this.isBusy()) return this.listed;
    const source = sharedYaml();
    this.listed = this.files(source).flatMap((path): ScenarioFile[] => {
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
    });
    return this.listed;
  }

  /** By its `file` or its `name` in the list. */
  load(wanted: string): Scenario {
    const listed = this.list();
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

  private files(source: YamlSource): string[] {
    // A file that is not YAML stands in as an empty scenario, and so gets listed with its error.
    const lenient: YamlSource = (file) => {
      try {
        return source(file);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return Entry.of({ sequence: [] }, { file });
      }
    };
    try {
      return scenariosUnder(this.folder, lenient);
    } catch (error) {
      throw new UserError(
        `cannot search ${this.folder} for scenarios: ${systemReason(error)}; name a folder with --project`,
      );
    }
  }
}
