import { UserError } from '../../core/errors.ts';
import type { Session } from '../api.ts';
import { type Credentials, credentialsFor, type Environment } from '../credentials.ts';

export interface Account extends Credentials {
  readonly role: Session['role'];
  /** The environment gave the password, so it is not for printing. */
  readonly configured: boolean;
}

/** Who may do what on a server. */
export interface Policy {
  readonly accounts: readonly Account[];
  readonly readOnly: boolean;
  /** Further names under which browsers reach it. */
  readonly hostNames: readonly string[];
}

const EVERY_ADDRESS = '0.0.0.0';

export function policyFor(bound: string, env: Environment): Policy {
  const hostNames = (env.WAGO_SIM_WEB_HOSTS ?? '').toLowerCase().match(/[^\s,]+/g) ?? [];
  // A further name for a loopback address means a proxy, which opens it to the network.
  const host = hostNames.length > 0 ? EVERY_ADDRESS : bound;
  const configured = Boolean(env.WAGO_SIM_WEB_PASSWORD);
  const accounts: Account[] = [{ ...credentialsFor({ host, env }), role: 'operator', configured }];

  // Whoever sets a password does not expect a second login that they never asked for.
  if (env.WAGO_SIM_WEB_WITNESS_PASSWORD || !configured) {
    const witness = credentialsFor({ host, env }, { prefix: 'WAGO_SIM_WEB_WITNESS', username: 'witness' });
    if (witness.username === accounts[0]!.username) {
      throw new UserError(`the operator and the witness cannot both be "${witness.username}"; rename one`);
    }
    accounts.push({ ...witness, role: 'witness', configured: Boolean(env.WAGO_SIM_WEB_WITNESS_PASSWORD) });
  }
  // Anything but a plain no counts as yes, so that a misspelt yes cannot leave a bench open to writes.
  return { accounts, hostNames, readOnly: !/^(0|false|no|off|)$/i.test(env.WAGO_SIM_WEB_READONLY?.trim() ?? '') };
}
