import { ascii, formatMac, fromHex, ipv4, join, u8, u16, u32 } from './bytes.ts';
import { type Adapter, NO_ADDRESS } from './dcp.ts';
import { ethernetFrame } from './ethernet.ts';
import { MAU_TYPE, PORT_NAME } from './identity.ts';

export const LLDP_INTERVAL_MS = 5000;
const LIFETIME_SECONDS = 20;
const LOCALLY_ASSIGNED = 7;
const PROFINET_OUI = fromHex('000ecf');
const IEEE_802_3_OUI = fromHex('00120f');

function tlv(type: number, ...parts: Buffer[]): Buffer {
  const value = join(...parts);
  return join(u16((type << 9) | value.length), value);
}

/** Tells the neighbouring switch or controller which port of which station this is. */
export function lldpFrame(station: string, adapter: Adapter): Buffer {
  const { mac } = adapter;
  const { address } = adapter.ip();
  const name = station || formatMac(mac).replaceAll(':', '-');
  const management = address === NO_ADDRESS ? join(u8(7, 6), fromHex(mac)) : join(u8(5, 1), ipv4(address));
  const tlvs = join(
    tlv(1, u8(LOCALLY_ASSIGNED), ascii(name)),
    tlv(2, u8(LOCALLY_ASSIGNED), ascii(`${PORT_NAME}.${name}`)),
    tlv(3, u16(LIFETIME_SECONDS)),
    // The port's status, the chassis's MAC address, and what the port has negotiated.
    tlv(127, PROFINET_OUI, u8(2), u16(0, 0)),
    tlv(127, PROFINET_OUI, u8(5), fromHex(mac)),
    tlv(127, IEEE_802_3_OUI, u8(1, 3), u16(0x0400, MAU_TYPE)),
    tlv(8, management, u8(2), u32(1), u8(0)),
    tlv(0),
  );
  return ethernetFrame({ destination: '0180c200000e', source: mac }, 0x88cc, tlvs);
}
