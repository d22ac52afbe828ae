/** The articles that close a local bus, so that a new module belongs before them. */
export const END_MODULES: readonly string[] = ['750-600', 'KL9010'];
