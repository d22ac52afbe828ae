import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { HttpError } from '../http-error.ts';
import type { Account } from './policy.ts';

const WINDOW_MS = 60_000;
const MOST_FAILURES = { ofAnAddress: 5, inAll: 100 };
const MOST_WAITING = 64;
const HASH_BYTES = 32;

export type Identity = Pick<Account, 'username' | 'role'>;

/** Checks passwords, one at a time, so that attempts made at once cannot outrun the limit or crowd out the tick. */
export class Logins {
  private readonly salt = randomBytes(16);
  private readonly known: (Identity & { hash: Promise<Buffer> })[];
  private failures: { address: string; time: number }[] = [];
  private turn: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(accounts: readonly Account[]) {
    this.known = accounts.map(({ username, role, password }) => ({ username, role, hash: this.hash(password) }));
  }

  async check(username: string, password: string, address: string): Promise<Identity> {
    if (this.waiting >= MOST_WAITING) throw new HttpError(429, 'too many logins at once; try again');
    this.waiting++;
    const outcome = this.turn.then(() => this.verify(username, password, address));
    this.turn = outcome.catch(() => {}).then(() => this.waiting--);
    return outcome;
  }

  private async verify(username: string, password: string, address: string): Promise<Identity> {
    this.failures = this.failures.filter(({ time }) => Date.now() - time < WINDOW_MS);
    const own = this.failures.filter((failure) => failure.address === address);
    if (own.length >= MOST_FAILURES.ofAnAddress || this.failures.length >= MOST_FAILURES.inAll) {
      throw new HttpError(429, 'too many failed logins; wait a minute');
    }
    // Hashed whatever the name, so that the time taken does not tell which names exist.
    const hash = await this.hash(password);
    const account = this.known.find((each) => each.username === username);
    if (account && timingSafeEqual(hash, await account.hash)) return { username, role: account.role };
    this.failures.push({ address, time: Date.now() });
    throw new HttpError(401, 'wrong user name or password');
  }

  private hash(password: string): Promise<Buffer> {
    return promisify(scrypt)(password.normalize(), this.salt, HASH_BYTES) as Promise<Buffer>;
  }
}
