import { createReadStream } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { join } from 'node:path';
import { ReadableStream } from 'node:stream/web';
import { z } from 'zod';
import { LONGEST_NAME } from '../../bench/people/keyboard.ts';
import { RECORDING_FILE } from '../../bench/people/recorder.ts';
import { systemReason } from '../../core/errors.ts';
import { printable } from '../../report/terminal.ts';
import { HttpError } from '../http-error.ts';
import { Attachment, type Handlers } from '../router.ts';
import type { Site } from '../site.ts';
import { served } from './reach.ts';

const startSchema = z.strictObject({ file: z.string() });
const answerSchema = z.strictObject({ answer: z.enum(['yes', 'no']), name: z.string().max(LONGEST_NAME).optional() });

/** Opens the file only when it is read, as the reply to a HEAD never is. */
async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  yield* createReadStream(path);
}

/** Only a file that the run has written can be named. */
async function resultFile({ scenarios: { view, folder } }: Site, name: string): Promise<Attachment> {
  if (folder === undefined || !view.files.includes(name))
    throw new HttpError(404, `the last run has no file "${name}"`);
  const path = join(folder, name);
  await access(path, constants.R_OK).catch((error) => {
    throw new HttpError(404, `cannot read ${name}: ${systemReason(error)}`);
  });
  return new Attachment(name, ReadableStream.from(chunksOf(path)));
}

/** Scenarios, their prompts, and the recording of new ones. */
export function scenarioRoutes(site: Site) {
  return {
    'GET /api/scenarios': () => site.served?.live.scenarios.list() ?? [],
    'GET /api/scenario': () => site.scenarios.view,
    'POST /api/scenario/start': async ({ body }) => {
      const { file } = (await body()).parse(startSchema, 'the request');
      served(site).live.scenarios.start(file);
    },
    'POST /api/scenario/abort': () => served(site).live.scenarios.abort(),
    'GET /api/scenario/files/:name': ({ params }) => resultFile(site, params.name!),

    'GET /api/prompts': ({ session }) => {
      const { prompts } = site.panel.bench.script;
      if (!session.readOnly) prompts.noteSeen();
      return prompts.open;
    },
    'POST /api/prompts/:id': async ({ params, session: { username }, body }) => {
      const { answer, name = '' } = (await body()).parse(answerSchema, 'the answer');
      const reply = { answer, name: printable(name).trim() || username, via: `browser, logged in as ${username}` };
      site.panel.bench.script.prompts.answer(Number(params.id), reply);
    },

    'GET /api/recording': () => site.recording,
    'POST /api/recording/start': () => served(site).recorder.start(),
    'POST /api/recording/stop': () => served(site).recorder.stop(),
    'GET /api/recording/scenario': () => new Attachment(RECORDING_FILE, served(site).recorder.scenario),
  } satisfies Partial<Handlers>;
}
