import { fromHex, join, Reader, u16, zeros } from './bytes.ts';

export const PROFINET = 0x8892;
const VLAN = 0x8100;
const SHORTEST_FRAME = 60;

export const FrameId = {
  AlarmHigh: 0xfc01,
  AlarmLow: 0xfe01,
  DcpGetSet: 0xfefd,
  DcpIdentify: 0xfefe,
  DcpIdentified: 0xfeff,
} as const;

export interface Route {
  readonly destination: string;
  readonly source: string;
  /** Priority and VLAN ID. */
  readonly tag?: number | undefined;
}

export interface Frame extends Route {
  readonly id: number;
  readonly payload: Buffer;
}

export function ethernetFrame({ destination, source, tag }: Route, type: number, payload: Buffer): Buffer {
  const header = join(fromHex(destination + source), tag === undefined ? u16(type) : u16(VLAN, tag, type));
  return join(header, payload, zeros(Math.max(0, SHORTEST_FRAME - header.length - payload.length)));
}

export const encodeFrame = (frame: Frame): Buffer => ethernetFrame(frame, PROFINET, join(u16(frame.id), frame.payload));

/** Undefined unless it is a PROFINET frame. Some drivers take the VLAN tag off, and some leave it. */
export function decodeFrame(bytes: Buffer): Frame | undefined {
  if (bytes.length < 20) return undefined;
  const reader = new Reader(bytes);
  const [destination, source, first] = [reader.mac(), reader.mac(), reader.u16()];
  const type = first === VLAN ? reader.skip(2).u16() : first;
  return type === PROFINET ? { destination, source, id: reader.u16(), payload: reader.rest() } : undefined;
}
