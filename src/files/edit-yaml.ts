import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isSeq,
  type Node,
  parseDocument,
  type ToStringOptions,
  visit,
} from 'yaml';
import { UserError } from '../core/errors.ts';
import { parseYaml } from './yaml.ts';

type Data = Readonly<Record<string, unknown>>;
/** For each item of a list, its index in the list as it was; null for a new one. */
type Origins = readonly (number | null)[];

const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Changes the nodes that differ and no others, so that comments and styles stay. */
class Editor {
  constructor(private readonly document: Document) {}

  update(node: unknown, before: unknown, after: unknown, origins?: Origins): Node {
    if (isNode(node) && !origins && isDeepStrictEqual(before, after)) return node;
    if (isMap(node) && isData(before) && isData(after)) return this.updateMap(node, before, after, {});
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      const old = node.items;
      // The library gives the comment above a first item to the list.
      if (origins && !node.flow && isNode(old[0]) && node.commentBefore) {
        [old[0].commentBefore, node.commentBefore] = [node.commentBefore, null];
      }
      node.items = after.map((item, index) => {
        const from = origins ? (origins[index] ?? -1) : index;
        return this.update(old[from], before[from], item);
      });
      return node;
    }
    const { comment = null, commentBefore = null, spaceBefore = false } = isNode(node) ? node : {};
    const flow = !(Array.isArray(after) && after.some(isData));
    const made = this.document.createNode(after, { flow, aliasDuplicateObjects: false });
    if (isSeq(made)) for (const item of made.items) if (isCollection(item)) item.flow = true;
    return Object.assign(made, { comment, commentBefore, spaceBefore });
  }

  updateMap(map: Node, before: Data, after: Data, origins: Readonly<Record<string, Origins>>): Node {
    if (!isMap(map)) return this.update(map, before, after);
    for (const key of Object.keys(before)) if (!(key in after)) map.delete(key);
    for (const [key, value] of Object.entries(after)) {
      if (!origins[key] && isDeepStrictEqual(before[key], value)) continue;
      map.set(key, this.update(map.get(key, true), before[key], value, origins[key]));
    }
    return map;
  }
}

/** Writes out what anchors stand for: an edit may move or change an anchored value, but not its other uses. */
function expandAliases(document: Document): void {
  visit(document, {
    Alias(_, alias) {
      const { comment = null, commentBefore = null } = alias;
      const value = alias.resolve(document)!.toJS(document);
      return Object.assign(document.createNode(value, { flow: true }), { comment, commentBefore });
    },
  });
}

/** Indents as the file does, judging by its first list at the top. */
function layoutOf(text: string): ToStringOptions {
  const indent = /^[^\s#-].*:.*\n(?:\s*#.*\n|\s*\n)*( *)- /m.exec(text)?.[1]?.length ?? 2;
  return { lineWidth: 0, nullStr: '~', indent: indent || 2, indentSeq: indent > 0 };
}

/** The library spaces every line its own way. This gives back, as they were written, the lines that say the same. */
function withWrittenLines(edited: string, text: string): string {
  const bare = (line: string) => /^ */.exec(line)![0] + line.replaceAll(' ', '');
  const written = new Map(text.split('\n').map((line) => [bare(line), line]));
  const tightened = (line: string) => line.replaceAll('[ ', '[').replaceAll(' ]', ']');
  return edited.replace(/^.+$/gm, (line) => written.get(bare(line)) ?? tightened(line));
}

function holds(text: string, file: string, data: Data): boolean {
  try {
    return isDeepStrictEqual(parseYaml(text, file).value, data);
  } catch {
    return false;
  }
}

/**
 * `text` changed so that it holds `data`, with its comments. `origins` tells, for lists at the top, where each item
 * was, so that its comments move with it.
 */
export function editYaml(text: string, file: string, data: Data, origins: Record<string, Origins> = {}): string {
  const before = parseYaml(text, file).value as Data;
  const plain = text.replace(/\r\n?/g, '\n');
  const document = parseDocument(plain, { schema: 'core' }) as Document;
  expandAliases(document);
  document.contents = new Editor(document).updateMap(document.contents!, before, data, origins);
  const printed = document.toString(layoutOf(plain));
  const edited = [withWrittenLines(printed, plain), printed].find((each) => holds(each, file, data));
  if (edited === undefined) {
    throw new UserError(`${file} cannot take this change as it is written; spell out its << keys, and save again`);
  }
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}
