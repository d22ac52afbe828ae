import { EventEmitter } from 'node:events';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RunResult } from '../../report/result.ts';
import { freshFolder, unusedPath } from '../../report/result-files.ts';
import type { Scenario } from '../../scenario/load.ts';
import { Bench, type BenchOptions } from '../bench.ts';
import type { ExternalPlc } from '../external.ts';
import { nodeEntries } from '../rack.ts';
import { Run } from '../run.ts';
import type { Agent } from '../ticking.ts';
import type { BenchHost } from './bench-host.ts';
import { Refusal } from './hand-rules.ts';
import type { PoweredNodes } from './nodes.ts';
import { reviewAliases } from './orphans.ts';
import { watchOtherMasters } from './other-masters.ts';
import { ScenarioProgress } from './progress.ts';
import { ProjectScenarios } from './project-scenarios.ts';
import { onNodes } from './served-scenario.ts';
import type { ScenarioFile, ScenarioView } from './views.ts';

export interface RunsSetup {
  readonly host: BenchHost;
  readonly nodes: PoweredNodes;
  readonly external: ExternalPlc;
  readonly benchOptions: BenchOptions;
  readonly project: string;
  /** Each run gets a new folder in this one; in `out` unless given. */
  readonly out: string | undefined;
}

const NONE: ScenarioView = { state: 'none', checks: [], checkCount: 0, files: [] };

/** Runs the project's scenarios on a live bench, one at a time, in real time and on the same connections. */
export class ScenarioRuns extends EventEmitter<{ finished: [result: RunResult] }> {
  private readonly project: ProjectScenarios;
  private progress: ScenarioProgress | undefined;
  private current: { bench: Bench; aborted: AbortController } | undefined;

  constructor(private readonly setup: RunsSetup) {
    super();
    this.project = new ProjectScenarios(setup.project, () => this.running !== undefined);
  }

  get running(): Bench | undefined {
    return this.current?.bench;
  }

  /** The scenario under way, or else the last one. */
  get view(): ScenarioView {
    return this.progress?.view ?? NONE;
  }

  /** Where the last scenario's result files are. */
  get folder(): string | undefined {
    return this.progress?.folder;
  }

  list(): Promise<ScenarioFile[]> {
    return this.project.list();
  }

  refuseWhileRunning(what: string): void {
    if (this.running)
      throw new Refusal(`${what} while the scenario ${this.running.scenario.name} runs; abort it first`);
  }

  /** Starts one of `list`, by its file or its name; or a scenario that is already loaded. */
  start(wanted: string | Scenario): void {
    this.refuseWhileRunning('another scenario cannot start');
    const { host, nodes } = this.setup;
    const written = typeof wanted === 'string' ? this.project.load(wanted) : wanted;
    const [orphan] = reviewAliases(written, nodes.all).orphans.values();
    if (orphan) throw new Refusal(orphan);
    const options = this.optionsFor(written);
    // On nodes of its own, so that a mistake in the files disturbs nothing.
    const trial = new Bench(onNodes(written, nodes.all), options);
    trial.close();
    const remarks = this.remarksOn(written);

    host.park();
    this.cleanNodes(trial.controller === 'builtin');
    try {
      this.begin(nodes.assemble(written, options), remarks);
    } catch (error) {
      host.rebuild({});
      throw error;
    }
  }

  /** The run ends as ERROR, with its result files written. */
  abort(): void {
    if (!this.current) throw new Refusal('no scenario is running');
    this.current.aborted.abort();
  }

  /** A scenario with a program tests the real PLC instead, if that is what the bench is serving. */
  private optionsFor({ root }: Scenario): BenchOptions {
    const { benchOptions, host, nodes } = this.setup;
    const mastered =
      host.panel.bench.controller !== 'builtin' && nodes.rack.nodes.some(({ door }) => door.connections > 0);
    const real = benchOptions.plc === undefined && mastered && root.get('plc').content !== 'none';
    return real ? { ...benchOptions, plc: 'external' } : benchOptions;
  }

  /** Where the run differs from what `run` would make of the same files. */
  private remarksOn(written: Scenario): string[] {
    const { all } = this.setup.nodes;
    const own = nodeEntries(written, undefined).map(({ entry }) => entry.value);
    return all.flatMap(({ name, document, edits, retained }) => {
      const settings = Object.entries(retained).map(([key, value]) => `${key} ${value}`);
      const foreign = !own.some((each) => isDeepStrictEqual(each, document));
      return [
        ...(edits ? [`${name} has changes that are not in its node file`] : []),
        ...(foreign && !edits ? [`${name} is served in place of the scenario's own node`] : []),
        ...(settings.length > 0
          ? [`${name} retains settings that are not in its node file: ${settings.join(', ')}`]
          : []),
      ];
    });
  }

  /** Takes back what hands have written. The built-in PLC starts cold, so its nodes do too. */
  cleanNodes(cold: boolean): void {
    const { nodes, host } = this.setup;
    nodes.renew(cold ? nodes.all : []);
    for (const { door } of nodes.rack.nodes) host.commanded.restore(door);
  }

  private begin(bench: Bench, remarks: readonly string[]): void {
    const { host, out, external } = this.setup;
    const fresh = freshFolder(bench.scenario.name);
    const folder = out === undefined ? fresh : unusedPath(join(out, basename(fresh)));
    const aborted = new AbortController();
    const controls: { signal: AbortSignal; agent: Agent | undefined; realTime: true } = {
      signal: aborted.signal,
      agent: undefined,
      realTime: true,
    };
    host.hear(bench);
    const run = new Run(bench, controls, folder);
    const progress = new ScenarioProgress(bench, this.project.shown(bench.scenario.file));
    for (const detail of remarks) {
      bench.interventions.list({ action: 'configuration', target: 'the bench', detail });
      bench.events.emit({ type: 'warning', message: `warning: ${detail}` });
    }
    if (bench.controller === 'builtin') watchOtherMasters(bench);
    this.progress = progress;
    this.current = { bench, aborted };

    host.install(bench, { isAsking: () => bench.script.prompts.waiting }, async (stopped, agent) => {
      Object.assign(controls, { agent, signal: AbortSignal.any([stopped, aborted.signal]) });
      const real = bench.controller === 'external';
      if (real) host.tell('log', 'waiting for the PLC to poll');
      const result = await run.execute(real ? () => external.awaitPlc(bench, controls.signal) : undefined);
      progress.finish(result);
      this.current = undefined;
      if (!stopped.aborted) host.rebuild({ renewed: bench.controller === 'builtin' ? this.setup.nodes.all : [] });
      this.emit('finished', result);
    });
  }
}
