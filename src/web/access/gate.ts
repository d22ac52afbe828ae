import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { parse, serialize } from 'hono/utils/cookie';
import type { Session } from '../api.ts';
import { isLoopback } from '../credentials.ts';
import { HttpError } from '../http-error.ts';
import { Logins } from './logins.ts';
import type { Policy } from './policy.ts';
import { Sessions } from './sessions.ts';

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const addressed = ({ headers }: IncomingMessage): URL | undefined => urlOf(`http://${headers.host ?? ''}`);

/** Browsers share cookies between the ports of a machine, so two benches need two names. */
const cookieName = (request: IncomingMessage): string => `wago_sim_${addressed(request)?.port}`;
const tokenOf = (request: IncomingMessage): string => parse(request.headers.cookie ?? '')[cookieName(request)] ?? '';

function cookie(request: IncomingMessage, token: string): string {
  const secure = request.headers.origin?.startsWith('https:');
  const attributes = { path: '/', httpOnly: true, sameSite: 'Strict', secure } as const;
  return serialize(cookieName(request), token, token ? attributes : { ...attributes, maxAge: 0 });
}

/** Decides who gets in. HTTP requests and WebSockets pass the same checks. */
export class Gate {
  private readonly logins: Logins;
  private readonly sessions = new Sessions();
  private readonly local: boolean;
  private readonly names: readonly string[];

  /** `host` is what the server was told to listen on. */
  constructor(
    private readonly policy: Policy,
    host: string,
  ) {
    this.logins = new Logins(policy.accounts);
    this.local = isLoopback(host);
    const own = this.local ? [] : [host, hostname(), `${hostname()}.local`];
    this.names = [...policy.hostNames, ...own.map((name) => name.toLowerCase())];
  }

  /** Refuses what another site's page makes a browser send, under that site's name or under ours. */
  checkSource(request: IncomingMessage): void {
    const { host, origin } = request.headers;
    const name = addressed(request)?.hostname.replace(/^\[|\]$/g, '') ?? '';
    if (!isLoopback(name) && !this.names.includes(name) && (this.local || !isIP(name))) {
      throw new HttpError(403, `this bench does not answer to "${name}"; WAGO_SIM_WEB_HOSTS adds names`);
    }
    if (origin !== undefined && urlOf(origin)?.host !== host!.toLowerCase()) {
      throw new HttpError(403, 'the request comes from the page of another site');
    }
  }

  async logIn(request: IncomingMessage, username: string, password: string) {
    const identity = await this.logins.check(username, password, request.socket.remoteAddress ?? '');
    const session: Session = { ...identity, readOnly: this.policy.readOnly || identity.role === 'witness' };
    this.logOut(request);
    return { session, cookie: cookie(request, this.sessions.open(session)) };
  }

  /** Returns the cookie that takes the session's away. */
  logOut(request: IncomingMessage): string {
    this.sessions.close(tokenOf(request));
    return cookie(request, '');
  }

  /** For a connection that outlives its request: tells whether its session still holds. */
  watch(request: IncomingMessage): () => boolean {
    const token = tokenOf(request);
    return () => this.sessions.find(token) !== undefined;
  }

  /** Every method but GET and HEAD counts as a change, so that a new route cannot forget its check. */
  admit(request: IncomingMessage): Session {
    const session = this.sessions.find(tokenOf(request));
    if (!session) throw new HttpError(401, 'log in first');
    if (!session.readOnly || request.method === 'GET' || request.method === 'HEAD') return session;
    throw new HttpError(
      403,
      this.policy.readOnly ? 'this bench is read-only' : 'a witness can watch, and change nothing',
    );
  }
}
