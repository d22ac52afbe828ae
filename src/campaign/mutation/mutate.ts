import { resolve } from 'node:path';
import { plcEntry } from '../../bench/controller.ts';
import { RunError, UserError } from '../../core/errors.ts';
import { workerModule } from '../../core/package.ts';
import { mutationHtml } from '../../report/mutation/html.ts';
import { type Mutant, type MutationResult, mutationSchema, tallied } from '../../report/mutation/result.ts';
import { strykerJson } from '../../report/mutation/stryker.ts';
import type { RunResult } from '../../report/result.ts';
import { describeMutation } from '../../st/mutation/apply.ts';
import type { ParsedFile } from '../../st/sources/parse.ts';
import { type Case, filterCases, findCases, leastMsOf, shownPath, suiteNameOf } from '../cases.ts';
import { type Filing, prepareFolder, type Saved, save } from '../filing.ts';
import { type GradingOptions, refuseUnlessAutomatic, runTrials } from '../grading.ts';
import { Inputs } from '../inputs.ts';
import { Programs } from '../programs.ts';
import { Runner } from '../runner.ts';
import { itemsOfShard } from '../shard.ts';
import { findCandidates } from './candidates.ts';
import { brokenSurvey, brokenTrial, type Fate, Lab, type LabWork, type Plan, type Survey } from './lab.ts';

export interface MutateOptions extends GradingOptions {
  /** Files, folders, blocks or members such as `FB_Belt.Start`. Left out, the whole program is mutated. */
  readonly only?: readonly string[] | undefined;
  /** Only scenarios with one of these texts in their name or path. */
  readonly filters?: readonly string[] | undefined;
}

export const MUTATION_FILING: Filing<MutationResult> = {
  kind: 'mutation',
  schema: mutationSchema,
  pages: { 'report.html': mutationHtml, 'mutation-report.json': strykerJson },
  join(parts) {
    const mutants = parts.flatMap((part) => part.mutants).sort((a, b) => a.id - b.id);
    // Shards may have been started in different folders.
    const paths = parts[0]!.sources.map(({ file }) => file);
    const pathOf = new Map(parts.flatMap(({ sources }) => sources.map(({ file }, index) => [file, paths[index]!])));
    return tallied({ ...parts[0]!, shard: null, mutants: mutants.map((m) => ({ ...m, file: pathOf.get(m.file)! })) });
  },
};

/** Assembling a bench takes about as long as this many ticks. */
const TICKS_TO_START = 2000;

/** What a scenario costs for each chance that it has to kill. */
const priceOf = ({ simTimeMs, tickMs, checks }: RunResult): number =>
  (TICKS_TO_START + simTimeMs / tickMs) / checks.length;

function passed(survey: Survey, { id, scenario }: Case) {
  if ('error' in survey) throw new RunError(`${id}: ${survey.error}`);
  const { verdict, reason } = survey.result;
  if (verdict === 'PASS') return survey;
  const message = `the unchanged program must pass first, but ${id} is ${verdict}: ${reason}`;
  throw new UserError(message, { file: scenario.file });
}

class MutationRound {
  private readonly programs = new Programs();
  private readonly inputs = new Inputs();
  private readonly files = new Map<string, ParsedFile>();
  private readonly cases: readonly Case[];

  constructor(
    paths: readonly string[],
    private readonly options: MutateOptions,
  ) {
    const { programs } = this;
    const { program, seed, filters = [] } = options;
    this.cases = filterCases(findCases(paths), filters);
    const runner = new Runner({ program, seed, compileProgram: programs.compiler() });
    for (const { scenario } of this.cases) {
      const bench = runner.assemble(scenario);
      bench.close();
      refuseUnlessAutomatic(bench, 'mutate');
      this.inputs.add(bench);
      for (const source of programs.of(plcEntry(scenario), program).sources)
        this.files.set(resolve(source.file), programs.parsed(source));
    }
  }

  async run(): Promise<Saved<MutationResult>> {
    const { options, cases, files, inputs } = this;
    const { program, seed, only = [], shard = null } = options;
    const all = findCandidates(files, only).map((candidate, index) => ({ ...candidate, id: index + 1 }));
    const candidates = shard ? itemsOfShard(all, () => 0, shard) : all;
    const out = prepareFolder(MUTATION_FILING, options);

    const scenarios = cases.map(({ scenario: { file, name } }) => ({ file, name }));
    const fates = await this.test({ program, seed, scenarios, candidates });
    const mutants = candidates.flatMap((candidate, index): Mutant[] => {
      const { status, killedBy, reason } = fates[index]!;
      if (status === 'invalid') return [];
      const { id, file, unit, mutator, replacement } = candidate;
      const described = { id, file: shownPath(file), unit, mutator, replacement };
      const fate = {
        status,
        ...(killedBy !== undefined && { killedBy: cases[killedBy]!.id }),
        ...(reason && { reason }),
      };
      return [{ ...described, ...describeMutation(files.get(file)!, candidate), ...fate }];
    });
    if (mutants.length === 0 && !shard) throw new UserError('the program has no code to mutate');

    const result = tallied({
      name: cases.length === 1 ? cases[0]!.scenario.name : suiteNameOf(cases),
      fingerprint: inputs.fingerprint(
        cases.map(({ id }) => id),
        seed,
        all.map(({ file: _, ...rest }) => rest),
      ),
      shard,
      only: [...only],
      scenarios: cases.map(({ id, scenario }) => ({ id, file: shownPath(scenario.file) })),
      mutants,
      sources: [...new Set(all.map(({ file }) => file))].map((file) => ({
        file: shownPath(file),
        text: files.get(file)!.sources[0]!.file.text,
      })),
    });
    return save(MUTATION_FILING, result, out);
  }

  /** First the unchanged program, which shows where each mutant would make a difference; then the mutants. */
  private async test(work: LabWork): Promise<Fate[]> {
    const { options, cases, inputs } = this;
    const { candidates } = work;
    const lab = new Lab(work, this.programs);
    const module = workerModule('mutation');
    const surveyed = await runTrials<LabWork, Survey>(
      {
        leastMs: cases.map(leastMsOf),
        worker: { module, data: work },
        perform: (task, _, signal) => lab.survey(task, signal),
        broken: brokenSurvey,
      },
      { ...options, onProgress: ({ simTimeMs }) => options.onProgress?.({ simTimeMs, share: undefined }) },
      inputs,
    );
    const surveys = surveyed.map((survey, index) => passed(survey, cases[index]!));
    const order = [...surveys.keys()].sort((a, b) => priceOf(surveys[a]!.result) - priceOf(surveys[b]!.result));
    const plans = candidates.map(
      (_, index): Plan => ({
        runs: order.filter((scenario) => surveys[scenario]!.exposures[index] === 'differs'),
        reachedBy: order.find((scenario) => surveys[scenario]!.exposures[index] !== 'unreached'),
      }),
    );
    return runTrials<LabWork, Fate>(
      {
        leastMs: candidates.map(() => 0),
        worker: { module, data: { ...work, plans } },
        perform: (task, _, signal) => lab.trial(candidates[task]!, plans[task]!, signal),
        broken: brokenTrial,
      },
      options,
      inputs,
    );
  }
}

/** Makes one mistake at a time in the program, and finds those that the scenarios let pass. */
export const mutate = async (paths: readonly string[], options: MutateOptions = {}): Promise<Saved<MutationResult>> =>
  new MutationRound(paths, options).run();
