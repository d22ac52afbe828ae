import { z } from 'zod';
import type { Signal, SignalTable } from '../../core/signals.ts';
import { counted } from '../../core/words.ts';
import type { Entry } from '../../files/entry.ts';
import { actingStatesBetween, COMMANDS, STATES, type State } from '../packml.ts';
import type { Rig } from '../rig.ts';
import { Evidence } from './evidence.ts';
import { checkOptions, type Ledger } from './ledger.ts';
import { Monitor } from './monitor.ts';

export const packmlSchema = z.strictObject({
  state: z.string().describe('The signal that holds the PackML state, from 1 to 17'),
  command: z.string().optional().describe('A signal that may then be set to a command by name, such as Clear'),
  polled: z
    .boolean()
    .optional()
    .describe('Accept acting states that went unseen. Unless given, only on a real PLC or over a modelled network'),
  ...checkOptions,
});

const UNDEFINED = 0;
const POWER_UP_STATES: readonly (State | undefined)[] = ['Aborted', 'Stopped'];

const stateOf = (value: number): State | undefined => STATES[value - 1];
const numbered = (names: readonly string[]) => new Map(names.map((name, index) => [name, index + 1]));

/** The names that a scenario's `packml` gives to the values of a signal. */
export function packmlNames(scenario: Entry, signals: SignalTable, signal: Signal): Map<string, number> | undefined {
  const is = (key: string) =>
    scenario.get('packml').items.some((each) => signals.peek(String(each.get(key).content)) === signal);
  return is('state') ? numbered(STATES) : is('command') ? numbered(COMMANDS) : undefined;
}

/** Fails when a state signal takes a step that PackML does not have. */
export class PackMlMonitor {
  readonly monitor: Monitor;
  private readonly signal: Signal;
  private readonly polled: boolean;
  private readonly overlooksGaps: boolean;
  /** For each pair of states that has come up, the acting states between them. */
  private readonly ways: (State[] | undefined)[][] = STATES.map(() => []);
  private readonly missed = new Map<State, number>();
  private transitions = 0;
  /** The value of the last tick; `UNDEFINED` while there is no state to go on from. */
  private previous = 0;
  private restartsSeen = 0;
  /** Until then, the next change may be the PLC's powering up. */
  private poweringUpUntil = -1;
  /** The state before a restart, while the signal is `UNDEFINED` after it. */
  private restartedFrom = 0;

  constructor(
    entry: Entry,
    networked: boolean,
    private readonly rig: Rig,
    ledger: Ledger,
  ) {
    const { state, command, polled, label, requirement, link } = entry.parse(packmlSchema, 'packml');
    const signal = rig.signals.get(state, entry.get('state').at);
    if (signal.digital) throw entry.get('state').error(`"${state}" is digital, so it cannot hold a PackML state`);
    if (command !== undefined) rig.signals.get(command, entry.get('command').at);
    const witness = rig.witness(signal);
    this.signal = signal;
    this.overlooksGaps = link === 'any';
    this.polled =
      polled ?? (witness !== undefined && (rig.controller === 'external' || (networked && !witness.fetched)));
    const expected = `${state} follows the PackML state model`;
    const check = ledger.declare({ kind: 'invariant', expected, label, requirement, at: entry.at }, 'sequence');
    this.monitor = new Monitor(check, new Evidence([signal], rig, link), rig);
  }

  watch(): void {
    const { monitor, rig } = this;
    if (this.restartsSeen !== rig.plcRestarts) {
      this.restartsSeen = rig.plcRestarts;
      this.poweringUpUntil = rig.clock.now + rig.linkTimeout;
    }
    if (monitor.broken) monitor.recover();
    monitor.evidence.rely();
    if (!monitor.evidence.sound) {
      monitor.castDoubt();
      this.previous = UNDEFINED;
    } else if (this.signal.value !== this.previous) this.changed(this.signal.value);
  }

  close(): void {
    const missedStates = [...this.missed.values()].reduce((sum, count) => sum + count, 0);
    const which = [...this.missed].map(([state, count]) => `${state} ${count}`).join(', ');
    const seen = counted(this.transitions, 'legal transition');
    this.monitor.close(
      this.monitor.exercised ? undefined : `"${this.signal.name}" never went from one state to another`,
      {
        actual: missedStates > 0 ? `${seen}; acting states missed between polls: ${which}` : seen,
        ...(this.polled && { missedStates }),
      },
    );
  }

  private changed(value: number): void {
    const before = this.previous || this.restartedFrom;
    const [from, to] = [stateOf(before), stateOf(value)];
    const restarted = this.restartedFrom !== UNDEFINED || this.rig.clock.now <= this.poweringUpUntil;
    this.restartedFrom = restarted && value === UNDEFINED ? before : UNDEFINED;
    this.poweringUpUntil = -1;
    this.previous = value;
    if (value === UNDEFINED && (restarted || this.clearedByNode())) return;
    if (!to) this.fail(`${this.signal.name} ${value}, which is no PackML state`);
    else if (from && from !== to && !(restarted && POWER_UP_STATES.includes(to))) {
      const known = this.ways[before - 1]!;
      known[value] ??= actingStatesBetween(from, to);
      const way = known[value];
      if (!way || (way.length > 0 && !this.polled)) {
        const skipping = way ? `, skipping ${way.join(' and ')}` : '';
        this.fail(`${this.signal.name} went from ${from} (${before}) to ${to} (${value})${skipping}`);
        return;
      }
      this.transitions++;
      this.monitor.exercised = true;
      for (const state of way) this.missed.set(state, (this.missed.get(state) ?? 0) + 1);
    }
  }

  /** A watchdog or a bus fault zeroes an output without the PLC's having any part in it. */
  private clearedByNode(): boolean {
    const by = this.rig.witness(this.signal)?.changedBy ?? 'PLC';
    if (by === 'PLC') return false;
    const reason = `a ${by} cleared "${this.signal.name}", so its states went unseen; "link: any" overlooks that`;
    if (!this.overlooksGaps) this.monitor.castDoubt(reason);
    return true;
  }

  private fail(actual: string): void {
    if (this.monitor.violate()) this.monitor.describe(this.signal.name, this.signal.value, 0, () => actual);
  }
}
