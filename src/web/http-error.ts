import type { ClientErrorStatusCode } from 'hono/utils/http-status';

/** A request that the server will not carry out. The message is for the person at the screen. */
export class HttpError extends Error {
  override readonly name = 'HttpError';

  constructor(
    readonly status: ClientErrorStatusCode,
    message: string,
  ) {
    super(message);
  }
}
