import type { Signal } from '../../core/signals.ts';
import { referenceOf } from '../../io/reference.ts';
import type { Scaling } from '../../io/scaling.ts';
import { tableOf } from '../../io/transaction.ts';
import type { IoPoint, Recording } from '../../report/document/index.ts';
import type { Bench } from '../bench.ts';
import { InputPoint } from '../points/input-point.ts';
import { OutputPoint } from '../points/output-point.ts';

/** The range that the alias states, or else all that the channel can hold. */
function rangeOf(scaling: Scaling | undefined, { unit }: Signal, stated: readonly number[] | undefined): string {
  if (!scaling) return '';
  const { format, scale, offset } = scaling;
  const ends = stated ?? [format.min, format.max].map((counts) => Number((counts * scale + offset).toPrecision(6)));
  return `${ends.join(' to ')} ${unit ?? ''}`.trim();
}

/** The channels that the scenario uses, and its aliases in the PLC's memory. */
export function ioList({ wiring, signals, scenario }: Bench): IoPoint[] {
  const aliases = { ...scenario.outline.inputs, ...scenario.outline.outputs };
  const joined = [...wiring.inputs, ...wiring.outputs].map(({ signal }) => signal);
  const codes = new Map(wiring.channels.map(({ code, channel }) => [channel, code]));
  const severalUnits = new Set([...codes.keys()].map(({ wire }) => wire.unit)).size > 1;
  return [...new Set([...signals.declared.values(), ...joined])].flatMap((signal): IoPoint[] => {
    const { name, unit = '' } = signal;
    const point = wiring.pointOf(signal);
    const { at, external, bit, range } = aliases[name] ?? {};
    const ofWord = bit === undefined ? '' : ` bit ${bit}`;
    if (point instanceof InputPoint || point instanceof OutputPoint) {
      const whole = wiring.wholeChannel(point);
      const { type, article, slot, wire } = whole;
      const [table, ofRegister] = [tableOf(wire.functionCode), wire.bit === undefined ? '' : `.${wire.bit}`];
      const address = `${severalUnits ? `unit ${wire.unit}, ` : ''}${table} ${wire.address}${ofRegister} (${referenceOf(table, wire.address)})`;
      const [channel, module] = [(codes.get(whole) ?? whole.code) + ofWord, `${article}, slot ${slot}`];
      return [
        { name, type: type.toUpperCase(), channel, module, address, range: rangeOf(point.scaling, signal, range) },
      ];
    }
    if (!point || !aliases[name]) return [];
    const address = external ? `${external.table} ${external.address}` : '';
    return [{ name, type: 'PLC', channel: (at ?? '') + ofWord, module: '', address, range: unit }];
  });
}

/** Each node, with those of its own counters that are not 0. */
export const nodeList = ({ rack }: Bench): Recording['nodes'] =>
  rack.nodes.map(({ name, definition, door }) => {
    const counters = [...door.device.status]
      .filter(([key, read]) => key.startsWith('stats.') && read() !== 0)
      .map(([key, read]) => [key.slice('stats.'.length), read()]);
    return { name, device: definition.device, counters: Object.fromEntries(counters) };
  });
