import { block } from '../../src/protocols/profinet/blocks.ts';
import { ascii, counted, fromHex, join, padded, u8, u16, u32, zeros } from '../../src/protocols/profinet/bytes.ts';
import type { Submodule } from '../../src/protocols/profinet/submodules.ts';

export const DEVICE_MAC = '020000000102';
export const PLC_MAC = '020000000001';
export const RELATION = 'a1'.repeat(16);

/** Slot, subslot, module ident, ident, input bytes, output bytes. */
export type Configured = readonly [number, number, number, number, number, number];

export const configured = ({ slot, subslot, moduleIdent, ident, inputs, outputs }: Submodule): Configured => [
  slot,
  subslot,
  moduleIdent,
  ident,
  inputs.length,
  outputs.length,
];

/** What a controller's project says. Tests change single fields of it. */
export const PROJECT = {
  type: 1,
  id: RELATION,
  mac: PLC_MAC,
  activityTimeout: 50,
  rtClass: 2,
  outputId: 0xffff,
  cycleMs: 8,
  holdFactor: 3,
  alarmTimeout: 1,
  retries: 3,
  length: undefined as number | undefined,
  submodules: [] as readonly Configured[],
};
export type ProjectSettings = typeof PROJECT;

/** A frame's descriptors, and each slot's place in it. Direction 1 is the input frame, and 2 the output frame. */
export function frameLayout({ submodules, length }: ProjectSettings, direction: number) {
  const [data, statuses] = [[] as Buffer[], [] as Buffer[]];
  const places = new Map<number, { offset: number; size: number }>();
  const statusAt = new Map<number, number>();
  let offset = 0;
  for (const [slot, subslot, , , ...sizes] of submodules) {
    const present = [sizes[0] > 0 || sizes[1] === 0, sizes[1] > 0];
    if (present[direction - 1]) {
      data.push(u16(slot, subslot, offset));
      places.set(slot, { offset, size: sizes[direction - 1]! });
      offset += sizes[direction - 1]! + 1;
    }
    if (present[2 - direction]) {
      statusAt.set(slot, offset);
      statuses.push(u16(slot, subslot, offset++));
    }
  }
  return { data, statuses, places, statusAt, length: length ?? Math.max(40, offset) };
}

export const relationBlock = ({ type, id, mac, activityTimeout }: ProjectSettings): Buffer =>
  block(0x0101, [
    u16(type),
    fromHex(id),
    u16(1),
    fromHex(mac),
    zeros(20),
    u16(activityTimeout, 0x8892, 3),
    ascii('plc'),
  ]);

export function iocrBlock(
  project: ProjectSettings,
  direction: number,
  layout = frameLayout(project, direction),
): Buffer {
  const { rtClass, outputId, cycleMs, holdFactor } = project;
  return block(0x0102, [
    u16(
      direction,
      direction,
      0x8892,
      0,
      rtClass,
      layout.length,
      direction === 1 ? 0x8001 : outputId,
      32,
      cycleMs,
      1,
      0,
    ),
    u32(0xffffffff),
    u16(holdFactor, holdFactor, 0xc000),
    zeros(6),
    counted([join(u32(0), counted(layout.data), counted(layout.statuses))]),
  ]);
}

function expectedBlock([slot, subslot, moduleIdent, ident, inputs, outputs]: Configured): Buffer {
  const sides = [
    ...(inputs || !outputs ? [u16(1, inputs, 0x0101)] : []),
    ...(outputs ? [u16(2, outputs, 0x0101)] : []),
  ];
  const submodule = join(u16(subslot), u32(ident), u16(Math.sign(inputs) + 2 * Math.sign(outputs)), ...sides);
  return block(0x0104, [u16(1), u32(0), u16(slot), u32(moduleIdent), u16(0, 1), submodule]);
}

export const connectBlocks = (project: ProjectSettings): Buffer[] => [
  relationBlock(project),
  iocrBlock(project, 1),
  iocrBlock(project, 2),
  block(0x0103, [u16(1, 0x8892, 0, 0, project.alarmTimeout, project.retries, 7, 200, 0xc000, 0xa000)]),
  ...project.submodules.map(expectedBlock),
];

export const control = (type: number, command: number, id = RELATION): Buffer =>
  block(type, [zeros(2), fromHex(id), u16(1, 0, command, 0)]);

export function record(
  type: 8 | 9,
  [slot, subslot, index]: number[],
  length: number,
  { id = RELATION, api = 0 } = {},
): Buffer {
  return block(type, [u16(1), fromHex(id), u32(api), u16(slot!, subslot!, 0, index!), u32(length), zeros(24)]);
}

export const write = (address: number[], data: Buffer): Buffer => join(record(8, address, data.length), data);

export const dcpBlock = (option: number, value: Buffer): Buffer => padded(join(u16(option, value.length), value), 2);

export const dcpPayload = (service: number, data: Buffer, factor = 0): Buffer =>
  join(u8(service, 0), u32(0x11223344), u16(factor, data.length), data);

export const alarmPdu = (type: number, flags: number, sent: number, confirmed: number, content = zeros(0)): Buffer =>
  join(u16(1, 7), u8(type, flags), u16(sent, confirmed, content.length), content);
