import type { Bench } from '../bench/bench.ts';
import { Scaling } from '../bench/points/scaling.ts';
import type { Signal } from '../core/signals.ts';
import { isDigital, isInput, readChannel } from '../io/channel.ts';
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

/** Channels and statuses are read from the device: naming them would join them to the run, and change its record. */
function deviceNodes({ rack, signals }: Bench): ModelNode[] {
  return rack.nodes.flatMap(({ name: node, door }) => {
    const prefix = rack.nodes.length > 1 ? `${node}.` : '';
    const channels = door.device.channels.flatMap((channel) => {
      const { type, code, name = code, unit, description } = channel;
      const joined = signals.peek(prefix + code);
      if (joined && signals.declared.has(joined.name)) return [];
      const words = door.device.image[isInput(type) ? 'inputs' : 'outputs'];
      const scaling = isDigital(type) ? undefined : new Scaling(channel.format, channel.scaling);
      const seen = () => (scaling ? scaling.decode(readChannel(words, channel)) : readChannel(words, channel));
      const read = () => signals.peek(prefix + code)?.value ?? seen();
      const free = signals.declared.has(prefix + name) ? code : name;
      return [signalNode({ name: prefix + free, digital: isDigital(type), unit }, description, read)];
    });
    const statuses = [...door.device.status.keys()].map(
      (name) => [name, () => door.device.status.get(name)!()] as const,
    );
    const status = [...statuses, ['connections', () => door.connections] as const].map(([name, read]) =>
      signalNode({ name: `${prefix}device.${name}`, digital: false, unit: undefined }, undefined, read),
    );
    return [...channels, ...status];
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
