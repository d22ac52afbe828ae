import { z } from 'zod';
import type { PortSettings } from './config-views.ts';

const AN_ADDRESS = { error: 'an IPv4 address such as 192.168.1.10' };
const octetsOf = (address: string): number[] => address.split('.').map(Number);
/** 0.0.0.0 would open a node to every network, and the addresses from 224 up belong to no host. */
const unicast = z.ipv4(AN_ADDRESS).refine((text) => octetsOf(text)[0]! > 0 && octetsOf(text)[0]! < 224, AN_ADDRESS);
const isMask = (text: string): boolean =>
  /^1+0*$/.test(
    octetsOf(text)
      .map((octet) => octet.toString(2).padStart(8, '0'))
      .join(''),
  );
const A_MASK = { error: 'a subnet mask such as 255.255.255.0' };

export const portSchema = z
  .strictObject({
    source: z.enum(['static', 'dhcp', 'bootp']),
    address: unicast,
    subnet: z.ipv4(A_MASK).refine(isMask, A_MASK),
    gateway: z.ipv4(AN_ADDRESS),
    baseNetwork: unicast,
    dhcpAddress: unicast,
  })
  .partial();

const DHCP_POSITION = 255;
export const dipSchema = z.int().min(0).max(DHCP_POSITION);

const FIRST_DHCP_HOST = 100;

/** At delivery a node's stored address is the one that it is told to listen on, so that dedicated mode can start. */
export function deliveryPort(host: string | undefined, index: number): PortSettings {
  return {
    source: 'static',
    address: unicast.safeParse(host).data ?? '127.0.0.1',
    subnet: '255.255.255.0',
    gateway: '0.0.0.0',
    baseNetwork: '192.168.1.0',
    dhcpAddress: `192.168.1.${FIRST_DHCP_HOST + (index % 150)}`,
  };
}

/** The address that a coupler takes when it starts. */
export function addressFor(dip: number, { source, address, baseNetwork, dhcpAddress }: PortSettings): string {
  if (dip === 0) return source === 'static' ? address : dhcpAddress;
  return dip === DHCP_POSITION ? dhcpAddress : baseNetwork.replace(/\d+$/, String(dip));
}
