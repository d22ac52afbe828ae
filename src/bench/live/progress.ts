import { readdirSync } from 'node:fs';
import type { BenchEvent, CheckResult } from '../../core/events.ts';
import type { Bench } from '../bench.ts';
import type { ScenarioView } from './views.ts';

/** Follows the scenario that a bench runs. */
export class ScenarioProgress {
  /** Where its results are. */
  folder: string | undefined;
  private files: string[] = [];
  private step: ScenarioView['step'];
  private outcome: Pick<ScenarioView, 'verdict' | 'reason'> | undefined;
  private checks: CheckResult[] | undefined;

  /** `file` is the scenario's, as it is to be shown. */
  constructor(
    private readonly bench: Bench,
    private readonly file = bench.scenario.file,
  ) {
    bench.events.listen((event) => this.hear(event));
  }

  /** Takes the run's last word, once its files are written. */
  finish(result: Required<Pick<ScenarioView, 'verdict' | 'reason' | 'checks'>> & { host: { out?: string } }): void {
    const { verdict, reason, checks, host } = result;
    this.outcome = { verdict, reason };
    this.checks = checks;
    this.folder = host.out;
    this.files = host.out === undefined ? [] : readdirSync(host.out).sort();
  }

  get view(): ScenarioView {
    const { outcome, file, files, step } = this;
    const { scenario, script, ending } = this.bench;
    const decided = () => script.checks.filter(({ verdict }) => verdict).map(({ result }) => result);
    const checks = this.checks ?? decided();
    const common = { name: scenario.name, file, checks, files };
    if (outcome) return { state: 'finished', ...common, checkCount: checks.length, ...outcome };
    const { progress } = ending;
    return {
      state: 'running',
      ...common,
      checkCount: script.checks.length,
      ...(step && { step }),
      ...(progress !== undefined && { progress: Math.min(1, Math.round(progress * 1000) / 1000) }),
    };
  }

  private hear(event: BenchEvent): void {
    if (event.type === 'step') this.step = { text: event.message, source: event.source };
  }
}
