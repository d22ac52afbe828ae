import { constants, networkInterfaces } from 'node:os';
import { getSystemErrorName } from 'node:util';
import { UserError } from '../../../core/errors.ts';
import { fromHex, join, u16, zeros } from '../bytes.ts';
import { DCP_MULTICAST } from '../dcp.ts';
import { PROFINET } from '../ethernet.ts';
import { RPC_PORT } from '../rpc-packet.ts';
import { ints, type Libc, PRIVATE_NONBLOCKING, shorts } from './libc.ts';

const [AF_INET, AF_PACKET] = [2, 17];
const [SOCK_DGRAM, SOCK_RAW] = [2, 3];
const [SOL_SOCKET, SO_BINDTODEVICE] = [1, 25];
const [SOL_PACKET, PACKET_ADD_MEMBERSHIP] = [263, 1];
const ARPHRD_ETHER = 1;

export interface Sockets {
  readonly index: number;
  readonly mac: string;
  readonly packet: number;
  /** Bound to the RPC port on this interface alone, whatever its addresses are or become. */
  readonly udp: number;
  /** A write to it wakes the thread that waits for frames. */
  readonly wake: number;
}

export const grantCommand = (capabilities: string): string => `sudo setcap ${capabilities}+ep "${process.execPath}"`;

function explain(errno: number): string {
  if (errno === constants.errno.EPERM) {
    return `raw Ethernet needs a privilege; grant it with: ${grantCommand('cap_net_raw')} (in a container: --cap-add NET_RAW)`;
  }
  if (errno === constants.errno.EADDRINUSE)
    return `UDP port ${RPC_PORT} is in use; stop the PROFINET program that holds it`;
  return `the system refuses with ${getSystemErrorName(-errno)}`;
}

/** Opens all of them or none. */
export function openSockets(libc: Libc, name: string): Sockets {
  const opened: number[] = [];
  const failure = (reason: string) => {
    for (const descriptor of opened) libc.close(descriptor);
    return new UserError(`cannot serve PROFINET on ${name}: ${reason}`);
  };
  const checked = (result: number): number => {
    if (result < 0) throw failure(explain(libc.errno()));
    return result;
  };
  const kept = (descriptor: number): number => opened[opened.push(checked(descriptor)) - 1]!;

  const index = libc.interfaceIndex(name);
  if (index === 0) {
    const known = Object.entries(networkInterfaces()).filter(([, addresses]) => !addresses![0]!.internal);
    throw failure(
      `there is no such interface; ${known.length > 0 ? `try ${known.map(([each]) => each).join(' or ')}` : '"ip link" lists them'}`,
    );
  }
  // Protocol 0 receives nothing, so that no frame of another interface comes in before the bind.
  const packet = kept(libc.socket(AF_PACKET, SOCK_RAW | PRIVATE_NONBLOCKING, 0));
  const link = join(shorts(AF_PACKET), u16(PROFINET), ints(index), zeros(12));
  checked(libc.bind(packet, link, link.length));
  checked(libc.getsockname(packet, link, ints(link.length)));
  if (!link.subarray(8, 10).equals(shorts(ARPHRD_ETHER))) throw failure('it is not an Ethernet interface');
  const membership = join(ints(index), shorts(0, 6), fromHex(DCP_MULTICAST), zeros(2));
  checked(libc.setsockopt(packet, SOL_PACKET, PACKET_ADD_MEMBERSHIP, membership, membership.length));

  const udp = kept(libc.socket(AF_INET, SOCK_DGRAM | PRIVATE_NONBLOCKING, 0));
  checked(libc.setsockopt(udp, SOL_SOCKET, SO_BINDTODEVICE, Buffer.from(name), Buffer.byteLength(name)));
  const anyAddress = join(shorts(AF_INET), u16(RPC_PORT), zeros(12));
  checked(libc.bind(udp, anyAddress, anyAddress.length));
  return { index, mac: link.toString('hex', 12, 18), packet, udp, wake: kept(libc.eventfd(0, PRIVATE_NONBLOCKING)) };
}
