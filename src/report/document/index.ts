import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunError, systemReason } from '../../core/errors.ts';
import { discardFiles } from '../result-files.ts';
import { documentHtml } from './html.ts';
import { layOut, type Report } from './layout.ts';
import type { Section } from './parts.ts';

export { trendChart } from './charts.ts';
export { blockHtml, escapeHtml, htmlPage } from './html.ts';
export type { Report } from './layout.ts';
export type { InputFile, Intervention, IoPoint, Recording, Trend, TrendPoint } from './recording.ts';
export { readRun, type SavedRun } from './saved-run.ts';

const REPORT_FILES = ['report.html', 'report.pdf'];

/** Writes `report.html`, and `report.pdf` if asked. If it throws, the folder holds neither, old or new. */
export async function writeReport(
  folder: string,
  report: Report,
  options: { readonly pdf?: boolean | undefined; readonly appendix?: (() => Section) | undefined } = {},
): Promise<void> {
  let path = join(folder, 'report.html');
  try {
    discardFiles(folder, REPORT_FILES);
    const document = layOut(report, options.appendix?.());
    writeFileSync(path, documentHtml(document));
    if (!options.pdf) return;
    path = join(folder, 'report.pdf');
    // The library and its fonts take longer to load than most runs take.
    const { documentPdf } = await import('./pdf.ts');
    writeFileSync(path, await documentPdf(document));
  } catch (error) {
    discardFiles(folder, REPORT_FILES);
    throw new RunError(`cannot write ${path}: ${systemReason(error)}`);
  }
}
