import { UserError } from '../../core/errors.ts';
import type { Signal } from '../../core/signals.ts';
import type { Bench } from '../bench.ts';

/** A request that is well formed, but not allowed as things stand. */
export class Refusal extends UserError {}

/** Says that a bench runs a scenario, whose verdict a hand must not be able to improve. */
export interface UnderTest {
  /** Whether the scenario is asking a person to act. */
  isAsking(): boolean;
}

/** What a hand may do to a bench. */
export class HandRules {
  constructor(
    private readonly bench: Bench,
    private readonly test: UnderTest | undefined,
  ) {}

  /** A signal has one driver. During a scenario a hand is left only the field values that have none. */
  allowDriving({ name, driver, role }: Signal): void {
    if (driver !== undefined) {
      const way = this.test ? ', so it cannot be changed while the scenario runs' : '; force it to override that';
      throw new Refusal(`"${name}" is driven by ${driver}${way}`);
    }
    if (role === 'output' || role === 'plc') this.refuseInTest(`"${name}" cannot be changed`);
  }

  refuseInTest(what: string): void {
    if (this.test) throw new Refusal(`${what} while the scenario ${this.bench.scenario.name} runs; abort it first`);
  }

  /** Puts a change into the scenario's report. */
  note(target: string, detail: string): void {
    if (!this.test) return;
    const { interventions, events } = this.bench;
    const asked = this.test.isAsking();
    interventions.list({ action: asked ? 'by hand, as asked' : 'by hand', target, detail });
    if (asked) return;
    const reason = `"${target}" was changed by hand while no prompt asked for it`;
    interventions.spoil(reason);
    events.emit({ type: 'warning', message: `warning: this run can no longer pass: ${reason}` });
  }
}
