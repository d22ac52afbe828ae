import { hostname } from 'node:os';
import type { LiveBench } from '../bench/live/index.ts';
import { UserError } from '../core/errors.ts';
import { formatEndpoint, LOOPBACK } from '../protocols/listen.ts';
import { type Output, printable } from '../report/terminal.ts';
import { type Policy, policyFor } from '../web/access/policy.ts';
import { serveWeb, type WebServer } from '../web/server.ts';
import { RunSite, ServedSite, type Site } from '../web/site.ts';
import { DEFAULT_WEB_PORT, webPortFrom } from './options.ts';
import type { Terminal } from './terminal.ts';

export interface WebPlace {
  readonly webPort?: number | undefined;
  readonly host?: string | undefined;
}

function announce({ address }: WebServer, { accounts, readOnly }: Policy, output: Output): void {
  const everywhere = address.host === '0.0.0.0' || address.host === '::';
  const url = `http://${formatEndpoint(everywhere ? { ...address, host: hostname() } : address)}/`;
  const logins = accounts.map(({ username, password, role, configured, generated }) => {
    const login = configured ? username : `${username} / ${password}${generated ? ' (generated for this start)' : ''}`;
    return role === 'witness' ? `to watch only, ${login}` : `log in as ${login}`;
  });
  output.write(`Web UI${readOnly ? ', read-only' : ''}: ${url}\n  ${printable(logins.join('; '))}\n`);
}

async function open(site: Site, place: WebPlace, terminal: Terminal, output: Output): Promise<WebServer> {
  const { host = LOOPBACK, webPort: port = webPortFrom(terminal) } = place;
  const policy = policyFor(host, terminal.env);
  const onCrash = (error: Error) =>
    terminal.stderr.write(`wago-sim: internal error; please report it\n${error.stack}\n`);
  const listen = (on: number) => serveWeb(site, { host, port: on, policy, onCrash });
  const server = await listen(port ?? DEFAULT_WEB_PORT).catch((error) => {
    if (!(error instanceof UserError)) throw error;
    if (port !== undefined) throw new UserError(`the web UI ${error.message}`);
    // OpenPLC has the same default, and so has a second bench. Neither should keep the PLC from its I/O.
    output.write(`Port ${DEFAULT_WEB_PORT} is not free, so the web UI takes another; --web-port chooses one.\n`);
    return listen(0);
  });
  announce(server, policy, output);
  return server;
}

/** The web UI of `serve`. */
export const startWeb = (live: LiveBench, place: WebPlace, terminal: Terminal, output: Output) =>
  open(new ServedSite(live, terminal.signal), place, terminal, output);

/** The web UI of `run`, whose `site` is to be shown each bench and its result. */
export async function startRunWeb(place: WebPlace, terminal: Terminal, output: Output) {
  const site = new RunSite();
  return { site, server: await open(site, place, terminal, output) };
}
