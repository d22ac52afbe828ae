import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { isDigital } from '../../io/channel.ts';
import type {
  CatalogueEntry,
  CouplerSettings,
  DisplayRange,
  MappingView,
  ModuleEntry,
  ModulesView,
  NetworkView,
  NodeSummary,
  PointRow,
} from './config-views.ts';
import {
  couplerChangeSchema,
  hasCouplerSettings,
  readCouplerSettings,
  writeCouplerSettings,
} from './coupler-settings.ts';
import { checked } from './input.ts';
import { catalogueOf, mappingOf, sizesOf } from './mapping.ts';
import { describeMoves, matchModules, modulesOf, type Origins, withLabels, withModules } from './node-document.ts';
import { dipSchema, portSchema } from './port-settings.ts';
import type { Reconfigurer } from './reconfigurer.ts';
import { type ExportedNode, exportNode, importNode, pointsOf } from './transfer.ts';

const modulesSchema = z.array(
  z.preprocess(
    (module) => (typeof module === 'string' ? { article: module } : module),
    z.looseObject({ article: z.string() }),
  ),
);
const pointsSchema = z.array(z.looseObject({}));
const networkSchema = z.strictObject({ dip: dipSchema.optional(), port: portSchema.optional() });

/** The configuration pages of one node. Every setter checks what it is given, so it can come straight from a user. */
export class Configuration {
  constructor(
    private readonly changes: Reconfigurer,
    private readonly listening: { endpoint(): string | null; readonly dedicated: boolean },
  ) {}

  get summary(): NodeSummary {
    const { node, powered } = this.changes;
    const pages: NodeSummary['pages'] = [pointsOf(powered) ? 'points' : 'modules'];
    if (hasCouplerSettings(powered.door)) pages.push('coupler');
    return {
      name: node.name,
      device: powered.definition.device,
      listening: this.listening.endpoint(),
      pages: [...pages, 'network', 'mapping'],
      unsaved: node.edits !== undefined,
      restartRequired: node.restartRequired,
    };
  }

  catalogue(): CatalogueEntry[] {
    return catalogueOf(this.changes.powered);
  }

  mapping(): MappingView {
    return mappingOf(this.changes.powered);
  }

  modules(): ModulesView {
    const { node, powered, errors, log } = this.changes;
    return { modules: modulesOf(node.document), sizes: sizesOf(powered), errors: [...errors], log: [...log] };
  }

  /** The whole rail. `origins` says which module was in which slot; without it that is inferred. */
  setModules(wanted: unknown, origins?: Origins): void {
    const modules = checked(wanted, modulesSchema, 'the modules') as ModuleEntry[];
    const { document } = this.changes.node;
    if (pointsOf(this.changes.powered)) throw new UserError('a register map has points, and no modules');
    const before = modulesOf(document);
    const moves = origins ?? matchModules(before, modules);
    this.changes.edit(withModules(document, modules, moves), moves, describeMoves(before, modules, moves));
  }

  /** By channel code. */
  names(): Record<string, string> {
    const { channels } = this.changes.powered.door.device;
    return Object.fromEntries(channels.flatMap(({ code, name }) => (name === undefined ? [] : [[code, name]])));
  }

  /** By channel code; null takes a name away. */
  setNames(names: Readonly<Record<string, unknown>>): void {
    this.relabel('names', names);
  }

  /** Of every analog channel. */
  ranges(): Record<string, DisplayRange> {
    const analog = this.changes.powered.door.device.channels.filter(({ type }) => !isDigital(type));
    return Object.fromEntries(analog.map(({ code, displayRange }) => [code, [...displayRange]]));
  }

  setRanges(ranges: Readonly<Record<string, unknown>>): void {
    this.relabel('ranges', ranges);
  }

  points(): PointRow[] {
    const points = pointsOf(this.changes.powered);
    if (!points) throw new UserError(`${this.changes.node.name} is not a register map, so it has no points`);
    return points;
  }

  setPoints(wanted: unknown): void {
    const before = this.points().length;
    const points = checked(wanted, pointsSchema, 'the points');
    const description = `points changed: ${points.length}, from ${before}`;
    this.changes.edit({ ...this.changes.node.document, points }, undefined, description);
  }

  coupler(): CouplerSettings {
    const { door, definition } = this.changes.powered;
    if (!hasCouplerSettings(door)) throw new UserError(`a ${definition.device} has no such settings`);
    return readCouplerSettings(door);
  }

  /** Any part of `CouplerSettings`. */
  setCoupler(wanted: unknown): void {
    const { changes } = this;
    changes.allow();
    const change = checked(wanted, couplerChangeSchema, 'the settings');
    const { mac } = this.coupler();
    const readdressed = change.mac !== undefined && change.mac.toUpperCase() !== mac;
    const document = { ...changes.node.document, mac: change.mac };
    if (readdressed) changes.tryOut(document);
    writeCouplerSettings(changes.powered.door, change);
    changes.retain();
    if (readdressed) changes.edit(document, undefined, `MAC address set to ${change.mac}`);
  }

  network(): NetworkView {
    const { dip, port, address, nextAddress, restartRequired } = this.changes.node;
    return {
      dip,
      port,
      address,
      addressAfterRestart: nextAddress,
      restartRequired,
      dedicated: this.listening.dedicated,
    };
  }

  /** `{ dip, port }`, each optional. As on the device, it takes effect at the next restart. */
  setNetwork(wanted: unknown): void {
    const { changes } = this;
    const { node } = changes;
    changes.allow();
    const { dip = node.dip, port } = checked(wanted, networkSchema, 'the network settings');
    const changed = Object.entries(port ?? {}).filter(([key, value]) => value !== node.port[key as 'address']);
    const described = [...(dip === node.dip ? [] : [['DIP switch', dip]]), ...changed].map((pair) =>
      pair.join(' set to '),
    );
    if (described.length === 0) return;
    node.dip = dip;
    node.portEdits = { ...node.portEdits, ...Object.fromEntries(changed) };
    changes.conclude(
      described.join(', ') + (node.restartRequired ? `; restart required, for ${node.nextAddress}` : ''),
    );
  }

  restart(): Promise<void> {
    return this.changes.restart();
  }

  /** SAVE CONFIG: writes the modules, names and ranges into the node file. */
  save(): void {
    this.changes.save();
  }

  factoryReset(): Promise<void> {
    return this.changes.factoryReset();
  }

  export(): ExportedNode {
    return exportNode(this.changes);
  }

  import(content: unknown): void {
    importNode(this.changes, content);
  }

  private relabel(key: 'names' | 'ranges', labels: Readonly<Record<string, unknown>>): void {
    const { node, powered } = this.changes;
    const document = withLabels(node.document, powered.door.device.channels, key, labels);
    this.changes.relabel(document, `${key} changed: ${Object.keys(labels).join(', ')}`);
  }
}
