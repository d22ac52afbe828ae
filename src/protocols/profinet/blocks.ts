import { join, Reader, u8, u16 } from './bytes.ts';

export const BlockType = {
  AlarmLow: 0x0002,
  Write: 0x0008,
  Read: 0x0009,
  Diagnosis: 0x0010,
  RealIdentification: 0x0013,
  Apis: 0x001a,
  Im0: 0x0020,
  Im0Submodules: 0x0030,
  Im0Device: 0x0032,
  Relation: 0x0101,
  Iocr: 0x0102,
  AlarmChannel: 0x0103,
  Expected: 0x0104,
  ParameterEnd: 0x0110,
  PlugParameterEnd: 0x0111,
  ApplicationReady: 0x0112,
  PlugApplicationReady: 0x0113,
  Release: 0x0114,
  PortData: 0x020f,
  InterfaceData: 0x0240,
  Multiple: 0x0400,
  ModuleDifference: 0x8104,
  Server: 0x8106,
} as const;

/** Added to the type of a block, it gives that of the answer. */
export const RESPONSE = 0x8000;
export const BLOCK_HEADER = 6;

export function block(type: number, parts: readonly Buffer[], minorVersion = 0): Buffer {
  const content = join(...parts);
  return join(u16(type, content.length + 2), u8(1, minorVersion), content);
}

export function readBlock(reader: Reader): { type: number; fields: Reader } {
  const type = reader.u16();
  return { type, fields: new Reader(reader.bytes(reader.u16())).skip(2) };
}
