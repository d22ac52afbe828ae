import type { IncomingMessage } from 'node:http';
import { messageOf } from '../core/errors.ts';
import { Entry } from '../files/entry.ts';
import { HttpError } from './http-error.ts';

const KILOBYTE = 1024;
export const BODY_LIMITS = { small: 16 * KILOBYTE, large: 4096 * KILOBYTE };
const DEEPEST_NESTING = 16;

/** The position of whatever came in a request. Replies leave it out of their messages. */
export const REQUEST = { file: 'request' };

const nestsTooDeep = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => nestsTooDeep(item, levels - 1)));

async function readBytes(request: IncomingMessage, limit: number): Promise<Buffer> {
  const tooLarge = () => new HttpError(413, `the request is larger than ${limit / KILOBYTE} kB`);
  if (Number(request.headers['content-length']) > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    // Left open when the loop is broken off, so that the refusal still reaches the sender.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      length += chunk.length;
      if (length > limit) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HttpError(400, 'the request was cut short');
  }
  if (length > limit) throw tooLarge();
  return Buffer.concat(chunks);
}

/** A request's JSON, ready to be validated like a file. An empty body is an empty object. */
export async function readBody(request: IncomingMessage, limit = BODY_LIMITS.small): Promise<Entry> {
  const text = new TextDecoder().decode(await readBytes(request, limit));
  let data: unknown;
  try {
    data = JSON.parse(text || '{}');
  } catch (error) {
    throw new HttpError(400, `the request is not valid JSON: ${messageOf(error)}`);
  }
  if (nestsTooDeep(data, DEEPEST_NESTING)) throw new HttpError(400, 'the request is nested too deeply');
  return Entry.of(data, REQUEST);
}
