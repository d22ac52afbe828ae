/** What a node file may say about the device. */
export interface IdentityKeys {
  readonly profinetStation?: string | undefined;
  readonly profinetVendorId?: number | undefined;
  readonly profinetDeviceId?: number | undefined;
}

export interface Identity {
  /** The name at start-up. A controller's tool may give it another. */
  readonly station: string;
  readonly vendorId: number;
  readonly deviceId: number;
}

export const PRODUCT = 'wago-sim';
export const PORT_NAME = 'port-001';
/** 100BASE-TX, full duplex: what controllers expect of a port, whatever the host's adapter is. */
export const MAU_TYPE = 16;
/** PI has assigned none to this project, so it is a stand-in. */
const VENDOR_ID = 0xfeed;

/** FNV-1a. The numbers end up in PLC projects, so it must never change. */
export function hash(text: string): number {
  return Buffer.from(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
}

const LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;

/** A DNS name in lower case that looks like neither an IP address nor a port's name. */
export const isStationName = (name: string): boolean =>
  name.length <= 240 &&
  name.split('.').every((label) => LABEL.test(label)) &&
  !/^(\d{1,3}\.){3}\d{1,3}$|^port-\d{3}(-\d{5})?(\.|$)/.test(name);

function stationNameFor(node: string): string {
  const words =
    node
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const name = words.join('-').slice(0, 63).replace(/-$/, '');
  return isStationName(name) ? name : PRODUCT;
}

/** Engineering tools keep one GSDML file for each device ID, so each node gets its own, which outlasts its modules. */
export function identityOf(node: string, keys: IdentityKeys): Identity {
  return {
    station: keys.profinetStation ?? stationNameFor(node),
    vendorId: keys.profinetVendorId ?? VENDOR_ID,
    deviceId: keys.profinetDeviceId ?? (hash(node) % 0xffff) + 1,
  };
}
