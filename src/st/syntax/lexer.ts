import { LIMITS } from '../limits.ts';
import type { Literal, Name } from './ast.ts';
import { readNumber, readString, readTime, timeTypeOfPrefix } from './literals.ts';
import { Mistake, type Range, type Source, textOf } from './source.ts';

export interface Token extends Range {
  kind: 'word' | 'symbol' | 'literal' | 'address' | 'invalid' | 'end';
  /** A word in upper case, or a symbol; for an invalid token, what is wrong. */
  key: string;
  literal: Literal | undefined;
  /** Whether `{attribute 'call_after_init'}` stands before it. */
  runsAfterInit: boolean;
}

const SPACE = /(?:\s|\/\/.*)+/y;
const WORD = /[A-Za-z_]\w*/y;
const NUMBER = /\d[\d_]*(?:#\w*|(?:\.(?!\.)[\d_]*)?(?:e[-+]?\d+)?\w*)/iy;
const DIGITS = /\d+/y;
const STRING = /'(?:[^'$\n]|\$.)*'|"(?:[^"$\n]|\$.)*"/y;
const ADDRESS = /%[A-Za-z]*(?:\*|\d+(?:\.\d+)*)?/y;
const SYMBOL = /:=|=>|<=|>=|<>|\*\*|\.\.|\?=|[-+*/=<>()[\],;:.^&#]/y;
const DURATION_TEXT = /[-+]?(?:\w|\.(?!\.))*/y;
const DATE_TEXT = /(?:\d+-\d+-\d+-?(?=\d+:\d)|\d+-\d+-\d+)?(?:\d+:\d+(?::\d+(?:\.\d+)?)?)?\w*/y;

const OLD_SPELLINGS = new Map([
  ['FUNCTIONBLOCK', 'FUNCTION_BLOCK'],
  ['END_FUNCTIONBLOCK', 'END_FUNCTION_BLOCK'],
]);

/** Splits text into tokens. Bad text becomes an invalid token, which is a mistake only in code that is used. */
export class Lexer {
  readonly tokens: Token[] = [];
  readonly dialects: Name[] = [];
  /** What hides the rest of the file, such as a comment or pragma that never ends. */
  unclosed: Mistake | undefined;
  private offset = 0;
  private runsAfterInit = false;
  private readonly text: string;

  constructor(private readonly source: Source) {
    this.text = source.text;
    while (this.offset < this.text.length) {
      if (this.tokens.length > LIMITS.tokens) this.giveUp(`the text has more than ${LIMITS.tokens} words and signs`);
      else this.readNext();
    }
    this.offset = this.tokens.at(-1)?.end ?? 0;
    this.add('end', '', 0);
  }

  private match(pattern: RegExp, from = this.offset): string | undefined {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? this.text.slice(from, pattern.lastIndex) : undefined;
  }

  private range(length: number): Range {
    return { source: this.source, start: this.offset, end: this.offset + length };
  }

  private add(kind: Token['kind'], key: string, length: number, literal?: Literal): void {
    const { source, offset, runsAfterInit } = this;
    this.tokens.push({ source, start: offset, end: offset + length, kind, key, literal, runsAfterInit });
    this.runsAfterInit = false;
    this.offset += length;
  }

  private addLiteral(literal: Literal | undefined, length: number, what: string): void {
    if (literal) this.add('literal', '', length, literal);
    else this.add('invalid', `${textOf(this.range(length))} is not a valid ${what}`, length);
  }

  private readNext(): void {
    SPACE.lastIndex = this.offset;
    if (SPACE.test(this.text)) this.offset = SPACE.lastIndex;
    const first = this.text[this.offset];
    if (first === undefined) return;
    const word = first >= 'A' ? this.match(WORD) : undefined;
    if (word) this.readWord(word);
    else if (first >= '0' && first <= '9') {
      // In `word.3.` and `a.1`, digits after a dot are a bit number and never start a real.
      const number = this.match(this.tokens.at(-1)?.key === '.' ? DIGITS : NUMBER)!;
      this.addLiteral(readNumber(number), number.length, 'number');
    } else if (first === '(' && this.text[this.offset + 1] === '*') this.skipComment(/\(\*|\*\)/g, '*)');
    else if (first === '/' && this.text[this.offset + 1] === '*') this.skipComment(/\/\*|\*\//g, '*/');
    else if (first === '{') this.readPragma();
    else if (first === "'" || first === '"') {
      const string = this.match(STRING);
      if (string) this.addLiteral(readString(string), string.length, 'string; write $$ for a dollar sign');
      else this.add('invalid', 'this string is not closed on its line', this.match(/.*/y)!.length);
    } else if (first === '%') this.add('address', '', this.match(ADDRESS)!.length);
    else {
      const symbol = this.match(SYMBOL);
      if (symbol) this.add('symbol', symbol, symbol.length);
      else {
        const character = this.match(/./suy)!;
        this.add('invalid', `the character ${JSON.stringify(character)} has no meaning here`, character.length);
      }
    }
  }

  private readWord(word: string): void {
    const key = word.toUpperCase();
    const end = this.offset + word.length;
    const typeName = this.text[end] === '#' ? timeTypeOfPrefix(key) : undefined;
    if (typeName) {
      const isDuration = typeName === 'TIME' || typeName === 'LTIME';
      const written = this.match(isDuration ? DURATION_TEXT : DATE_TEXT, end + 1)!;
      const value = readTime(typeName, written);
      const literal = value === undefined ? undefined : ({ kind: 'time', value, typeName } as const);
      this.addLiteral(literal, word.length + 1 + written.length, typeName);
    } else if (key === 'TRUE' || key === 'FALSE') {
      this.add('literal', '', word.length, { kind: 'bool', value: Number(key === 'TRUE') });
    } else this.add('word', OLD_SPELLINGS.get(key) ?? key, word.length);
  }

  private skipComment(brackets: RegExp, close: string): void {
    brackets.lastIndex = this.offset;
    let depth = 0;
    for (let match = brackets.exec(this.text); match; match = brackets.exec(this.text)) {
      depth += match[0] === close ? -1 : 1;
      if (depth === 0) {
        this.offset = brackets.lastIndex;
        return;
      }
    }
    this.giveUp(`this comment is never closed with ${close}; comments inside it need their own`);
  }

  private readPragma(): void {
    const pragma = this.match(/\{(?:'[^'\n]*'|[^}'])*\}/y) ?? this.match(/\{[^}]*\}/y);
    if (!pragma) {
      this.giveUp('this pragma is never closed with }');
      return;
    }
    const dialect = /^\{\s*dialect\b([^}]*)/i.exec(pragma)?.[1]?.trim();
    if (dialect !== undefined) {
      this.dialects.push({ text: dialect, key: dialect.toUpperCase(), range: this.range(pragma.length) });
    }
    this.runsAfterInit ||= /^\{\s*attribute\s+'call_after_init'/i.test(pragma);
    // Skipping these like other pragmas would run code that the controller leaves out, or the reverse.
    if (/^\{\s*IF\b/i.test(pragma)) this.add('invalid', 'conditional compilation is not supported', pragma.length);
    else if (/^\{\s*(?:\{|#|__|extern\b)|;\s*\}$/.test(pragma)) {
      this.add('invalid', 'C code in a pragma is not supported', pragma.length);
    } else if (/^\{\s*attribute\s+'call_after_global_init/i.test(pragma)) {
      this.add('invalid', "the attribute 'call_after_global_init_slot' is not supported", pragma.length);
    } else this.offset += pragma.length;
  }

  private giveUp(message: string): void {
    this.unclosed = new Mistake(message, this.range(1));
    this.offset = this.text.length;
  }
}
