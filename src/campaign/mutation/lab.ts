import { resolve } from 'node:path';
import { Bench } from '../../bench/bench.ts';
import { plcEntry } from '../../bench/controller.ts';
import { RunError, UserError } from '../../core/errors.ts';
import type { BenchEvent } from '../../core/events.ts';
import type { RunResult } from '../../report/result.ts';
import { Instrument } from '../../st/generate/probes.ts';
import { type CompiledProgram, compile, type SourceFile } from '../../st/index.ts';
import { applyMutation, countMistakes } from '../../st/mutation/apply.ts';
import type { Mutation } from '../../st/mutation/find.ts';
import { type Exposure, watchMutations } from '../../st/mutation/watch.ts';
import { parseFile } from '../../st/sources/parse.ts';
import { type CaseName, caseReader } from '../cases.ts';
import { type GradingOptions, isPlcFault, runUntil } from '../grading.ts';
import { type Program, Programs, recycling } from '../programs.ts';

export interface Candidate extends Mutation {
  /** An absolute path. */
  readonly file: string;
}

/** All that a thread needs, as plain data. */
export interface LabWork extends Pick<GradingOptions, 'program' | 'seed'> {
  readonly scenarios: readonly CaseName[];
  readonly candidates: readonly Candidate[];
  /** For each candidate, the scenarios to run, in order. Without them, the tasks are the scenarios' surveys. */
  readonly plans?: readonly Plan[];
}

export interface Plan {
  readonly runs: readonly number[];
  /** A scenario that reaches it, if any does. */
  readonly reachedBy: number | undefined;
}

/** A scenario's run on the unchanged program. */
export type Survey = { simTimeMs: number } & ({ result: RunResult; exposures: Exposure[] } | { error: string });

export interface Fate {
  readonly status: 'killed' | 'survived' | 'uncovered' | 'error' | 'invalid';
  readonly killedBy?: number;
  readonly reason?: string;
  readonly simTimeMs: number;
}

interface RunEnd {
  readonly killer?: string | undefined;
  readonly error?: string;
  readonly simTimeMs: number;
}

export const brokenSurvey = (error: string): Survey => ({ error, simTimeMs: 0 });
export const brokenTrial = (reason: string): Fate => ({ status: 'error', reason, simTimeMs: 0 });

/** The label of the check that an event shows not to have passed, if it does. */
function failureIn(event: BenchEvent): string | undefined {
  if (event.type === 'violation') return event.label;
  return event.type === 'check' && ['FAIL', 'ERROR'].includes(event.check.verdict) ? event.check.label : undefined;
}

/** Runs scenarios on the unchanged program and on its mutants. Each thread has one. */
export class Lab {
  private readonly scenarioOf = caseReader();
  private readonly watched = new Map<Program, ReturnType<Lab['watch']>>();
  private readonly ownMistakes = new Map<Program, number>();

  constructor(
    private readonly work: LabWork,
    private readonly programs = new Programs(),
  ) {}

  async survey(scenario: number, signal: AbortSignal | undefined): Promise<Survey> {
    const program = this.programOf(scenario);
    const { compiled, instrument, exposures } = this.watched.getOrInsertComputed(program, () => this.watch(program));
    instrument.hits.fill(0);
    const result = (await runUntil(this.bench(scenario, compiled), () => false, signal)) as RunResult;
    const seen = this.work.candidates.map((candidate) => exposures.get(candidate)?.() ?? 'unreached');
    return { result, exposures: seen, simTimeMs: result.simTimeMs };
  }

