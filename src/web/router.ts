import type { ReadableStream } from 'node:stream/web';
import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import type { Entry } from '../files/entry.ts';
import type { Done, Download, Routes, Session } from './api.ts';
import { readBody } from './body.ts';

export type WebEnv = { Bindings: HttpBindings; Variables: { session: Session } };

/** A file for the browser to save. */
export class Attachment {
  constructor(
    readonly name: string,
    readonly content: string | ReadableStream,
  ) {}
}

/** What a handler knows of its request. */
export interface Call {
  readonly node: string | undefined;
  readonly params: Readonly<Record<string, string>>;
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly session: Session;
  body(limit?: number): Promise<Entry>;
}

type Handler<Sent> = Sent extends Done
  ? (call: Call) => void | Promise<void>
  : (call: Call) => Reply<Sent> | Promise<Reply<Sent>>;
type Reply<Sent> = Sent extends Download ? Attachment : Sent;

/** The routes that come before the login are the app's own. */
export type Route = Exclude<keyof Routes, `${string} /api/auth/${string}` | 'GET /api/health'>;

/** A handler for each route of the contract, so that the compiler finds one that is missing or answers wrongly. */
export type Handlers = { [Each in Route]: Handler<Routes[Each]['reply']> };

function respond(context: Context<WebEnv>, reply: unknown): Response {
  if (!(reply instanceof Attachment)) return context.json(reply ?? {});
  // Saved and never shown, so that nothing in a file can run as a page of this site.
  const name = encodeURIComponent(reply.name).replace(/['()*]/g, '_');
  context.header('Content-Disposition', `attachment; filename*=UTF-8''${name}`);
  context.header('Content-Type', 'application/octet-stream');
  return context.body(reply.content as string | globalThis.ReadableStream);
}

export function addRoutes(app: Hono<WebEnv>, handlers: Handlers): void {
  for (const [route, handle] of Object.entries(handlers)) {
    const [method, path] = route.split(' ') as [string, string];
    app.on(method, path, async (context) => {
      const query = context.req.query();
      const reply = await handle({
        node: query.node || undefined,
        params: context.req.param(),
        query,
        session: context.get('session'),
        body: (limit) => readBody(context.env.incoming, limit),
      });
      return respond(context, reply);
    });
  }
}
