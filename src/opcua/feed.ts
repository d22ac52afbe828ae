import type { Bench } from '../bench/bench.ts';
import { Refusal } from '../bench/live/hand-rules.ts';
import { UserError } from '../core/errors.ts';
import { formatValue } from '../core/signals.ts';
import { modelOf } from './model.ts';
import { type FromServer, type Line, type ModelNode, SAMPLE_MS, type ToServer, type WriteOutcome } from './protocol.ts';

/** Sets a signal for a client. It throws a `UserError` to refuse. */
export type Setter = (signal: string, value: number) => void;

/** The bench's end of the line. It copies values between ticks, so each sample is of one moment. */
export class Feed {
  private bench: Bench | undefined;
  private set: Setter | undefined;
  private nodes: readonly ModelNode[] = [];
  /** For each message that the server has yet to show, who waits for that. */
  private readonly waiting: ((() => void) | undefined)[] = [];
  private readonly timer = setInterval(() => this.sample(), SAMPLE_MS).unref();

  constructor(private readonly line: Line<ToServer, FromServer>) {
    line.on('message', (message) => {
      if (message.type === 'shown') this.waiting.shift()?.();
      if (message.type !== 'write') return;
      line.postMessage({ type: 'written', ticket: message.ticket, outcome: this.write(message.id, message.value) });
    });
  }

  /** Resolves once clients can see this bench in place of the last. Without `set`, nothing is writable. */
  show(bench: Bench, set?: Setter): Promise<void> {
    this.bench = bench;
    this.nodes = modelOf(bench, set !== undefined);
    this.set = set;
    this.line.postMessage({ type: 'nodes', nodes: this.nodes.map(({ spec }) => spec), values: this.values() });
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  stop(): void {
    clearInterval(this.timer);
    this.waiting.length = 0;
    this.sample();
    this.line.postMessage({ type: 'stop' });
  }

  /** A server that is behind gets fewer samples, and no backlog. */
  private sample(): void {
    if (!this.bench || this.waiting.length > 0) return;
    this.waiting.push(undefined);
    this.line.postMessage({ type: 'values', values: this.values(), time: Date.now() });
  }

  private values(): Float64Array {
    const { nodes } = this;
    const values = new Float64Array(nodes.length);
    for (let index = 0; index < nodes.length; index++) values[index] = nodes[index]!.read?.() ?? 0;
    return values;
  }

  private write(id: string, value: number): WriteOutcome {
    const target = this.nodes.find(({ spec }) => spec.id === id)?.target;
    if (!target) return 'BadInvalidState';
    const log = (deed: string) => this.bench!.events.emit({ type: 'log', message: `an OPC UA client ${deed}` });
    try {
      this.set!(target.name, value);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      log(`was refused: ${error.message}`);
      return error instanceof Refusal ? 'BadInvalidState' : 'BadOutOfRange';
    }
    log(`set ${target.name} = ${formatValue(target, value)}`);
    return 'Good';
  }
}
