import type { Bench } from '../bench/bench.ts';
import { UserError } from '../core/errors.ts';
import { formatValue } from '../core/signals.ts';
import { modelOf } from './model.ts';
import { type FromServer, type Line, type ModelNode, SAMPLE_MS, type ToServer } from './protocol.ts';

/** The bench's end of the line. It copies values between ticks, so each sample is of one moment. */
export class Feed {
  private bench: Bench | undefined;
  private nodes: readonly ModelNode[] = [];
  /** For each message that the server has yet to show, who waits for that. */
  private readonly waiting: ((() => void) | undefined)[] = [];
  private readonly timer = setInterval(() => this.sample(), SAMPLE_MS).unref();

  constructor(
    private readonly line: Line<ToServer, FromServer>,
    private readonly takesCommands: boolean,
  ) {
    line.on('message', (message) => {
      if (message.type === 'shown') this.waiting.shift()?.();
      if (message.type !== 'write') return;
      line.postMessage({ type: 'written', ticket: message.ticket, accepted: this.write(message.id, message.value) });
    });
  }

  /** Resolves once clients can see this bench in place of the last. */
  show(bench: Bench): Promise<void> {
    this.bench = bench;
    this.nodes = modelOf(bench, this.takesCommands);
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

  private write(id: string, value: number): boolean {
    const target = this.nodes.find(({ spec }) => spec.id === id)?.target;
    if (!target || !Number.isFinite(value)) return false;
    try {
      this.bench!.prepare({ type: 'set', signal: target.name, value }, undefined)();
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
    const message = `an OPC UA client set ${target.name} = ${formatValue(target, value)}`;
    this.bench!.events.emit({ type: 'log', message });
    return true;
  }
}
