import { HttpError } from '../http-error.ts';
import type { Call } from '../router.ts';
import type { Site } from '../site.ts';

/** The node that a request is about. */
export const nodeOf = (site: Site, { node }: Call): string | undefined => node ?? site.panel.bench.rack.nodes[0]?.name;

export function served(site: Site): NonNullable<Site['served']> {
  if (site.served) return site.served;
  throw new HttpError(409, 'this needs "wago-sim serve"; "run" only shows its scenarios and takes answers to prompts');
}
