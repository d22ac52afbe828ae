import { RunError, UserError } from '../../core/errors.ts';
import type { Scenario } from '../../scenario/load.ts';
import { Bench, type BenchOptions } from '../bench.ts';
import type { PoweredNodes } from './nodes.ts';
import { reviewAliases } from './orphans.ts';
import { emptyScenario, namesOf, withoutAliases } from './served-scenario.ts';

export interface Failure {
  readonly reason: string;
  /** The bench that failed had no plant any more, so even its aliases must go. */
  readonly again: boolean;
}

export interface IdleBench {
  readonly bench: Bench;
  /** What keeps the plant from being as its files say. */
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
}

/**
 * The bench that runs while no scenario does. Whatever was done to the nodes, there is one: if the plant no longer
 * fits them, or has `failed`, they are served without it.
 */
export function idleBench(plant: Scenario, nodes: PoweredNodes, options: BenchOptions, failed?: Failure): IdleBench {
  const { orphans, shifts: warnings } = reviewAliases(plant, nodes.all);
  const whole = withoutAliases(plant, (name) => orphans.has(name));
  const errors = [...orphans.values()];
  const stopped = (reason: string) => errors.push(`the plant and the built-in PLC are stopped: ${reason}`);
  const attempt = (scenario: Scenario, extras: BenchOptions): Bench | Error => {
    try {
      return nodes.assemble(scenario, extras);
    } catch (error) {
      if (!(error instanceof UserError || error instanceof RunError)) throw error;
      return error;
    }
  };

  if (failed) stopped(failed.reason);
  else {
    const bench = attempt(whole, options);
    if (bench instanceof Bench) return { bench, errors, warnings };
    stopped(bench.message);
  }
  const named = failed?.again ? undefined : attempt(namesOf(whole), {});
  if (named instanceof Bench) return { bench: named, errors, warnings };
  return { bench: nodes.assemble(emptyScenario(plant.name, plant.file), {}), errors, warnings };
}
