import { randomBytes } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import { UserError } from '../core/errors.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Credentials {
  readonly username: string;
  readonly password: string;
  /** Nobody knows it yet, so it has to be printed. */
  readonly generated: boolean;
}

const DELIVERED_PASSWORD = 'simu';
const PASSWORD_BYTES = 12;

/** Whether an address or host name can only mean this machine. */
export function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return isIP(host) ? loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : host.toLowerCase() === 'localhost';
}

/** The login of a server that listens on `host`. Anyone can look up admin / simu, so it holds on loopback only. */
export function credentialsFor(
  { host, env }: { host: string; env: Environment },
  { prefix, username } = { prefix: 'WAGO_SIM_WEB', username: 'admin' },
): Credentials {
  const local = isLoopback(host);
  const password = env[`${prefix}_PASSWORD`] || (local ? DELIVERED_PASSWORD : undefined);
  if (password === DELIVERED_PASSWORD && !local) {
    throw new UserError(`the password "${password}" works on loopback only; give ${prefix}_PASSWORD another`);
  }
  return {
    username: env[`${prefix}_USER`] || username,
    password: password ?? randomBytes(PASSWORD_BYTES).toString('base64url'),
    generated: !password,
  };
}
