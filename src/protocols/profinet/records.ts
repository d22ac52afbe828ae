import { VERSION } from '../../core/package.ts';
import { hex } from '../../io/hex.ts';
import { diagnosisData } from './alarms.ts';
import { BLOCK_HEADER, BlockType, block } from './blocks.ts';
import { ascii, counted, fromHex, join, padded, u8, u16, u32, zeros } from './bytes.ts';
import type { Expected, Place } from './connect.ts';
import { type Adapter, encodeIp } from './dcp.ts';
import { type Identity, MAU_TYPE, PORT_NAME } from './identity.ts';
import { moduleDifference } from './layout.ts';
import type { Slots } from './slots.ts';
import { demand, Problem, Refusal } from './status.ts';
import { ACCESS_POINT, type Submodule, Subslot } from './submodules.ts';

export interface RecordAddress extends Place {
  readonly index: number;
}

export interface RecordSource {
  readonly station: string;
  readonly identity: Identity;
  readonly adapter: Adapter;
  readonly slots: Slots;
  readonly expected: readonly Expected[];
}

const Index = {
  PortData: 0x802a,
  InterfaceData: 0x8080,
  Im0: 0xaff0,
  ModuleDifference: 0xe002,
  Apis: 0xf821,
  Im0Filter: 0xf840,
  PhysicalDevice: 0xf841,
} as const;
/** These come in several scopes: of a subslot (0x8...), a slot (0xC...), and the whole device. */
const REAL_MODULES = [0x8001, 0xc001, 0xe001, 0xf000];
const DIAGNOSES = [
  0xf80c,
  ...[0x8000, 0xc000, 0xe000, 0xf000].flatMap((scope) => [scope + 10, scope + 11, scope + 12]),
];
/** The checks and adjustments of the port and the interface that controllers write at start-up. */
const PORT_SETTINGS = [0x802b, 0x802f];
const INTERFACE_SETTINGS = [0x8051, 0x8071, 0x8090];

const text = (value: string, length: number): Buffer =>
  ascii(
    value
      .replace(/[^ -~]/g, '?')
      .padEnd(length)
      .slice(0, length),
  );
const shortText = (value: string): Buffer => join(u8(value.length), ascii(value));

function im0({ article, slot }: Submodule, { identity, adapter }: RecordSource): Buffer {
  const version = VERSION.split('.', 3).map((part) => Number.parseInt(part, 10));
  const serial = adapter.mac.toUpperCase() + (slot > 0 ? `-${slot}` : '');
  // After the revisions: no changes counted, no profile, version 1.1 of this record, and no further I&M records.
  const tail = join(u16(0, 0, 0), u8(1, 1), u16(0));
  return block(BlockType.Im0, [
    u16(identity.vendorId),
    text(article, 20),
    text(serial, 16),
    u16(1),
    ascii('V'),
    u8(...version),
    tail,
  ]);
}

function moduleList(submodules: readonly Submodule[]): Buffer {
  const modules = submodules.filter(({ slot }, index) => submodules[index - 1]?.slot !== slot);
  const described = modules.map(({ slot, moduleIdent }) => {
    const own = submodules
      .filter((each) => each.slot === slot)
      .map(({ subslot, ident }) => join(u16(subslot), u32(ident)));
    return join(u16(slot), u32(moduleIdent), counted(own));
  });
  return counted([join(u32(0), counted(described))]);
}

/** No neighbour is listed. The link is up, over copper. */
function portData(): Buffer {
  const own = padded(join(u16(0, 0, Subslot.Port), shortText(PORT_NAME), u8(0)), 4, BLOCK_HEADER);
  return block(BlockType.PortData, [own, u16(MAU_TYPE, 0), u32(0, 0), u16(1, 0), u32(1)]);
}

const interfaceData = ({ station, adapter }: RecordSource): Buffer =>
  block(BlockType.InterfaceData, [
    padded(shortText(station), 4, BLOCK_HEADER),
    fromHex(adapter.mac),
    zeros(2),
    encodeIp(adapter.ip()),
  ]);

const ofAccessPoint = (subslot: number, content: Buffer): Buffer =>
  block(BlockType.Multiple, [zeros(2), u32(0), u16(0, subslot), content]);

function submoduleAt(address: RecordAddress, slots: Slots): Submodule {
  demand(address.api === 0, Problem.BadApi, `there is no API ${address.api}`);
  const submodule = slots.at(address);
  demand(submodule, Problem.BadSlot, 'there is no such submodule');
  return submodule;
}

function inScope(address: RecordAddress, slots: Slots): Submodule[] {
  if (address.index >= 0xe000) return slots.present;
  if (address.index < 0xc000) return [submoduleAt(address, slots)];
  demand(slots.moduleAt(address), Problem.BadSlot, 'there is no such module');
  return slots.present.filter(({ slot }) => slot === address.slot);
}

function diagnoses(submodules: readonly Submodule[], { diagnosis }: Slots): Buffer {
  if (!diagnosis || !submodules.some(({ slot }) => slot === diagnosis.slot)) return zeros(0);
  const wholeSubmodule = u16(diagnosis.slot, Subslot.Main, 0x8000, 0x0800);
  return block(BlockType.Diagnosis, [u32(0), wholeSubmodule, diagnosisData(diagnosis, true)], 1);
}

export function readRecord(address: RecordAddress, source: RecordSource): Buffer {
  const { index } = address;
  const { slots } = source;
  if (REAL_MODULES.includes(index))
    return block(BlockType.RealIdentification, [moduleList(inScope(address, slots))], 1);
  if (DIAGNOSES.includes(index)) return diagnoses(inScope(address, slots), slots);
  switch (index) {
    case Index.ModuleDifference:
      return moduleDifference(source.expected, slots);
    case Index.Apis:
      return block(BlockType.Apis, [counted([u32(0)])]);
    case Index.Im0Filter:
      return join(
        block(BlockType.Im0Submodules, [moduleList(slots.present.filter(({ subslot }) => subslot === Subslot.Main))]),
        block(BlockType.Im0Device, [moduleList(ACCESS_POINT.slice(0, 1))]),
      );
    case Index.PhysicalDevice:
      return join(ofAccessPoint(Subslot.Interface, interfaceData(source)), ofAccessPoint(Subslot.Port, portData()));
  }
  const submodule = submoduleAt(address, slots);
  if (index === Index.Im0) return im0(submodule, source);
  if (index === Index.PortData && submodule.subslot === Subslot.Port) return portData();
  if (index === Index.InterfaceData && submodule.subslot === Subslot.Interface) return interfaceData(source);
  throw new Refusal(Problem.BadIndex, `there is no record ${hex(index)} to read`);
}

/** The modules have no parameters, and the host's port is not ours to adjust: what is accepted has no effect. */
export function acceptRecord(address: RecordAddress, slots: Slots): void {
  const { index } = address;
  const { subslot } = submoduleAt(address, slots);
  demand(index !== Index.Im0, Problem.Denied, 'I&M0 is read-only');
  const known = subslot === Subslot.Port ? PORT_SETTINGS : subslot === Subslot.Interface ? INTERFACE_SETTINGS : [];
  demand(known.includes(index), Problem.BadIndex, `there is no record ${hex(index)} to write`);
}
