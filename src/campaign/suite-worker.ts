import type { RunResult } from '../report/result.ts';
import { caseReader } from './cases.ts';
import { serveTasks } from './pool/serve.ts';
import type { RunNote } from './relay.ts';
import { Runner, type RunnerOptions } from './runner.ts';

/** A bench cannot cross threads, so a worker assembles its own from the files. */
export interface SuiteWork {
  readonly options: RunnerOptions;
  readonly runs: readonly { file: string; name: string; folder: string | undefined }[];
}

await serveTasks<SuiteWork, RunNote, RunResult>(({ options, runs }) => {
  const runner = new Runner(options);
  const scenarioOf = caseReader();
  return (task, tell, signal) => {
    const { file, name, folder } = runs[task]!;
    return runner.run({ name, folder, tell }, () => runner.assemble(scenarioOf({ file, name })), signal);
  };
});
