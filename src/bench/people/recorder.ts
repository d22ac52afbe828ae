import { join } from 'node:path';
import { formatDuration } from '../../core/clock.ts';
import { UserError } from '../../core/errors.ts';
import { parseYaml } from '../../files/yaml.ts';
import { readScenario } from '../../scenario/load.ts';
import { Bench } from '../bench.ts';
import { type Deed, type LiveBench, Refusal } from '../live/index.ts';
import { Run } from '../run.ts';
import type { RecordingView } from './recording-view.ts';
import { benchKeys, scenarioText, setInitial } from './scenario-text.ts';
import { Take } from './take.ts';

export const RECORDING_FILE = 'recording.yaml';
/** Each change makes up to two checks. */
const MOST_ENTRIES = 5000;
const TICKS_BETWEEN_COUNTS = 16;

/** The field values that nothing drives, and so a hand may have set. */
function freeValues({ wiring, signals }: Bench): Map<string, number> {
  const variables = [...signals.declared.values()].filter(({ role }) => role === 'variable');
  const free = [...wiring.inputs.map(({ signal }) => signal), ...variables].filter(({ driver }) => !driver);
  return new Map(free.map(({ name, value }) => [name, value]));
}

/** Turns a session at the bench into a scenario: a hand's actions become steps, and the PLC's answers checks. */
export class HandRecorder {
  private take: Take | undefined;
  private keys: Record<string, unknown> = {};
  private notes: string[] = [];
  private result: { text: string; actions: number; checks: number; replayed: Promise<void> } | undefined;

  /** `closing` ends a replay that is under way. */
  constructor(
    private readonly live: LiveBench,
    private readonly closing: AbortSignal,
  ) {
    live.host.on('deed', (deed) => this.hear(deed));
    live.host.on('bench', () => this.finish('it ended when a scenario or a change of configuration took over'));
  }

  get view(): RecordingView {
    const { take, result, notes } = this;
    if (take) return { state: 'recording', actions: take.hand.all.length, checks: take.changes, notes };
    return { state: result ? 'stopped' : 'none', actions: result?.actions ?? 0, checks: result?.checks ?? 0, notes };
  }

  get scenario(): string {
    if (!this.result) throw new Refusal(this.take ? 'stop the recording first' : 'nothing has been recorded');
    if (this.result.checks > 0) return this.result.text;
    throw new Refusal('the recording has nothing to check: it is too short, or no PLC was polling');
  }

  /** A replay starts cold, so the bench does too. Only the values that a hand has set stay. */
  start(): void {
    const { live } = this;
    if (this.take) throw new Refusal('a recording is under way');
    const values = freeValues(live.bench);
    live.startAfresh();
    const { panel, bench } = live;
    const take = new Take(panel);
    this.take = take;
    this.result = undefined;
    this.keys = { name: 'recording', ...benchKeys(live) };
    this.notes = live.nodes.all.flatMap(({ name, retained }) =>
      Object.keys(retained).length > 0 ? `${name} retains settings that its node file, and so the replay, lacks` : [],
    );
    for (const [name, value] of values) {
      const signal = bench.signals.find(name);
      if (signal && !signal.driver && signal.value !== value) panel.hand.act(name, { action: 'set', value });
    }
    let ticks = 0;
    bench.tick.extend(() => {
      if (this.take !== take) return;
      take.watch();
      if (++ticks % TICKS_BETWEEN_COUNTS > 0 || take.changes + take.hand.all.length < MOST_ENTRIES) return;
      this.finish(`it ended at its limit of ${MOST_ENTRIES} actions and changes`);
    });
  }

  /** Resolves once the scenario has been tried. */
  async stop(): Promise<void> {
    if (!this.take) throw new Refusal('nothing is being recorded');
    this.finish(undefined);
    await this.result!.replayed;
  }

  private hear(deed: Deed): void {
    const { take, live } = this;
    if (!take || deed.type === 'resetStatistics') return;
    if (deed.type === 'write') {
      this.finish('it ended at a write to a Modbus address, which no step can repeat');
      return;
    }
    if (deed.type === 'set' || deed.type === 'pulse' || deed.type === 'ramp') {
      const signal = live.bench.signals.get(deed.signal);
      if (signal.role === 'output') {
        if (take.giveUp(signal)) this.notes.push(`${signal.name} is not checked after it was written by hand`);
        return;
      }
      if (deed.type === 'set' && !take.ticked && setInitial(this.keys, signal, live)) return;
    }
    take.hand.add(deed);
  }

  private finish(why: string | undefined): void {
    const { take, notes, keys } = this;
    if (!take) return;
    this.take = undefined;
    if (why) notes.push(why);
    const checks = take.close();
    const text = scenarioText(
      keys,
      [...take.hand.all, ...checks],
      [
        'Recorded at the bench. Its paths start in the folder of the project, so save it there.',
        `An output may change up to ${formatDuration(take.leeway.tolerance)} earlier or later than it did.`,
        'It shows what the PLC did, right or wrong: read the checks before you rely on them.',
        ...notes.map((note) => `Note: ${note}.`),
      ],
    );
    const replayable = typeof keys.plc === 'object' && checks.length > 0;
    const replayed = replayable ? this.replay(text).then((note) => void notes.push(note)) : Promise.resolve();
    this.result = { text, actions: take.hand.all.length, checks: checks.length, replayed };
  }

  /** Finds out what no recording can know: that another master, an agent or chance had a part in the session. */
  private async replay(text: string): Promise<string> {
    try {
      const bench = new Bench(readScenario(parseYaml(text, join(this.live.project, RECORDING_FILE))));
      const { verdict, reason, checks } = await new Run(bench, { signal: this.closing }, undefined).execute();
      const culprit = checks.find((check) => check.verdict === verdict);
      if (verdict === 'PASS') return 'its replay on the built-in PLC passes';
      return `its replay on the built-in PLC is ${verdict}: ${culprit ? `${culprit.label}: ${culprit.reason}` : reason}`;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return `it cannot be replayed: ${error.message}`;
    }
  }
}
