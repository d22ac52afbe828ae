import { randomBytes } from 'node:crypto';
import type { Session } from '../api.ts';

const LONGEST_IDLE_MS = 12 * 3600_000;
const MOST_OF_A_ROLE = 500;

/** Who is logged in. It is kept in memory only, so a restart logs everybody out. */
export class Sessions {
  /** The longest unused comes first. */
  private readonly byToken = new Map<string, { session: Session; usedAt: number }>();

  open(session: Session): string {
    // By role, so that a witness cannot push the operators out.
    const peers = [...this.byToken].filter(([, each]) => each.session.role === session.role);
    if (peers.length >= MOST_OF_A_ROLE) this.close(peers[0]![0]);
    const token = randomBytes(32).toString('base64url');
    this.byToken.set(token, { session, usedAt: Date.now() });
    return token;
  }

  /** Finding a session keeps it alive. */
  find(token: string): Session | undefined {
    const found = this.byToken.get(token);
    this.close(token);
    if (!found || Date.now() - found.usedAt > LONGEST_IDLE_MS) return undefined;
    this.byToken.set(token, { session: found.session, usedAt: Date.now() });
    return found.session;
  }

  close(token: string): void {
    this.byToken.delete(token);
  }
}
