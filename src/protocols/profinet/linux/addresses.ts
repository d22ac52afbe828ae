import { networkInterfaces } from 'node:os';
import { getSystemErrorName } from 'node:util';
import type { HostAddresses, Subnet } from '../adapter.ts';
import { ipv4, join, u8, zeros } from '../bytes.ts';
import { intAt, ints, type Libc, PRIVATE_NONBLOCKING, shorts } from './libc.ts';
import { grantCommand } from './sockets.ts';

const [AF_INET, AF_NETLINK, SOCK_RAW] = [2, 16, 3];
const [RTM_NEWADDR, RTM_DELADDR] = [20, 21];
/** A request that is to be acknowledged; and for a new address, one that must not be there yet. */
const [REQUEST, CREATE] = [0x005, 0x600];
const [IFA_ADDRESS, IFA_LOCAL] = [1, 2];

/** The IPv4 addresses of one interface. Changes go through netlink, as those of "ip address" do. */
export function hostAddresses(libc: Libc, name: string, index: number): HostAddresses {
  const change = (type: number, flags: number, { address, prefix }: Subnet): string | undefined => {
    const attributes = [IFA_LOCAL, IFA_ADDRESS].map((attribute) => join(shorts(8, attribute), ipv4(address)));
    const body = join(u8(AF_INET, prefix, 0, 0), ints(index), ...attributes);
    const request = join(ints(16 + body.length), shorts(type, flags), ints(1, 0), body);
    const reply = zeros(256);
    const socket = libc.socket(AF_NETLINK, SOCK_RAW | PRIVATE_NONBLOCKING, 0);
    const answered = libc.write(socket, request, request.length) > 0 && libc.read(socket, reply, reply.length) > 0;
    const error = answered ? intAt(reply, 16) : -libc.errno();
    libc.close(socket);
    if (error === 0) return undefined;
    const code = getSystemErrorName(error);
    return code === 'EPERM'
      ? `that needs a privilege; grant it with: ${grantCommand('cap_net_raw,cap_net_admin')}`
      : code;
  };
  return {
    name,
    list: () =>
      (networkInterfaces()[name] ?? [])
        .filter(({ family }) => family === 'IPv4')
        .map(({ address, cidr }) => ({ address, prefix: Number(cidr?.split('/')[1] ?? 32) })),
    add: (subnet) => change(RTM_NEWADDR, REQUEST | CREATE, subnet),
    remove: (subnet) => void change(RTM_DELADDR, REQUEST, subnet),
  };
}
