import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunError, systemReason, UserError } from '../../core/errors.ts';
import type { NetworkResult } from '../../network/result.ts';
import { discardFile } from '../log-file.ts';
import { freshFolder } from '../result-files.ts';
import { networkHtml } from './html.ts';

/** The files of one run of a network. */
export class NetworkFiles {
  private readonly folder: string;
  private readonly result: string;
  private readonly report: string;

  constructor(name: string, out: string | undefined) {
    this.folder = out ?? freshFolder(name);
    this.result = join(this.folder, 'result.json');
    this.report = join(this.folder, 'report.html');
    try {
      mkdirSync(this.folder, { recursive: true });
      // If this run never ends, the folder must not go on showing an earlier verdict.
      for (const file of [this.result, this.report]) rmSync(file, { force: true });
    } catch (error) {
      throw new UserError(this.complaint(error));
    }
  }

  /** Returns the text of `result.json`, and the path of the report. */
  write(result: NetworkResult): { json: string; report: string } {
    const [json, html] = [`${JSON.stringify(result, null, 2)}\n`, networkHtml(result)];
    try {
      writeFileSync(this.report, html);
      writeFileSync(this.result, json);
    } catch (error) {
      for (const file of [this.result, this.report]) discardFile(file);
      throw new RunError(this.complaint(error));
    }
    return { json, report: this.report };
  }

  private complaint(error: unknown): string {
    return `cannot write results to ${this.folder}: ${systemReason(error)}`;
  }
}