  async trial(candidate: Candidate, { runs, reachedBy }: Plan, signal: AbortSignal | undefined): Promise<Fate> {
    const mutant = new Mutant(candidate, this.programs);
    let simTimeMs = 0;
    const holder = this.programOf(runs[0] ?? reachedBy ?? this.firstHolderOf(candidate));
    const programs = [holder, ...runs.map((scenario) => this.programOf(scenario))];
    if (!programs.every((program) => mutant.compiled(program))) return { status: 'invalid', simTimeMs };
    if (reachedBy === undefined)
      return { status: this.addsMistakes(mutant, holder) ? 'invalid' : 'uncovered', simTimeMs };

    let error: string | undefined;
    for (const scenario of runs) {
      const end = await this.run(scenario, mutant.compiled(this.programOf(scenario))!, signal);
      simTimeMs += end.simTimeMs;
      if (end.killer !== undefined) return { status: 'killed', killedBy: scenario, reason: end.killer, simTimeMs };
      error ??= end.error;
    }
    return error === undefined ? { status: 'survived', simTimeMs } : { status: 'error', reason: error, simTimeMs };
  }

  /** Only a check, or a fault of the PLC, kills. A plugin that throws or a file that cannot be read says nothing. */
  private async run(scenario: number, compiled: CompiledProgram, signal: AbortSignal | undefined): Promise<RunEnd> {
    const stopped = (error: string, simTimeMs: number) =>
      isPlcFault(error) ? { killer: error.slice(error.indexOf('PLC fault')), simTimeMs } : { error, simTimeMs };
    let bench: Bench;
    try {
      bench = this.bench(scenario, compiled);
    } catch (error) {
      if (error instanceof RunError) return stopped(error.message, 0);
      throw error;
    }
    const end = await runUntil(bench, (event) => failureIn(event) !== undefined, signal);
    if ('type' in end) return { killer: failureIn(end), simTimeMs: end.timeMs };
    const { verdict, reason, errors, simTimeMs } = end;
    if (errors[0] !== undefined) return stopped(errors[0], simTimeMs);
    return { killer: verdict === 'PASS' ? undefined : reason, simTimeMs };
  }

  /** Code that nothing calls is not compiled, so it is checked apart. */
  private addsMistakes(mutant: Mutant, program: Program): boolean {
    const { sources, compiled } = program;
    const own = this.ownMistakes.getOrInsertComputed(program, () =>
      countMistakes(sources.map(this.programs.parsed), compiled.dialect),
    );
    return countMistakes(sources.map(mutant.parse), compiled.dialect) > own;
  }

  private watch({ sources, options }: Program) {
    const instrument = new Instrument();
    const exposures = new Map<Candidate, () => Exposure>();
    const parse = (source: SourceFile) => {
      const [path, parsed] = [resolve(source.file), parseFile(source)];
      const own = this.work.candidates.filter(({ file }) => file === path);
      for (const [index, tell] of watchMutations(parsed, own, instrument).entries()) exposures.set(own[index]!, tell);
      return parsed;
    };
    return { compiled: recycling(compile(sources, { ...options, parse, instrument })), instrument, exposures };
  }

  private firstHolderOf({ file }: Candidate): number {
    return this.work.scenarios.findIndex((_, scenario) =>
      this.programOf(scenario).sources.some((source) => resolve(source.file) === file),
    );
  }

  private programOf(scenario: number): Program {
    return this.programs.of(plcEntry(this.scenarioOf(this.work.scenarios[scenario]!)), this.work.program);
  }

  private bench(scenario: number, compiled: CompiledProgram): Bench {
    const { scenarios, program, seed } = this.work;
    const compileProgram = this.programs.compiler(() => compiled);
    return new Bench(this.scenarioOf(scenarios[scenario]!), { program, seed, compileProgram });
  }
}

/** The programs with one mistake made. */
class Mutant {
  private readonly builds = new Map<Program, CompiledProgram>();

  constructor(
    private readonly candidate: Candidate,
    private readonly programs: Programs,
  ) {}

  readonly parse = (source: SourceFile) => {
    const parsed = this.programs.parsed(source);
    return resolve(source.file) === this.candidate.file ? applyMutation(parsed, this.candidate) : parsed;
  };

  /** Undefined if it does not compile. */
  compiled(program: Program): CompiledProgram | undefined {
    try {
      return this.builds.getOrInsertComputed(program, () =>
        recycling(compile(program.sources, { ...program.options, parse: this.parse })),
      );
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }
}
