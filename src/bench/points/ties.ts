import { RunError } from '../../core/errors.ts';
import type { SignalTable } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { readChannel, wordsOf, writeChannel } from '../../io/channel.ts';
import type { SoftPlc, Tie } from '../../plc/soft-plc.ts';
import { InputPoint } from './input-point.ts';
import { OutputPoint } from './output-point.ts';
import { storeIn } from './plc-points.ts';
import { PairPoint } from './special-outputs.ts';
import type { Wiring } from './wiring.ts';

/**
 * One line of `bind:`. A channel still travels over the link, so forces and faults reach the variable. An integer
 * variable gets counts, as it would from the real module, and a real one gets engineering units.
 */
export function tieVariable(path: string, entry: Entry, plc: SoftPlc, signals: SignalTable, wiring: Wiring): Tie {
  const variable = plc.program.variable(path, entry.at);
  const signal = signals.get(String(entry.content), entry.at);
  const point = wiring.pointOf(signal);
  if (signal.role === 'variable' || signal.role === 'status' || point instanceof PairPoint) {
    const copy = () => storeIn(variable, variable.digital ? Number(signal.value !== 0) : signal.value);
    return { channel: undefined, when: 'beforeScan', copy };
  }
  if (!(point instanceof InputPoint || point instanceof OutputPoint)) {
    throw entry.error(`"${signal.name}" is in the PLC's memory already, so nothing can be bound to it`);
  }
  if (variable.digital !== signal.digital) {
    const [variableIs, signalIs] = signal.digital ? ['a number', 'digital'] : ['a BOOL', 'analog'];
    throw entry.error(`${path} is ${variableIs}, but "${signal.name}" is ${signalIs}`);
  }

  const { scaling } = point;
  const channel = wiring.wholeChannel(point);
  const { index, size } = plc.ioMap.addressOf(channel);
  const area = plc.ioMap.areaOf(channel, plc.program.memory);
  if (!plc.ioMap.has(channel)) throw entry.error(`the PLC sees "${signal.name}" only through the module's own words`);
  if (index + wordsOf(channel) > area.length) throw entry.error(`"${signal.name}" lies beyond the PLC's memory`);
  const words = area as Uint16Array;
  const inMemory = { ...point.channel, word: index, mask: size === 'X' ? 1 : point.channel.mask };
  const isSignedWord = variable.min < 0 && scaling?.format.signed && !scaling.format.wide;

  if (point instanceof InputPoint) {
    const fromRaw = (raw: number) => {
      if (!scaling) return raw;
      return variable.integer ? (isSignedWord ? (raw << 16) >> 16 : raw) : scaling.decode(raw);
    };
    return { channel, when: 'beforeScan', copy: () => storeIn(variable, fromRaw(readChannel(words, inMemory))) };
  }
  const toRaw = (value: number) => {
    if (!Number.isFinite(value)) throw new RunError(`${path} is ${value}, which is not a number`, entry.at);
    return !scaling || variable.integer ? value : scaling.encode(scaling.counts(value));
  };
  return { channel, when: 'afterScan', copy: () => writeChannel(words, inMemory, toRaw(variable.get())) };
}
