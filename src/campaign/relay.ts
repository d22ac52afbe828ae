import type { RunControls } from '../bench/ticking.ts';
import type { BenchEvent } from '../core/events.ts';
import type { RunResult } from '../report/result.ts';
import type { FileCoverage } from '../st/coverage.ts';

type ProgressState = Parameters<NonNullable<RunControls['onProgress']>>[0];

/** What a run tells of itself while it goes on. */
export type RunNote = { event: BenchEvent } | { progress: ProgressState } | { coverage: FileCoverage[] };

export interface SuiteListeners extends Pick<RunControls, 'onEvent' | 'onProgress'> {
  readonly onResult?: ((result: RunResult) => void) | undefined;
}

/** Passes on what runs tell as if they ran one after another. The first unfinished one is heard live. */
export class Relay {
  readonly results: RunResult[] = [];
  private readonly held = new Map<number, BenchEvent[]>();
  private readonly early = new Map<number, RunResult>();
  private readonly running = new Map<number, ProgressState>();
  private finishedMs = 0;

  constructor(
    private readonly count: number,
    private readonly listeners: SuiteListeners,
    private readonly onCoverage?: (files: FileCoverage[]) => void,
  ) {}

  note(run: number, note: RunNote): void {
    if ('coverage' in note) this.onCoverage?.(note.coverage);
    else if ('progress' in note) {
      this.running.set(run, note.progress);
      this.listeners.onProgress?.(this.count === 1 ? note.progress : this.progress);
    } else if (run === this.results.length) this.listeners.onEvent?.(note.event);
    else if (this.held.has(run)) this.held.get(run)!.push(note.event);
    else this.held.set(run, [note.event]);
  }

  result(run: number, result: RunResult): void {
    const { results, early, held, listeners } = this;
    this.running.delete(run);
    this.finishedMs += result.simTimeMs;
    early.set(run, result);
    for (let next = early.get(results.length); next; next = early.get(results.length)) {
      early.delete(results.length);
      results.push(next);
      listeners.onResult?.(next);
      for (const event of held.get(results.length) ?? []) listeners.onEvent?.(event);
      held.delete(results.length);
    }
  }

  private get progress(): ProgressState {
    let [simTimeMs, done] = [this.finishedMs, this.results.length + this.early.size];
    for (const state of this.running.values()) {
      simTimeMs += state.simTimeMs;
      done += Math.min(1, state.share ?? 0);
    }
    return { simTimeMs, share: done / this.count };
  }
}
