import type { Handlers } from '../router.ts';
import type { Site } from '../site.ts';
import { benchRoutes } from './bench.ts';
import { configRoutes } from './config.ts';
import { scenarioRoutes } from './scenario.ts';

export const handlersFor = (site: Site): Handlers => ({
  ...benchRoutes(site),
  ...scenarioRoutes(site),
  ...configRoutes(site),
});
