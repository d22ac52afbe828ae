import type { Failure, Routes } from '../src/web/api.ts';

export type Route = keyof Routes;
export type Reply<R extends Route> = Routes[R]['reply'];
type Part<R extends Route, Name extends string> = Routes[R] extends Record<Name, infer Found> ? Found : never;

export interface CallOptions<R extends Route> {
  node?: string;
  /** What stands for each `:name` in the route. */
  params?: Record<string, string | number>;
  query?: Part<R, 'query'> & object;
  body?: Part<R, 'body'>;
}

/** The server understood, and said no. */
class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const isLoggedOut = (error: unknown): boolean => error instanceof Refused && error.status === 401;
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function urlOf<R extends Route>(route: R, { node, params, query }: CallOptions<R> = {}): string {
  const path = route.replace(/^\w+ /, '').replace(/:(\w+)/g, (_, name) => encodeURIComponent(params![name]!));
  const given = Object.entries({ node, ...query }).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : path;
}

async function send<R extends Route>(route: R, options: CallOptions<R>): Promise<Response> {
  const method = route.split(' ')[0]!;
  const content = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(options.body ?? {}) };
  const response = await fetch(urlOf(route, options), method === 'GET' ? {} : { method, ...content }).catch(() => {
    throw new Error('The bench does not answer.');
  });
  if (response.ok) return response;
  const failure: Failure = await response.json().catch(() => ({ error: `The bench answered ${response.status}.` }));
  throw new Refused(failure.error, response.status);
}

export const call = async <R extends Route>(route: R, options: CallOptions<R> = {}): Promise<Reply<R>> =>
  (await send(route, options)).json();

/** Saves a reply as a file. With a plain link, a refusal would be saved in its place. */
export async function download<R extends Route>(route: R, options: CallOptions<R> = {}): Promise<void> {
  const response = await send(route, options);
  const link = document.createElement('a');
  link.download = decodeURIComponent(response.headers.get('content-disposition')!.split("UTF-8''")[1]!);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}
