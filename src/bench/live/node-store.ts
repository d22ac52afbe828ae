import { renameSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { z } from 'zod';
import { systemReason, UserError } from '../../core/errors.ts';
import { readNode } from '../../devices/index.ts';
import { editYaml } from '../../files/edit-yaml.ts';
import type { Entry } from '../../files/entry.ts';
import { DamagedState, replaceFile, StateFile } from '../../files/state-file.ts';
import { unusedPath } from '../../report/result-files.ts';
import type { PortSettings } from './config-views.ts';
import { type LiveNode, sourceInFile } from './live-node.ts';
import { dipSchema, portSchema } from './port-settings.ts';

const storedNode = z.strictObject({
  /** Of the node file that the edits were made to. */
  fingerprint: z.string(),
  edits: z
    .strictObject({ document: z.record(z.string(), z.unknown()), origins: z.array(z.int().nullable()) })
    .optional(),
  retained: z.record(z.string(), z.number()),
  dip: dipSchema,
  port: portSchema,
});
const stateSchema = z.strictObject({ formatVersion: z.literal(1), nodes: z.record(z.string(), storedNode) });

export const defaultStateFile = (nodeFile: string): string => `${nodeFile.replace(/\.ya?ml$/i, '')}.state.json`;

/** Keeps one node's changes in a state file, and writes them to its node file when told to. */
export class NodeStore {
  private readonly state: StateFile<typeof stateSchema>;
  private readonly key: string;

  /** `sharesFile`: other nodes of the bench come from the same file. `tell` takes what the user must know. */
  constructor(
    private readonly node: LiveNode,
    readonly file: string,
    private readonly sharesFile: boolean,
    private readonly tell: (message: string) => void,
  ) {
    this.state = new StateFile(file, stateSchema);
    this.key = relative(dirname(file), node.file).replaceAll('\\', '/') + (sharesFile ? ` ${node.name}` : '');
  }

  /** Takes up what an earlier session left. */
  load(): void {
    const { node } = this;
    const stored = this.state.read()?.nodes[this.key];
    if (!stored) return;
    const { edits, retained, dip, port, fingerprint } = stored;
    Object.assign(node, { edits, retained, dip, portEdits: port as Partial<PortSettings> });
    // A save that was cut off between the two files has left the edits in both.
    if (
      edits &&
      isDeepStrictEqual(edits.document, node.source.entry.value) &&
      fingerprint !== node.source.fingerprint
    ) {
      node.edits = undefined;
      this.store();
    } else if (fingerprint !== node.source.fingerprint) this.yieldToFile();
    else if (edits) this.check(node.entry);
  }

  /** Starts from the node file alone. A damaged state file is put aside whole. */
  discard(): void {
    try {
      this.state.read();
    } catch (error) {
      if (!(error instanceof DamagedState)) throw error;
      const aside = unusedPath(`${this.file}.damaged`);
      try {
        renameSync(this.file, aside);
      } catch (cause) {
        throw new UserError(`cannot move the damaged ${this.file} aside: ${systemReason(cause)}`);
      }
      this.tell(`the damaged state file is now ${aside}`);
    }
    this.store();
  }

  /** The bench goes on if this fails, as the change is already in effect. */
  store(): void {
    const { edits, retained, dip, portEdits: port, source } = this.node;
    const untouched = !edits && dip === 0 && Object.keys({ ...retained, ...port }).length === 0;
    const copy = edits && { edits: { document: edits.document, origins: [...edits.origins] } };
    const own = untouched ? {} : { [this.key]: { fingerprint: source.fingerprint, ...copy, retained, dip, port } };
    try {
      this.state.update((state) => {
        const { [this.key]: _, ...others } = state?.nodes ?? {};
        const nodes = { ...others, ...own };
        return isDeepStrictEqual(nodes, state?.nodes ?? {}) ? undefined : { formatVersion: 1, nodes };
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.tell(`this change will be lost when the bench stops: ${error.message}`);
    }
  }

  /** Reads the node file again. True if it was edited by hand, and so has taken the place of the live edits. */
  reload(): boolean {
    const { node } = this;
    if (node.source.text === undefined) return false;
    const source = sourceInFile(node.file);
    if (source.fingerprint === node.source.fingerprint) return false;
    const { source: earlier } = node;
    node.source = source;
    try {
      this.yieldToFile();
    } catch (error) {
      node.source = earlier;
      throw error;
    }
    return true;
  }

  /** Writes the node file first, so that at every moment one of the two files has the edits. */
  save(): void {
    const { node } = this;
    const { edits } = node;
    const { text } = node.source;
    if (text === undefined) throw new UserError(`${node.name} has no node file to save to; it is part of ${node.file}`);
    if (this.sharesFile)
      throw new UserError(`${node.file} describes several nodes; give ${node.name} a file of its own`);
    if (!edits) return;
    if (text.includes('\uFFFD'))
      throw new UserError(`${node.file} is not UTF-8, and saving would spoil its text; convert it`);
    replaceFile(node.file, editYaml(text, node.file, edits.document, { modules: edits.origins }));
    node.source = sourceInFile(node.file);
    node.edits = undefined;
    this.store();
  }

  private check(edited: Entry): void {
    try {
      readNode(edited);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const reason = error.problems[0]!.message;
      throw new UserError(`the state file's edits are damaged (${reason}); mend it, or move it away`, {
        file: this.file,
      });
    }
  }

  /** The DIP switch and the port settings are not the node file's business, and stay. */
  private yieldToFile(): void {
    const { node } = this;
    const { edits, retained } = node;
    if (edits || Object.keys(retained).length > 0) {
      const backup = unusedPath(`${node.file}.unsaved`);
      const settings = Object.entries(retained).map(([name, value]) => `# retained: ${name} = ${value}\n`);
      const heading = '# Changes made on the bench and never saved, put aside when the node file was edited.\n';
      replaceFile(backup, heading + settings.join('') + (edits ? stringify(edits.document) : ''));
      this.tell(`${node.file} was edited by hand, so it is used as it is; the unsaved changes are in ${backup}`);
    }
    node.edits = undefined;
    node.retained = {};
    this.store();
  }
}
