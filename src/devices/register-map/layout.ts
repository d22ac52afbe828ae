import { formatPosition, suggest } from '../../core/errors.ts';
import type { Entry } from '../../files/entry.ts';
import { type Channel, type ChannelType, isDigital, isInput, wordsOf } from '../../io/channel.ts';
import { referenceOf } from '../../io/reference.ts';
import { FunctionCode, type Table } from '../../io/transaction.ts';
import { type Cell, MemoryPlan } from '../mapped/memory-plan.ts';
import { holdsBits, type Point } from './points.ts';
import { checkRawRange, initialWords, rawValueOf, valueTraits } from './values.ts';

export const DEFAULT_UNIT = 1;

export const READ_WITH: Record<Table, number> = {
  coil: FunctionCode.ReadCoils,
  discrete: FunctionCode.ReadDiscreteInputs,
  input: FunctionCode.ReadInputRegisters,
  holding: FunctionCode.ReadHoldingRegisters,
};

const whereIs = ({ entry: { at } }: Point, from: Entry): string =>
  at.file === from.at.file && at.line !== undefined ? `line ${at.line}` : formatPosition(at);

/** Hands each point its code, its place in the PLC's memory and its words, in the order of the list. */
class Placer {
  readonly plan = new MemoryPlan();
  private readonly positions: Record<ChannelType, number> = { di: 0, do: 0, ai: 0, ao: 0 };
  /** For each type, its units in order, and how many points each has so far. */
  private readonly counts: Record<ChannelType, Map<number, number>> = {
    di: new Map(),
    do: new Map(),
    ai: new Map(),
    ao: new Map(),
  };
  private readonly occupants = new Map<Cell, Point[]>();

  constructor(private readonly functionCodes: readonly number[]) {}

  place(point: Point): Channel {
    const { name, type, address, bit, unit_id: unit = DEFAULT_UNIT, ...spec } = point.spec;
    const traits = valueTraits(point);
    checkRawRange(point, traits);
    const word = this.occupy(point, wordsOf(traits));
    const channel: Channel = {
      type,
      name,
      article: `unit ${unit}`,
      slot: [...this.plan.units.keys()].indexOf(unit),
      auxiliary: false,
      ...(spec.format === 'string'
        ? { code: name, module: 0, index: 0, position: 0 }
        : this.number(type, unit, traits)),
      word,
      mask: isDigital(type) ? 1 << (bit ?? 0) : 0xffff,
      ...traits,
      wire: {
        unit,
        functionCode: this.functionFor(point, wordsOf(traits)),
        address,
        ...(bit !== undefined && { bit }),
      },
      readBackAddress: isInput(type) ? undefined : address,
      unit: spec.unit,
      description: spec.description,
      preset: spec.initial !== undefined,
      momentary: spec.momentary ?? false,
    };
    const words = this.plan.words[isInput(type) ? 'inputs' : 'outputs'];
    for (const [offset, initial] of initialWords(point, channel).entries()) words[word + offset]!.initial |= initial;
    return channel;
  }

  private functionFor({ spec: { name, type, table }, entry }: Point, words: number): number {
    const { WriteMultipleCoils, WriteSingleCoil, WriteMultipleRegisters, WriteSingleRegister } = FunctionCode;
    const writes = holdsBits(table)
      ? [WriteMultipleCoils, WriteSingleCoil]
      : [WriteMultipleRegisters, WriteSingleRegister];
    const fitting = isInput(type) ? [READ_WITH[table]] : writes.slice(0, words > 1 ? 1 : 2);
    const served = fitting.find((code) => this.functionCodes.includes(code));
    if (served) return served;
    throw entry.error(`"${name}" needs function ${fitting.join(' or ')}, which "function_codes" leaves out`);
  }

  private number(type: ChannelType, unit: number, traits: Pick<Channel, 'encoding'>) {
    const counts = this.counts[type];
    const index = counts.get(unit) ?? 0;
    counts.set(unit, index + 1);
    const module = [...counts.keys()].indexOf(unit);
    const position = this.positions[type];
    this.positions[type] += wordsOf(traits);
    return { code: `${type.toUpperCase()}${module}.${index}`, module, index, position };
  }

  /** Returns the point's first word. Only different bits of one register can share an address. */
  private occupy(point: Point, count: number): number {
    const { name, type, table, address, bit, unit_id: unit = DEFAULT_UNIT } = point.spec;
    if (address + count > 0x1_0000)
      throw point.entry.error(`"${name}" takes ${count} registers, and so runs past address 65535`);
    const cells = this.plan.unit(unit)[table];
    for (let taken = address; taken < address + count; taken++) {
      const cell = cells.get(taken);
      if (!cell) continue;
      const others = this.occupants.get(cell)!;
      const rival = others.find(({ spec }) => bit === undefined || (spec.bit ?? bit) === bit || spec.type !== type);
      if (rival) throw this.overlap(point, rival, `${table} ${taken} (${referenceOf(table, taken)}) of unit ${unit}`);
      others.push(point);
      return cell.word;
    }
    const area = isInput(type) ? 'inputs' : 'outputs';
    const first = this.plan.allocate(area, count);
    for (let offset = 0; offset < count; offset++) {
      const part = bit !== undefined ? ' and its neighbours' : offset > 0 ? `, word ${offset + 1}` : '';
      const cell = { area, word: first + offset, name: name + part } as const;
      cells.set(address + offset, cell);
      this.occupants.set(cell, [point]);
    }
    return first;
  }

  private overlap({ spec, entry }: Point, rival: Point, place: string): Error {
    const both = `"${spec.name}" and "${rival.spec.name}" (${whereIs(rival, entry)})`;
    const apart = spec.bit !== undefined && (rival.spec.bit ?? spec.bit) !== spec.bit;
    return entry.error(
      apart ? `${both} share ${place}, so both must be inputs or both outputs` : `${both} overlap at ${place}`,
    );
  }
}

function checkNames(points: readonly Point[], channels: readonly Channel[]): void {
  const byCode = new Map(channels.map((channel) => [channel.code, channel]));
  const owners = new Map<string, Point>();
  for (const point of points) {
    const { spec, entry } = point;
    const owner = owners.get(spec.name);
    if (owner) throw entry.error(`the name "${spec.name}" is given twice; the first is at ${whereIs(owner, entry)}`);
    owners.set(spec.name, point);
    if ((byCode.get(spec.name)?.name ?? spec.name) !== spec.name) {
      throw entry.error(`"${spec.name}" is the I/O code of another point, so it cannot be a name`);
    }
  }
}

/** `onTimeout` is the node's `on_timeout.set`. */
export function layOut(points: readonly Point[], functionCodes: readonly number[], onTimeout: Entry) {
  const placer = new Placer(functionCodes);
  const placed = points.map((point) => placer.place(point));
  checkNames(points, placed);
  const isText = ({ encoding }: Channel) => encoding?.format === 'string';
  const channels = placed.filter((channel) => !isText(channel));
  for (const [name, value] of onTimeout.fields) {
    const index = channels.findIndex((channel) => channel.name === name);
    const known = channels.map((channel) => channel.name!);
    if (index < 0) throw value.error(`there is no bit or number "${name}"; ${suggest(name, known)}`);
    channels[index] = { ...channels[index]!, onTimeout: rawValueOf(channels[index]!, value) };
  }
  return { plan: placer.plan, channels, texts: placed.filter(isText) };
}
