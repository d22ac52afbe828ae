import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type NodeDefinition, readNode } from '../../devices/index.ts';
import { Entry } from '../../files/entry.ts';
import { readText } from '../../files/text.ts';
import { parseYaml } from '../../files/yaml.ts';
import type { RetainedSettings } from '../../io/device.ts';
import type { PortSettings } from './config-views.ts';
import { type NodeDocument, type Origins, writtenModules } from './node-document.ts';
import { addressFor } from './port-settings.ts';

/** A node as the user wrote it: a file of its own, or else a part of a scenario. */
export interface NodeSource {
  readonly entry: Entry;
  readonly definition: NodeDefinition;
  readonly text: string | undefined;
  /** Changes with any edit, of a file of points too, but one of the line ends. */
  readonly fingerprint: string;
}

const fingerprintOf = (text: string): string => createHash('sha256').update(text.replace(/\r\n?/g, '\n')).digest('hex');

export function sourceInFile(file: string): NodeSource {
  const text = readText(file);
  const entry = parseYaml(text, file);
  const definition = readNode(entry);
  const named = (definition.files ?? []).map((each) => readFileSync(each, 'latin1'));
  return { entry, definition, text, fingerprint: fingerprintOf([text, ...named].join('\0')) };
}

export const sourceInline = (entry: Entry): NodeSource => ({
  entry,
  definition: readNode(entry),
  text: undefined,
  fingerprint: fingerprintOf(JSON.stringify(entry.value)),
});

export interface Edits {
  readonly document: NodeDocument;
  /** From the node file's rail. */
  readonly origins: Origins;
}

/** One node of a live bench: its file, and what has been changed since. It outlasts the devices built from it. */
export class LiveNode {
  edits: Edits | undefined;
  /** Only those that differ from the node file's. */
  retained: RetainedSettings = {};
  dip = 0;
  /** Only those that have been set. */
  portEdits: Partial<PortSettings> = {};
  /** What it took at its last start. */
  address: string;
  private dipAtStart = 0;

  constructor(
    readonly name: string,
    public source: NodeSource,
    private readonly deliveryPort: PortSettings,
  ) {
    this.address = this.nextAddress;
  }

  get file(): string {
    return this.source.entry.at.file;
  }

  /** Lines are known only while it is as its file has it. */
  get entry(): Entry {
    return this.edits ? Entry.of(this.edits.document, { file: this.file }) : this.source.entry;
  }

  get document(): NodeDocument {
    return this.edits?.document ?? (this.source.entry.value as NodeDocument);
  }

  get origins(): Origins {
    return this.edits?.origins ?? [...writtenModules(this.document).keys()];
  }

  get port(): PortSettings {
    return { ...this.deliveryPort, ...this.portEdits };
  }

  get nextAddress(): string {
    return addressFor(this.dip, this.port);
  }

  get restartRequired(): boolean {
    return this.dip !== this.dipAtStart || this.address !== this.nextAddress;
  }

  /** Reads the DIP switch and the port settings, as a coupler does at power-on. */
  start(): void {
    this.address = this.nextAddress;
    this.dipAtStart = this.dip;
  }

  /** `moves` is from the present rail. */
  edit(document: NodeDocument, moves: Origins | undefined): void {
    const { origins: before } = this;
    const origins = moves?.map((slot) => before[slot ?? -1] ?? null) ?? before;
    const unmoved = origins.every((origin, slot) => origin === slot || origin === null);
    this.edits = unmoved && isDeepStrictEqual(document, this.source.entry.value) ? undefined : { document, origins };
  }

  /** For each module of the node file, where it is now. */
  get returns(): Origins {
    const { origins } = this;
    const saved = writtenModules(this.source.entry.value as NodeDocument);
    return saved.map((_, slot) => (origins.includes(slot) ? origins.indexOf(slot) : null));
  }

  resetToDelivery(): void {
    this.edits = undefined;
    this.retained = {};
    this.dip = 0;
    this.portEdits = {};
  }
}
