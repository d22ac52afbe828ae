import { createRequire } from 'node:module';
import type * as FastXmlParser from 'fast-xml-parser';
import { messageOf, UserError } from '../../core/errors.ts';
import { lineAt } from '../../files/text.ts';
import type { SourceFile } from '../api.ts';
import { LIMITS } from '../limits.ts';
import type { Anchor, Source } from '../syntax/source.ts';

export interface XmlElement {
  /** Without its namespace prefix. */
  name: string;
  attributes: Readonly<Record<string, string | undefined>>;
  children: XmlElement[];
  /** The index of its opening bracket in the file. */
  start: number;
}

type Node = Record<string | symbol, unknown>;

const MARKUP = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|<[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>/gs;

/** Ahead of the parser, which keeps several objects for each element and tells no line. */
function refuseTooMuch({ file, text }: SourceFile): void {
  let [elements, depth] = [0, 0];
  for (const { 0: tag, index } of text.matchAll(MARKUP)) {
    const refusal = (message: string) => new UserError(message, { file, line: lineAt(text, index) });
    if (tag[1] === '/') depth--;
    else if (++elements > LIMITS.xmlElements) throw refusal(`the file has more than ${LIMITS.xmlElements} elements`);
    else if (tag[1] !== '!' && tag[1] !== '?' && !tag.endsWith('/>') && ++depth > LIMITS.nesting) {
      throw refusal(`elements are nested more than ${LIMITS.nesting} deep`);
    }
  }
}

export function parseXml({ file, text }: SourceFile): XmlElement {
  refuseTooMuch({ file, text });
  // Loaded here, since most runs meet no XML and would only start slower.
  const { XMLParser, XMLValidator } = createRequire(import.meta.url)('fast-xml-parser') as typeof FastXmlParser;
  const validity = XMLValidator.validate(text);
  if (validity !== true)
    throw new UserError(`this is not valid XML: ${validity.err.msg}`, { file, line: validity.err.line });
  const metadata = XMLParser.getMetaDataSymbol() as symbol;
  const toElements = (nodes: Node[]): XmlElement[] =>
    nodes.flatMap((node) => {
      const name = Object.keys(node).find((key) => key !== ':@')!;
      if (/^[#?]/.test(name)) return [];
      const attributes = Object.entries((node[':@'] ?? {}) as Record<string, string>).map(([key, value]) => [
        key.slice(2),
        decodeEntities(value),
      ]);
      const { startIndex } = node[metadata] as { startIndex: number };
      return {
        name,
        attributes: Object.fromEntries(attributes),
        children: toElements(node[name] as Node[]),
        start: startIndex,
      };
    });
  const options = {
    preserveOrder: true,
    ignoreAttributes: false,
    removeNSPrefix: true,
    captureMetaData: true,
    processEntities: false,
  };
  try {
    return { name: '', attributes: {}, children: toElements(new XMLParser(options).parse(text)), start: 0 };
  } catch (error) {
    throw new UserError(`this XML cannot be read: ${messageOf(error)}`, { file });
  }
}

export const childrenOf = (element: XmlElement | undefined, name: string): XmlElement[] =>
  element?.children.filter((child) => child.name === name) ?? [];

export const childOf = (element: XmlElement | undefined, ...path: string[]): XmlElement | undefined =>
  path.reduce((parent, name) => childrenOf(parent, name)[0], element);

/** The outermost elements of the given names, however deep they lie. */
export const descendantsOf = (element: XmlElement | undefined, ...names: string[]): XmlElement[] =>
  element?.children.flatMap((child) => (names.includes(child.name) ? [child] : descendantsOf(child, ...names))) ?? [];

const ENTITIES: ReadonlyMap<string, string> = new Map(
  Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' }),
);

const decodeEntities = (text: string): string =>
  text.replace(/&(?:#(x[\da-fA-F]{1,4}|\d{1,5})|(\w+));/g, (whole, code?: string, name?: string) =>
    code ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES.get(name!) ?? whole),
  );

const PIECE = /<!\[CDATA\[(?<data>.*?)\]\]>|<!--.*?-->|(?<tag><(?:"[^"]*"|'[^']*'|[^>"'])*>)|&#?\w+;|[^<][^<&]*/sy;

/** Assembles ST text from an XML file, and remembers where in the file each piece came from. */
export class SourceWriter {
  private text = '';
  private readonly anchors: Anchor[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly listName = '',
  ) {}

  private add(text: string, origin: number, synthetic: boolean): void {
    this.anchors.push({ offset: this.text.length, origin, synthetic });
    this.text += text;
  }

  /** Adds a line that stands for an element. */
  write(element: XmlElement, line: string): void {
    this.add(`${line}\n`, element.start, true);
  }

  /** Adds the text inside an element. It is read from the file itself, because the parser gives text no positions. */
  copy(element: XmlElement | undefined): void {
    if (!element) return;
    const pieces = new RegExp(PIECE);
    pieces.lastIndex = element.start;
    let depth = 0;
    do {
      const match = pieces.exec(this.file.text);
      if (!match) break;
      const { data, tag } = match.groups!;
      if (data !== undefined) this.add(data, match.index + '<![CDATA['.length, false);
      else if (tag) {
        depth += tag.startsWith('</') ? -1 : tag.endsWith('/>') ? 0 : 1;
        if (/^<\/|\/>$/.test(tag)) this.add('\n', match.index, true);
      } else if (!match[0].startsWith('<')) this.add(decodeEntities(match[0]), match.index, false);
    } while (depth > 0);
  }

  textOf(element: XmlElement | undefined): string {
    const scratch = new SourceWriter(this.file);
    scratch.copy(element);
    return scratch.text;
  }

  /** Adds a body, given the element that holds it in one of the five languages. */
  copyBody(holder: XmlElement | undefined): void {
    const body = holder?.children.find(({ name }) => name !== 'documentation');
    if (!body) return;
    if (body.name === 'ST') this.copy(body);
    else this.write(body, `__GRAPHICAL '${LANGUAGES.get(body.name) ?? body.name}';`);
  }

  finish(): Source {
    return { file: this.file, text: this.text, anchors: this.anchors, listName: this.listName };
  }
}

const LANGUAGES: ReadonlyMap<string, string> = new Map(Object.entries({ NWL: 'LD or FBD', addData: 'CFC' }));
