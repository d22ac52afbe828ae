import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../../core/errors.ts';
import { Entry } from '../../../files/entry.ts';
import { layOut } from '../layout.ts';
import { readPoint } from '../points.ts';
import { FUNCTION_CODES, type PointDefaults, type PointSpec } from '../schema.ts';
import { loadPointTable } from './read.ts';

/** The points of an uploaded table, checked as a node's are. `name` tells its kind, and stands in messages. */
export function importPoints(bytes: Uint8Array, name: string, defaults: PointDefaults = {}): PointSpec[] {
  const folder = mkdtempSync(join(tmpdir(), 'wago-sim-'));
  const file = join(folder, `points${/\.[a-z]{1,8}$/i.exec(name)?.[0] ?? ''}`);
  try {
    writeFileSync(file, bytes);
    const points = loadPointTable(file, defaults).map((entry) => readPoint(entry, defaults));
    if (points.length === 0) throw new UserError('the file has no points', { file });
    layOut(points, FUNCTION_CODES, Entry.of({}, { file }));
    return points.map(({ spec }) => spec);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { message, at } = error.problems[0]!;
    const rename = (text: string) => text.replaceAll(file, () => name);
    throw new UserError(rename(message), at && { ...at, file: rename(at.file) });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
