import { type SourcePosition, UserError } from '../../core/errors.ts';
import { type Channel, isDigital, isInput } from '../../io/channel.ts';
import type { Device } from '../../io/device.ts';
import { addressesBits } from '../../io/transaction.ts';
import { MOST_CYCLIC_DATA } from './connect.ts';
import { hash, PRODUCT } from './identity.ts';

/** Where a channel lies in a submodule's data: a word with its high byte first, or a bit counted from the lowest. */
export interface Cell {
  readonly channel: Channel;
  readonly offset: number;
  readonly bit: number | undefined;
}

export interface Side {
  readonly length: number;
  readonly cells: readonly Cell[];
}

/** Each module of the node is one submodule, in subslot 1 of the slot after its place on the rail. */
export interface Submodule {
  readonly slot: number;
  readonly subslot: number;
  readonly moduleIdent: number;
  readonly ident: number;
  readonly article: string;
  readonly inputs: Side;
  readonly outputs: Side;
}

export const Subslot = { Main: 1, Interface: 0x8000, Port: 0x8001 } as const;
const NO_DATA: Side = { length: 0, cells: [] };

/** Slot 0: the device itself, its interface and its port. */
export const ACCESS_POINT: readonly Submodule[] = Object.values(Subslot).map((subslot) => ({
  slot: 0,
  subslot,
  moduleIdent: 1,
  ident: subslot,
  article: PRODUCT,
  inputs: NO_DATA,
  outputs: NO_DATA,
}));

function sideOf(channels: readonly Channel[]): Side {
  const words = channels.filter(({ type }) => !isDigital(type));
  const bits = channels.filter(({ type }) => isDigital(type));
  const cells = [
    ...words.map((channel, index) => ({ channel, offset: 2 * index, bit: undefined })),
    ...bits.map((channel, index) => ({ channel, offset: 2 * words.length + (index >> 3), bit: index & 7 })),
  ];
  return { length: 2 * words.length + Math.ceil(bits.length / 8), cells };
}

function submoduleOf(channels: readonly Channel[]): Submodule {
  const { slot, article } = channels[0]!;
  const inputs = sideOf(channels.filter(({ type }) => isInput(type)));
  const outputs = sideOf(channels.filter(({ type }) => !isInput(type)));
  // The same article has the same ident in every node, unless its settings change what its data means.
  const shape = channels.map(({ type, format }) => (isDigital(type) ? type : `${type}${Number(format.signed)}`));
  const moduleIdent = 0x10000 + (hash(`${article} ${shape}`) >>> 1);
  return { slot: slot + 1, subslot: Subslot.Main, moduleIdent, ident: 1, article, inputs, outputs };
}

/** The node's modules that have process data. Throws if PROFINET cannot present the node. */
export function submodulesOf({ channels, texts = [] }: Device, at?: SourcePosition): Submodule[] {
  const refuse = (reason: string) => new UserError(`PROFINET cannot present this node: ${reason}`, at);
  const odd =
    texts[0] ??
    channels.find(({ type, encoding, wire }) => encoding || isDigital(type) !== addressesBits(wire.functionCode));
  if (odd) throw refuse(`it carries only single bits and 16-bit words, and ${odd.name ?? odd.code} is neither`);
  if (channels.length === 0) throw refuse('it has no process data');

  const slots = [...new Set(channels.map(({ slot }) => slot))].sort((a, b) => a - b);
  const modules = slots.map((slot) => submoduleOf(channels.filter((channel) => channel.slot === slot)));
  for (const [side, other] of [
    ['inputs', 'outputs'],
    ['outputs', 'inputs'],
  ] as const) {
    const size = modules.reduce(
      (sum, module) => sum + module[side].length + Math.sign(module[side].length) + Math.sign(module[other].length),
      ACCESS_POINT.length,
    );
    if (size > MOST_CYCLIC_DATA) {
      throw refuse(`its ${side} take ${size} bytes with their statuses, and a frame holds ${MOST_CYCLIC_DATA}`);
    }
  }
  return modules;
}
