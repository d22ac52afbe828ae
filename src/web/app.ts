import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { z } from 'zod';
import { Refusal } from '../bench/live/index.ts';
import { formatProblem, RunError, UserError } from '../core/errors.ts';
import { inPackage } from '../core/package.ts';
import type { Gate } from './access/gate.ts';
import { REQUEST, readBody } from './body.ts';
import { HttpError } from './http-error.ts';
import { addRoutes, type Handlers, type WebEnv } from './router.ts';

const BUNDLE = inPackage('dist/ui/');
const BUNDLE_FILES = ['index.html', 'app.js', 'app.css', 'icon.svg', 'licenses.txt'];

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

const loginSchema = z.strictObject({ username: z.string(), password: z.string() });

export interface AppEvents {
  loggedOut(): void;
  /** A fault of ours, whose details are not for the browser. */
  crashed(error: Error): void;
}

function httpErrorFor(error: Error): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof RunError) return new HttpError(409, error.message);
  if (!(error instanceof UserError)) return undefined;
  const lines = error.problems.map(({ message, at }) =>
    formatProblem({ message, at: at?.file === REQUEST.file ? undefined : at }),
  );
  return new HttpError(error instanceof Refusal ? 409 : 400, lines.join('\n'));
}

/** The order of the routes is the order of the checks: each passes all that stand above it. */
export function createApp(gate: Gate, handlers: Handlers, events: AppEvents): Hono<WebEnv> {
  const app = new Hono<WebEnv>();
  app.use((context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    return next();
  });
  app.get('/api/health', (context) => context.json({ status: 'ok' }));

  app.use((context, next) => {
    gate.checkSource(context.env.incoming);
    return next();
  });
  for (const file of BUNDLE_FILES) {
    app.get(file === 'index.html' ? '/' : `/${file}`, async (context) =>
      context.body(await readFile(new URL(file, BUNDLE), 'utf8'), 200, { 'Content-Type': getMimeType(file)! }),
    );
  }
  app.post('/api/auth/login', async (context) => {
    const { incoming } = context.env;
    const { username, password } = (await readBody(incoming)).parse(loginSchema, 'a login');
    const { session, cookie } = await gate.logIn(incoming, username, password);
    return context.json(session, 200, { 'Set-Cookie': cookie });
  });
  app.post('/api/auth/logout', (context) => {
    const cookie = gate.logOut(context.env.incoming);
    events.loggedOut();
    return context.json({}, 200, { 'Set-Cookie': cookie });
  });

  app.use('/api/*', (context, next) => {
    context.set('session', gate.admit(context.env.incoming));
    return next();
  });
  app.get('/api/auth/session', (context) => context.json(context.get('session')));
  addRoutes(app, handlers);

  app.notFound((context) => context.json({ error: 'there is no such route' }, 404));
  app.onError((error, context) => {
    const refusal = httpErrorFor(error);
    if (refusal) return context.json({ error: refusal.message }, refusal.status);
    events.crashed(error);
    return context.json({ error: 'internal error; the terminal has the details' }, 500);
  });
  return app;
}
