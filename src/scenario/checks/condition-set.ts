import { z } from 'zod';
import { suggest } from '../../core/errors.ts';
import type { Signal } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { literalSchema } from '../literal.ts';
import type { Rig } from '../rig.ts';
import { type Condition, parseCondition } from './condition.ts';

export const conditionsSchema = z
  .record(z.string(), literalSchema)
  .describe('Signals and what each must be: ON, OFF, RISING, FALLING, a number, ">= 1000", "10..20" or "1000 +- 5"');

/** Conditions that must hold together. */
export class ConditionSet {
  /** The usual case, which needs no loop. */
  private readonly only: Condition | undefined;

  constructor(readonly conditions: readonly Condition[]) {
    this.only = conditions.length === 1 ? conditions[0] : undefined;
  }

  /** `options` are the other keys that the map may have, to suggest for a name that is no signal. */
  static parse(entry: Entry, rig: Rig, options: readonly string[] = []): ConditionSet {
    const conditions = [...entry.fields].map(([name, written]) => {
      const hint = suggest(name, options);
      if (hint.startsWith('did you mean') && !rig.signals.find(name, written.at)) {
        throw written.error(`unknown key or signal "${name}"; ${hint}`);
      }
      return parseCondition(rig.signals.get(name, written.at), written, rig);
    });
    if (conditions.length === 0) throw entry.error('there is no condition here; write one such as { pump: ON }');
    return new ConditionSet(conditions);
  }

  get signals(): Signal[] {
    return this.conditions.map(({ signal }) => signal);
  }

  get hasEdge(): boolean {
    return this.conditions.some(({ edge }) => edge !== 0);
  }

  get text(): string {
    return this.conditions.map(({ text }) => text).join(' and ');
  }

  get actual(): string {
    return this.conditions.map(({ actual }) => actual).join(', ');
  }

  /** The part that a silent PLC has no say in. */
  inTheField(rig: Rig): ConditionSet {
    return new ConditionSet(this.conditions.filter(({ edge, signal }) => !edge && !rig.witness(signal)));
  }

  restart(): void {
    for (const condition of this.conditions) condition.restart();
  }

  holds(): boolean {
    const { conditions, only } = this;
    if (only) return only.holds();
    let all = true;
    // No early exit: every edge must see every tick.
    for (let index = 0; index < conditions.length; index++) if (!conditions[index]!.holds()) all = false;
    return all;
  }

  peek(): boolean {
    return this.conditions.every((condition) => condition.peek());
  }
}
