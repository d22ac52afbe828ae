import { parse } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { refuseUnlessText } from '../../files/text.ts';
import type { SourceFile } from '../api.ts';
import type { Source } from '../syntax/source.ts';
import { readPlcOpen } from './plcopen.ts';
import { readTwinCat } from './twincat.ts';
import { childOf, parseXml } from './xml.ts';

export interface ReadFile {
  sources: Source[];
  /** Whether TwinCAT or CODESYS wrote it. */
  isFromCodesys: boolean;
}

/** Gives the ST that a file holds, as text or inside XML. */
export function readSourceFile(original: SourceFile): ReadFile {
  const file = { file: original.file, text: original.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
  const { text } = file;
  refuseUnlessText(text, file.file);
  if (!/^\s*</.test(text)) {
    return { sources: [{ file, text, anchors: [], listName: parse(file.file).name }], isFromCodesys: false };
  }
  const document = parseXml(file);
  const [twinCat, plcOpen] = [childOf(document, 'TcPlcObject'), childOf(document, 'project')];
  if (twinCat) return { sources: readTwinCat(file, twinCat), isFromCodesys: true };
  if (!plcOpen) throw new UserError('this XML is neither a TwinCAT object nor a PLCopen project', { file: file.file });
  const { companyName, productName } = childOf(plcOpen, 'fileHeader')?.attributes ?? {};
  const isFromCodesys = /codesys|twincat|beckhoff|3s-software/i.test(
    `${companyName} ${productName} ${text.match(/www\.3s-software\.com/)}`,
  );
  return { sources: readPlcOpen(file, plcOpen), isFromCodesys };
}
