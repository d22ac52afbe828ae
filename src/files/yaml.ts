import { Composer, CST, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, type Node, Parser } from 'yaml';
import { type SourcePosition, UserError } from '../core/errors.ts';
import { type Content, Entry, type Scalar } from './entry.ts';
import { Expansion, tooDeep } from './expansion.ts';
import { LIMITS } from './limits.ts';
import { lineAt, NOT_UTF8, readText, refuseUnlessText } from './text.ts';

/** As in text copied from a page: in an indent, or after a key or a dash. */
const MISPLACED_NO_BREAK_SPACE = /^ *-?\u00a0|:\u00a0/;

export function loadYaml(file: string, namedAt?: SourcePosition): Entry {
  return parseYaml(readText(file, namedAt), file);
}

export function parseYaml(written: string, file: string): Entry {
  // YAML counts a lone carriage return as a line end; the library does not.
  const text = written.replace(/\r(?!\n)/g, '\n');
  refuseUnlessText(text, file);
  refuseTooManyTokens(text, file);
  const lines = new LineCounter();
  const positionOf = (offset = 0): SourcePosition => ({ file, line: lines.linePos(offset).line });
  // The core schema keeps `on`, `ON` and `OFF` as text, whatever version the file declares.
  const composer = new Composer({ schema: 'core', uniqueKeys: false });
  let root: Entry | undefined;
  for (const document of composer.compose(syntaxOf(text, lines, positionOf), true, text.length)) {
    const problem = document.errors[0] ?? document.warnings[0];
    if (problem) {
      const at = positionOf(problem.pos[0]);
      const line = text.slice(lines.lineStarts[at.line! - 1], lines.lineStarts[at.line!]);
      const cause = MISPLACED_NO_BREAK_SPACE.test(line) ? 'a no-break space stands for a plain one' : problem.message;
      throw new UserError(`not valid YAML: ${cause}`, at);
    }
    const entry = entryOf(document.contents, positionOf);
    if (root === undefined || root.content === null) root = entry;
    else if (entry.content !== null) {
      throw new UserError(
        'a second YAML document starts here; give it a file of its own',
        positionOf(document.range[0]),
      );
    }
  }
  return root!;
}

/** The lexer alone needs no memory, so it goes first through a file that is long enough to have too many. */
function refuseTooManyTokens(text: string, file: string): void {
  if (text.length <= LIMITS.yamlTokens) return;
  let tokens = 0;
  let line = 1;
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme.includes('\n')) line += lineAt(lexeme, lexeme.length) - 1;
    if (lexeme !== CST.SCALAR && ++tokens > LIMITS.yamlTokens) {
      throw new UserError(`the file has more than ${LIMITS.yamlTokens} words, signs and spaces`, { file, line });
    }
  }
}

type Locate = (offset?: number) => SourcePosition;

/** Stops at the first level too many, which the library would build in full and then overflow its stack on. */
function* syntaxOf(text: string, lines: LineCounter, positionOf: Locate): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      // Only the first error is shown, and a file of another kind may have one for each character.
      if (token.type === 'error') return;
    }
    const { stack } = parser;
    if (stack.length > LIMITS.nesting && stack.filter(CST.isCollection).length > LIMITS.nesting) {
      throw tooDeep(positionOf(parser.offset - 1));
    }
  }
  yield* parser.end();
}

function entryOf(contents: Node | null, positionOf: Locate): Entry {
  // An alias shares the entries of its anchor. The library's own look-up walks the whole document each time.
  const anchors = new Map<string, Entry | undefined>();
  const aliased = new Expansion('the file');

  const contentOf = (node: unknown, at: SourcePosition): Content => {
    const placeOf = (marker: unknown) => positionOf((marker as Node | null)?.range?.[0] ?? (node as Node).range?.[0]);
    if (isSeq(node)) return node.items.map((item) => convert(item, placeOf(item)));
    if (isScalar(node)) return scalarOf(node.value, at);
    if (!isMap(node)) return null;
    const own = new Map<string, Entry>();
    for (const { key, value } of node.items) {
      const place = placeOf(key);
      const written = convert(key, place);
      if (written.isMap || written.isList)
        throw written.error('a key is a name, not a list or a map; put it in quotes');
      const name = String(written.content);
      if (own.has(name))
        throw written.error(`"${name}" is given twice; the first is on line ${own.get(name)!.at.line}`);
      own.set(name, convert(value, place));
    }
    return withMergedKeys(own);
  };

  const convert = (node: unknown, at: SourcePosition): Entry => {
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (anchored) {
        aliased.add(anchored.extent, at);
        return new Entry(anchored.content, at);
      }
      const { source } = node;
      throw new UserError(
        anchors.has(source) ? `*${source} is inside its own anchor` : `no anchor is named &${source}`,
        at,
      );
    }
    const anchor = (node as Node | null)?.anchor;
    if (anchor) anchors.set(anchor, undefined);
    const entry = new Entry(contentOf(node, at), at);
    if (anchor) anchors.set(anchor, entry);
    return entry;
  };

  const root = convert(contents, positionOf(contents?.range?.[0]));
  if (anchors.size > 0 && root.extent.depth > LIMITS.nesting) throw tooDeep(root.at);
  return root;
}

function scalarOf(value: unknown, at: SourcePosition): Scalar {
  if (typeof value === 'string' && value.includes('\ufffd')) throw new UserError(NOT_UTF8, at);
  // A merge key comes as a symbol in a file that declares YAML 1.1.
  if (typeof value === 'symbol') return value.description;
  if (typeof value !== 'object' || value === null) return value as Scalar;
  throw new UserError('dates and binary data have no use here; take the !! tag away', at);
}

/** `<<: *defaults` supplies the keys that a map does not give itself. */
function withMergedKeys(own: Map<string, Entry>): Map<string, Entry> {
  const sources = own.get('<<')?.items ?? [];
  own.delete('<<');
  for (const source of sources) {
    if (!source.isMap) throw source.error('<< merges maps only');
    for (const [key, entry] of source.fields) if (!own.has(key)) own.set(key, entry);
  }
  return own;
}
