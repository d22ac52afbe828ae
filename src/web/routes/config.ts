import { z } from 'zod';
import type { Configuration } from '../../bench/live/index.ts';
import { exportPoints, importPoints, type PointSpec } from '../../devices/register-map/index.ts';
import type { Entry } from '../../files/entry.ts';
import { fileNameOf } from '../../report/result-files.ts';
import { BODY_LIMITS } from '../body.ts';
import { HttpError } from '../http-error.ts';
import { Attachment, type Call, type Handlers } from '../router.ts';
import type { Site } from '../site.ts';
import { nodeOf, served } from './reach.ts';

const railSchema = z.strictObject({ modules: z.array(z.unknown()), origins: z.array(z.int().nullable()).optional() });
const pointsSchema = z.strictObject({ points: z.array(z.unknown()) });
const uploadSchema = z.strictObject({ format: z.enum(['csv', 'tsv', 'xlsx']), base64: z.string() });
const byCode = z.record(z.string(), z.unknown());

function setRail(pages: Configuration, body: Entry): void {
  const { modules, origins } = body.parse(railSchema, 'the rail');
  const before = pages.modules().modules;
  const slots = origins?.filter((slot) => slot !== null) ?? [];
  const fits = new Set(slots).size === slots.length && slots.every((slot) => slot in before);
  if (origins && (origins.length !== modules.length || !fits)) {
    throw new HttpError(400, '"origins" must give each module a different slot of the present rail, or null');
  }
  pages.setModules(modules, origins);
}

export function configRoutes(site: Site) {
  const pagesOf = (call: Call): Configuration => served(site).live.configuration(nodeOf(site, call));
  const download = (call: Call, ending: string, content: string) =>
    new Attachment(`${fileNameOf(pagesOf(call).summary.name)}${ending}`, content);
  /** Makes a change, and answers with how things are after it. */
  const change =
    <View>(write: (pages: Configuration, body: Entry) => void, read: (pages: Configuration) => View) =>
    async (call: Call): Promise<View> => {
      const pages = pagesOf(call);
      write(pages, await call.body(BODY_LIMITS.large));
      return read(pages);
    };

  return {
    'GET /api/config/coupler': (call) => pagesOf(call).coupler(),
    'PUT /api/config/coupler': change(
      (pages, body) => pages.setCoupler(body.value),
      (pages) => pages.coupler(),
    ),
    'GET /api/config/network': (call) => pagesOf(call).network(),
    'PUT /api/config/network': change(
      (pages, body) => pages.setNetwork(body.value),
      (pages) => pages.network(),
    ),
    'POST /api/config/restart': (call) => pagesOf(call).restart(),
    'GET /api/config/mapping': (call) => pagesOf(call).mapping(),
    'GET /api/config/catalogue': (call) => pagesOf(call).catalogue(),
    'GET /api/config/modules': (call) => pagesOf(call).modules(),
    'PUT /api/config/modules': change(setRail, (pages) => pages.modules()),
    'GET /api/config/channel-names': (call) => pagesOf(call).names(),
    'PUT /api/config/channel-names': change(
      (pages, body) => pages.setNames(body.parse(byCode, 'the names')),
      (pages) => pages.names(),
    ),
    'GET /api/config/channel-ranges': (call) => pagesOf(call).ranges(),
    'PUT /api/config/channel-ranges': change(
      (pages, body) => pages.setRanges(body.parse(byCode, 'the ranges')),
      (pages) => pages.ranges(),
    ),
    'POST /api/config/save': (call) => pagesOf(call).save(),
    'POST /api/config/factory-reset': (call) => pagesOf(call).factoryReset(),
    'GET /api/config/export': (call) => download(call, '.json', `${JSON.stringify(pagesOf(call).export(), null, 2)}\n`),
    'POST /api/config/import': async (call) => pagesOf(call).import((await call.body(BODY_LIMITS.large)).value),

    'GET /api/config/points': (call) => ({ points: pagesOf(call).points() }),
    'PUT /api/config/points': change(
      (pages, body) => pages.setPoints(body.parse(pointsSchema, 'the points').points),
      (pages) => ({ points: pages.points() }),
    ),
    'GET /api/config/points/export': (call) =>
      download(call, '-points.csv', exportPoints(pagesOf(call).points() as PointSpec[])),
    'POST /api/config/points/import': async (call) => {
      const { format, base64 } = (await call.body(BODY_LIMITS.large)).parse(uploadSchema, 'the upload');
      pagesOf(call).setPoints(importPoints(Buffer.from(base64, 'base64'), `upload.${format}`));
    },
  } satisfies Partial<Handlers>;
}
