import { getSystemErrorName } from 'node:util';
import type { HostAddresses, Subnet } from '../adapter.ts';
import { ipv4, join, u8, zeros } from '../bytes.ts';
import { intAt, ints, type Libc, PRIVATE_NONBLOCKING, shortAt, shorts } from './libc.ts';
import { grantCommand } from './sockets.ts';

const [AF_INET, AF_NETLINK, SOCK_RAW] = [2, 16, 3];
const [RTM_NEWADDR, RTM_DELADDR, RTM_GETADDR] = [20, 21, 22];
/** A request that is to be acknowledged; for a new address, one that must not be there yet; a request for a list. */
const [REQUEST, CREATE, DUMP] = [0x005, 0x600, 0x301];
const [IFA_ADDRESS, IFA_LOCAL] = [1, 2];
const [MESSAGE_HEADER, ADDRESS_HEADER] = [16, 8];
const LONGEST_DATAGRAM = 32_768;

const aligned = (length: number): number => (length + 3) & ~3;

/** The kernel has its answer ready when the write returns. */
function askKernel(libc: Libc, type: number, flags: number, body: Buffer): { messages: Buffer[]; error: number } {
  const request = join(ints(MESSAGE_HEADER + body.length), shorts(type, flags), ints(1, 0), body);
  const socket = libc.socket(AF_NETLINK, SOCK_RAW | PRIVATE_NONBLOCKING, 0);
  libc.write(socket, request, request.length);
  const messages: Buffer[] = [];
  for (;;) {
    const datagram = zeros(LONGEST_DATAGRAM);
    const length = libc.read(socket, datagram, datagram.length);
    if (length <= 0) break;
    for (let at = 0; at < length; at += aligned(intAt(datagram, at))) {
      messages.push(datagram.subarray(at, at + intAt(datagram, at)));
    }
  }
  // The last message is the acknowledgement, or the end of the list.
  const error = messages.length > 0 ? intAt(messages.pop()!, MESSAGE_HEADER) : -libc.errno();
  libc.close(socket);
  return { messages, error };
}

function subnetIn(message: Buffer): Subnet[] {
  for (let at = MESSAGE_HEADER + ADDRESS_HEADER; at < message.length; at += aligned(shortAt(message, at))) {
    if (shortAt(message, at + 2) !== IFA_LOCAL) continue;
    return [{ address: message.subarray(at + 4, at + 8).join('.'), prefix: message[MESSAGE_HEADER + 1]! }];
  }
  return [];
}

/**
 * The IPv4 addresses of one interface, through netlink as "ip address" has them. Node's own list leaves an interface out
 * until the kernel marks it as running, which is up to a second after its first frames.
 */
export function hostAddresses(libc: Libc, name: string, index: number): HostAddresses {
  const headerFor = (prefix: number) => join(u8(AF_INET, prefix, 0, 0), ints(index));
  const change = (type: number, flags: number, { address, prefix }: Subnet): string | undefined => {
    const attributes = [IFA_LOCAL, IFA_ADDRESS].map((attribute) => join(shorts(8, attribute), ipv4(address)));
    const { error } = askKernel(libc, type, flags, join(headerFor(prefix), ...attributes));
    if (error === 0) return undefined;
    const code = getSystemErrorName(error);
    return code === 'EPERM'
      ? `that needs a privilege; grant it with: ${grantCommand('cap_net_raw,cap_net_admin')}`
      : code;
  };
  return {
    name,
    list: () =>
      askKernel(libc, RTM_GETADDR, DUMP, headerFor(0))
        .messages.filter((message) => intAt(message, MESSAGE_HEADER + 4) === index)
        .flatMap(subnetIn),
    add: (subnet) => change(RTM_NEWADDR, REQUEST | CREATE, subnet),
    remove: (subnet) => void change(RTM_DELADDR, REQUEST, subnet),
  };
}
