import { messageOf, UserError } from '../core/errors.ts';
import { Entry } from './entry.ts';
import { tooDeep } from './expansion.ts';
import { LIMITS } from './limits.ts';
import { lineAt, readText, refuseUnlessText } from './text.ts';

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = Buffer.from('"\\[]{}');

/** Ahead of the parser, which would build every level first. */
function refuseDeepNesting(text: string, file: string): void {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) inString = !inString;
    else if (inString) index += Number(code === BACKSLASH);
    else if (code === CLOSE_LIST || code === CLOSE_MAP) depth--;
    else if ((code === OPEN_LIST || code === OPEN_MAP) && ++depth > LIMITS.nesting) {
      throw tooDeep({ file, line: lineAt(text, index) });
    }
  }
}

export function parseJson(text: string, file: string): unknown {
  refuseUnlessText(text, file);
  refuseDeepNesting(text, file);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const at = position === undefined ? { file } : { file, line: lineAt(text, Number(position)) };
    // For a stray word, the parser quotes the text around it in place of a position.
    const excerpt = /^Unexpected token .*?, (.*) is not valid JSON$/s.exec(messageOf(error))?.[1];
    throw new UserError(`this is not valid JSON${excerpt ? `, at ${excerpt}` : ''}`, at);
  }
}

export const readJson = (file: string): unknown => parseJson(readText(file, undefined, LIMITS.jsonBytes), file);

export const loadJson = (file: string): Entry => Entry.of(readJson(file), { file });
