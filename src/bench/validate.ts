import { formatProblem, type Problem, RunError, UserError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import type { Entry } from '../files/entry.ts';
import { filesUnder, isFolder } from '../files/folders.ts';
import { loadYaml } from '../files/yaml.ts';
import type { Link } from '../io/link.ts';
import { readNetwork } from '../network/index.ts';
import { loadRequirements } from '../report/traceability-file.ts';
import { isNetworkFile, isNodeFile, scenariosUnder } from '../scenario/discover.ts';
import { readCases } from '../scenario/load.ts';
import { compile, loadSources } from '../st/index.ts';
import { Bench } from './bench.ts';
import { Rack } from './rack.ts';

const YAML = /\.ya?ml$/i;

const noServer = (): Link => {
  throw new Error('validation opens no connection');
};

/** Other tools' files have a key of that name too, among others. */
const isRequirementList = ({ fields }: Entry): boolean =>
  fields.get('requirements')?.isMap === true &&
  [...fields.keys()].every((key) => ['requirements', 'hazards'].includes(key));

function validateYaml(file: string, warn: (warnings: readonly Problem[]) => void): string {
  const entry = loadYaml(file);
  if (isNodeFile(entry)) {
    const { definition, door } = new Rack([{ name: undefined, entry }]).nodes[0]!;
    return `a ${definition.device} node with ${door.device.channels.length} channels`;
  }
  if (isNetworkFile(entry)) return `a network of ${readNetwork(entry).topology.hosts.size} hosts`;
  if (isRequirementList(entry))
    return `a list of ${counted(loadRequirements(file).requirements.length, 'requirement')}`;
  const cases = readCases(entry);
  for (const scenario of cases) {
    const bench = new Bench(scenario, { plcServer: noServer });
    try {
      // The first step reads a dataset's header and first rows.
      for (const dataset of bench.datasets) dataset.step();
    } catch (error) {
      throw error instanceof RunError ? new UserError(error.message) : error;
    } finally {
      bench.close();
    }
    bench.ending.refuseIfIdle(false);
    warn(bench.plc.warnings);
  }
  return cases.length > 1 ? `a matrix of ${cases.length} scenarios` : `the scenario ${cases[0]!.name}`;
}

/** A folder with scenarios is checked through them, as they say which of its programs belong together. */
function expand(path: string): string[] {
  if (!isFolder(path)) return [path];
  const files = [
    ...filesUnder(path, YAML).filter((file) => {
      const root = loadYaml(file);
      return isNodeFile(root) || isNetworkFile(root) || isRequirementList(root);
    }),
    ...scenariosUnder(path),
  ];
  return files.length > 0 ? files : [path];
}

/** Reports each good file, then throws the problems of all the others. */
export function validate(paths: readonly string[], report: (line: string) => void): void {
  const problems = new Map<string, Problem>();
  const warnings = new Set<string>();
  const warn = (found: readonly Problem[]) => {
    for (const warning of found) warnings.add(formatProblem(warning));
  };
  const attempt = (name: string, check: () => string) => {
    try {
      report(`${name}: ok, ${check()}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      for (const problem of error.problems) problems.set(formatProblem(problem), problem);
    }
  };

  const files = paths.flatMap(expand);
  for (const file of files.filter((each) => YAML.test(each))) attempt(file, () => validateYaml(file, warn));
  const programs = files.filter((each) => !YAML.test(each));
  if (programs.length > 0) {
    attempt(programs.join(', '), () => {
      warn(compile(loadSources(programs.map((path) => ({ path }))), { library: true }).warnings);
      return 'Structured Text';
    });
  }
  for (const warning of warnings) report(`warning: ${warning}`);
  const [first, ...further] = problems.values();
  if (first) throw new UserError(first.message, first.at, further);
}
