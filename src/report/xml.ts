import { createRequire } from 'node:module';
import type { XMLBuilder } from 'fast-xml-parser';

/** XML 1.0 has no way to write most control characters, escaped or not. */
const xmlSafe = (text: string): string => text.toWellFormed().replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, '\ufffd');

/** A document of `root`'s one element. Keys that start with `@` are attributes, and all text is escaped. */
export function xmlDocument(root: object): string {
  // Its one-file CommonJS build loads several times faster than its modules.
  const library = createRequire(import.meta.url)('fast-xml-parser') as { XMLBuilder: typeof XMLBuilder };
  const builder = new library.XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return xmlSafe(builder.build({ '?xml': { '@version': '1.0', '@encoding': 'UTF-8' }, ...root }));
}
