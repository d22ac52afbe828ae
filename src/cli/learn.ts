import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { stringify } from 'yaml';
import type { RackNode } from '../bench/rack.ts';
import { messageOf, RunError, systemReason, UserError } from '../core/errors.ts';
import { readNode } from '../devices/index.ts';
import { exportPoints, OpenDevice, type PointSpec } from '../devices/register-map/index.ts';
import { replaceFile } from '../files/state-file.ts';
import { loadYaml } from '../files/yaml.ts';
import { unusedPath } from '../report/result-files.ts';
import type { ServeFlags } from './commands/serve.ts';
import { serve as serveNodes } from './serve.ts';
import type { Terminal } from './terminal.ts';

const WRITE_EVERY_MS = 500;
const HEADING = `# A starting map: a point for each address that a master asked for.
# Give the points their names, and join the registers of longer values with "format".
`;

type Keys = Record<string, unknown>;

/** The node file's own keys, without those that only say how to read a file of points. */
function startingNode(files: readonly string[], name: string): Keys {
  if (files.length > 1) throw new UserError('--learn takes one --node at most');
  if (files.length === 0) return { name, device: 'register-map', points: [] };
  const entry = loadYaml(files[0]!);
  const { name: own, device, points } = readNode(entry);
  if (!points)
    throw new UserError(`--learn adds to a register map, and this is a ${device}; leave --node out`, entry.at);
  return { name: own, ...(entry.filter((key) => key !== 'table' && key !== 'numbering').value as Keys), points };
}

/** Keeps a file up with what masters have asked of a register map that accepts everything. */
class Learner {
  private readonly learned = new Map<string, PointSpec>();
  private seen: { device: OpenDevice; revision: number } | undefined;
  private written = '';
  private readonly timer: NodeJS.Timeout;

  /** Takes the file's name now, so that a mistake in it shows before anything has been learned. */
  constructor(
    private file: string,
    private readonly keys: Keys,
    private readonly served: () => RackNode,
    private readonly tell: (line: string) => void,
  ) {
    try {
      writeFileSync(this.file, '', { flag: 'wx' });
    } catch (error) {
      const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
      const remedy = 'learn into a new file, and give the old one as --node to go on from it';
      throw new UserError(
        exists ? `${this.file} exists already; ${remedy}` : `cannot write ${this.file}: ${systemReason(error)}`,
      );
    }
    this.timer = setInterval(() => this.tryCatchingUp(), WRITE_EVERY_MS);
    this.tell(`Learning: every unit and address is accepted, and noted in ${this.file}.\n`);
  }

  /** Rejects rather than throws, so that the services after it are still closed. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    try {
      this.catchUp();
    } catch (error) {
      throw new RunError(`what was learned is not all saved: ${messageOf(error)}`);
    } finally {
      if (this.written === '' && this.isUntouched()) rmSync(this.file, { force: true });
    }
    if (this.written !== '') this.tell(`Learned ${this.learned.size} addresses; the map is in ${this.file}.\n`);
  }

  private tryCatchingUp(): void {
    try {
      this.catchUp();
    } catch (error) {
      clearInterval(this.timer);
      this.tell(`${messageOf(error)}; it will be tried once more at the end\n`);
    }
  }

  private catchUp(): void {
    const { door, definition } = this.served();
    const { device } = door;
    if (!(device instanceof OpenDevice)) return;
    if (this.seen?.device === device && this.seen.revision === device.revision) return;
    // An edit in the web UI makes a new device, which knows nothing of what the last one was asked.
    for (const point of [...(this.seen?.device.learned() ?? []), ...device.learned()]) {
      if (!this.learned.get(point.name)?.type.endsWith('o')) this.learned.set(point.name, point);
    }
    const fresh = [...this.learned.values()].filter((point) => device.lacks(point));
    if (fresh.length + definition.points!.length > 0) this.write([...definition.points!, ...fresh]);
    this.seen = { device, revision: device.revision };
  }

  private write(points: readonly PointSpec[]): void {
    const { points: _, ...keys } = this.keys;
    const line = (point: PointSpec) => `  - ${stringify(point, { collectionStyle: 'flow', lineWidth: 0 })}`;
    const text = /\.csv$/i.test(this.file)
      ? exportPoints(points)
      : `${HEADING}${stringify(keys)}points:\n${points.map(line).join('')}`;
    if (!this.isUntouched()) {
      const edited = this.file;
      const { dir, name, ext } = parse(edited);
      this.file = unusedPath(join(dir, name), (path) => existsSync(path + ext)) + ext;
      this.tell(`${edited} has been edited, so it is left alone; learning goes on in ${this.file}.\n`);
    }
    replaceFile(this.file, text);
    this.written = text;
  }

  private isUntouched(): boolean {
    try {
      return readFileSync(this.file, 'utf8') === this.written;
    } catch {
      return true;
    }
  }
}

/** `serve --learn FILE`. */
export async function serve(flags: ServeFlags, terminal: Terminal): Promise<void> {
  const file = flags.learn!;
  if (!/\.(ya?ml|csv)$/i.test(file)) throw new UserError(`--learn writes a .yaml or a .csv file, not ${file}`);
  const keys = startingNode(flags.node ?? [], parse(file).name);
  const folder = mkdtempSync(join(tmpdir(), 'wago-sim-'));
  const node = join(folder, 'learning.yaml');
  try {
    replaceFile(node, stringify({ ...keys, unmapped: 'accept' }));
    const own = { ...flags, node: [node], state: join(folder, 'state.json'), project: flags.project ?? folder };
    await serveNodes(own, terminal, (live, tell) => new Learner(file, keys, () => live.nodes.rack.nodes[0]!, tell));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
