import type { Entry } from '../../files/entry.ts';
import { type Channel, isDigital, isInput } from '../../io/channel.ts';
import { plainFormat } from '../../io/number-format.ts';
import { FunctionCode } from '../../io/transaction.ts';
import { type Area, MemoryPlan, type Word } from '../mapped/memory-plan.ts';
import { type CodedChannel, codeChannels, label, type ModuleSides, valuesFirst } from '../modules/channels.ts';
import { type Datum, expand } from '../modules/read.ts';
import type { AdamRow } from './catalogue.ts';

export interface AdamModule {
  readonly article: string;
  readonly row: AdamRow;
  readonly unit: number;
  /** One for each analog channel. */
  readonly typeCodes: readonly number[];
  readonly entry: Entry;
}

export const Coil = { Outputs: 16, Overcurrent: 28, OpenWire: 200 } as const;
export const Holding = { TypeCodes: 200, Name: 210, Enabled: 220, InputWord: 300, OutputWord: 302 } as const;
const VERSION = ['0xA200', '0x0000'];

/** Inputs too lie in the coil and holding tables. */
const POLLED_WITH = {
  di: FunctionCode.ReadCoils,
  ai: FunctionCode.ReadHoldingRegisters,
  do: FunctionCode.WriteMultipleCoils,
  ao: FunctionCode.WriteMultipleRegisters,
} as const;

function sidesOf({ article, row, entry }: AdamModule): ModuleSides {
  const channels = (count: number | undefined) => expand(count, 'in', true);
  const flags = (count: number | undefined, role: string): Datum[] =>
    channels(count).map((each) => ({ ...each, role }));
  const di = [...channels(row.di), ...flags(row.ai, 'open_wire'), ...flags(row.overcurrentFlags, 'overcurrent')];
  const greatest = row.greatest ?? 0xffff;
  return {
    article,
    kind: 'digital',
    sides: [
      { type: 'di', data: di },
      { type: 'ai', data: channels(row.ai) },
      { type: 'do', data: channels(row.do) },
      { type: 'ao', data: channels(row.ao) },
    ],
    format: { ...plainFormat(false, [0, greatest]), max: greatest, overrangeWord: greatest },
    entry,
  };
}

/** Lays one module's channels into the memory. Each direction's bits share a word. */
function placeChannels(
  { row, unit }: AdamModule,
  channels: readonly (CodedChannel & { position: number })[],
  plan: MemoryPlan,
): Channel[] {
  const { coil, holding } = plan.unit(unit);
  const bitWords = {
    inputs: plan.allocate('inputs', 1),
    outputs: plan.allocate('outputs', row.do ? 1 : 0, { writable: 2 ** (row.do ?? 0) - 1 }),
  };
  if (row.bitWords && row.di)
    holding.set(Holding.InputWord, { area: 'inputs', word: bitWords.inputs, name: 'inputs as a word' });
  if (row.bitWords && row.do)
    holding.set(Holding.OutputWord, { area: 'outputs', word: bitWords.outputs, name: 'outputs as a word' });

  return channels.map((channel) => {
    const { type, index, auxiliary, code: name } = channel;
    const area = isInput(type) ? 'inputs' : 'outputs';
    const flagsAt = row.ai ? Coil.OpenWire : Coil.Overcurrent;
    const address = index + (type === 'do' ? Coil.Outputs : auxiliary ? flagsAt : 0);
    const word = isDigital(type) ? bitWords[area] : plan.allocate(area, 1);
    if (isDigital(type)) coil.set(address, { area, word, bit: index, name });
    else holding.set(address, { area, word, name });
    return {
      ...channel,
      word,
      mask: isDigital(type) ? 1 << index : 0xffff,
      wire: { unit, functionCode: POLLED_WITH[type], address },
      readBackAddress: isInput(type) ? undefined : address,
      ...(type === 'ai' && { flags: { word: bitWords.inputs, under: 0, over: 0, open: 1 << index } }),
      ...(auxiliary && row.ai !== undefined && { computed: true }),
    };
  });
}

/** The registers from 200 on. Returns those that a master can change, by the names that a scenario reads. */
function placeRegisters({ row, unit, typeCodes }: AdamModule, plan: MemoryPlan): [string, number][] {
  const area: Area = 'own';
  const add = (address: number, name: string, content: Partial<Word>) => {
    const word = plan.allocate(area, 1, content);
    plan.unit(unit).holding.set(address, { area, word, name });
    return word;
  };
  const identity = [...row.name, ...(row.version ?? VERSION), '0', '0'];
  for (const [index, name] of ['name', 'name', 'version', 'version', 'safety enabled', 'safety tripped'].entries()) {
    add(Holding.Name + index, name, { initial: Number(identity[index]) });
  }
  if (!row.typeCodes) return [];
  const accepts = Object.values(row.typeCodes).map(Number);
  return [
    ...typeCodes.map((initial, index): [string, number] => [
      `unit${unit}.type_code${index}`,
      add(Holding.TypeCodes + index, `type code ${index}`, { initial, writable: 0xffff, accepts }),
    ]),
    [`unit${unit}.enabled`, add(Holding.Enabled, 'channels enabled', { initial: 0xff, writable: 0xff })],
  ];
}

export function layOut(modules: readonly AdamModule[]) {
  const plan = new MemoryPlan();
  const coded = valuesFirst(codeChannels(modules.map(sidesOf)));
  const placed = modules.flatMap((module, slot) =>
    placeChannels(
      module,
      coded.filter((channel) => channel.slot === slot),
      plan,
    ),
  );
  const shown = new Map(modules.flatMap((module) => placeRegisters(module, plan)));
  // Functions 2 and 4 read what 1 and 3 do.
  for (const cells of plan.units.values()) Object.assign(cells, { discrete: cells.coil, input: cells.holding });
  return { plan, shown, channels: label(modules, placed) };
}
