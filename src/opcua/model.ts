import type { Bench } from '../bench/bench.ts';
import { BenchChannels } from '../bench/live/channels.ts';
import type { Signal } from '../core/signals.ts';
import { isDigital } from '../io/channel.ts';
import type { ModelNode } from './protocol.ts';
import { workUnitNodes } from './work-unit-nodes.ts';

const SIGNALS = 'Signals';

/** What the bench fetches from a PLC goes stale when the PLC falls silent. */
function readerOf({ wiring, linkTimeout }: Bench, signal: Signal): () => number {
  const witness = wiring.pointOf(signal)?.witness;
  if (!witness?.fetched) return () => signal.value;
  return () => (witness.silence > linkTimeout ? Number.NaN : signal.value);
}

function signalNode(
  { name, digital, unit }: Pick<Signal, 'name' | 'digital' | 'unit'>,
  description: string | undefined,
  read: () => number,
): ModelNode {
  const type = digital ? 'Boolean' : 'Double';
  return { spec: { id: `${SIGNALS}.${name}`, parent: SIGNALS, name, description, type, unit }, read };
}

/** What has no alias is read from the device: naming it would join it to the run, and change the run's record. */
function deviceNodes(bench: Bench): ModelNode[] {
  const { rack, signals } = bench;
  const channels = new BenchChannels(bench);
  return rack.nodes.flatMap((node) => {
    const prefix = rack.nodes.length > 1 ? `${node.name}.` : '';
    const own = channels.on(node).flatMap((each) => {
      if (each.point && signals.declared.has(each.point.signal.name)) return [];
      const { type, code, name = code, unit, description, encoding } = each.channel;
      if (encoding?.format === 'string') return [];
      const free = signals.declared.has(prefix + name) ? code : name;
      // Something may name it later, and then holds its true value.
      const read = () => signals.peek(each.key)?.value ?? each.value;
      return signalNode({ name: prefix + free, digital: isDigital(type), unit }, description, read);
    });
    const { door } = node;
    const statuses = [...door.device.status, ['connections', () => door.connections] as const].map(([name, read]) =>
      signalNode({ name: `${prefix}device.${name}`, digital: false, unit: undefined }, undefined, read),
    );
    return [...own, ...statuses];
  });
}

/** Every signal of a bench, and its work unit if it has one. Parents come before their children. */
export function modelOf(bench: Bench, takesCommands: boolean): ModelNode[] {
  const { inputs, outputs } = bench.scenario.outline;
  const declared = [...bench.signals.declared.values()].map((signal) =>
    signalNode(signal, (inputs?.[signal.name] ?? outputs?.[signal.name])?.description, readerOf(bench, signal)),
  );
  const named = new Set(declared.map(({ spec }) => spec.id));
  const { workUnit, script } = bench;
  const read = (signal: Signal) => readerOf(bench, signal);
  return [
    { spec: { id: SIGNALS, parent: undefined, name: SIGNALS, description: 'The true value of every signal' } },
    ...declared,
    ...deviceNodes(bench).filter(({ spec }) => !named.has(spec.id)),
    ...(workUnit ? workUnitNodes(workUnit, { meter: script.oee, readerOf: read, takesCommands }) : []),
  ];
}
