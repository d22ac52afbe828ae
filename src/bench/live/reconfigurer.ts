import { toMs } from '../../core/clock.ts';
import { UserError } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import type { DeviceNotice } from '../../io/device.ts';
import { Rack, type RackNode } from '../rack.ts';
import type { BenchHost } from './bench-host.ts';
import type { ModulesView } from './config-views.ts';
import { unplaced } from './input.ts';
import type { LiveNode } from './live-node.ts';
import { sizesOf } from './mapping.ts';
import type { NodeDocument, Origins } from './node-document.ts';
import type { NodeStore } from './node-store.ts';
import type { PoweredNodes } from './nodes.ts';
import type { ScenarioRuns } from './scenario-runs.ts';

const MOST_LOGGED = 200;

export interface Surroundings {
  readonly host: BenchHost;
  readonly nodes: PoweredNodes;
  readonly runs: ScenarioRuns;
  /** Moves a node's listener to `node.nextAddress`, if it is to listen there. */
  takeAddress(node: LiveNode): Promise<void>;
  changed(): void;
}

/** Carries out the changes to one node: each is checked whole, then takes effect, is stored and is logged. */
export class Reconfigurer {
  readonly log: ModulesView['log'] = [];

  constructor(
    readonly node: LiveNode,
    readonly store: NodeStore,
    private readonly around: Surroundings,
  ) {}

  get powered(): RackNode {
    return this.around.nodes.of(this.node);
  }

  get errors(): readonly string[] {
    return this.around.host.errors;
  }

  allow(): void {
    this.around.runs.refuseWhileRunning(`${this.node.name} cannot be reconfigured`);
  }

  /** A device of its own made from a document, which proves the document good. */
  tryOut(document: NodeDocument): RackNode {
    const entry = Entry.of(document, { file: this.node.file });
    return unplaced(() => new Rack([{ name: this.node.name, entry }]).nodes[0]!);
  }

  /** Rebuilds the process image, as after a reset of the local bus. */
  edit(document: NodeDocument, moves: Origins | undefined, description: string): void {
    this.allow();
    this.tryOut(document);
    this.node.edit(document, moves);
    this.renew(moves);
    this.conclude(description);
  }

  /** Names and display ranges are no business of a master's, so the device runs on. */
  relabel(document: NodeDocument, description: string): void {
    this.allow();
    const { channels } = this.tryOut(document).door.device;
    for (const [index, channel] of this.powered.door.device.channels.entries()) {
      Object.assign(channel, { name: channels[index]!.name, displayRange: channels[index]!.displayRange });
    }
    this.node.edit(document, undefined);
    this.around.host.rebuild({});
    this.conclude(description);
  }

  /** As if its power had been off: outputs, statistics and connections are gone, and it takes its address anew. */
  async restart(description = 'restarted', moves?: Origins): Promise<void> {
    this.allow();
    this.powered.door.closeConnections();
    this.renew(moves);
    this.conclude(description);
    await this.takeAddress();
  }

  async factoryReset(): Promise<void> {
    this.allow();
    await this.restart('factory reset', this.returnToFile());
  }

  /** SAVE CONFIG. */
  save(): void {
    this.prepareToSave();
    this.store.save();
    this.renewBench();
    this.conclude(`saved to ${this.node.file}`);
  }

  /** A node file that was edited by hand is never written over. */
  prepareToSave(): void {
    this.allow();
    if (!this.store.reload()) return;
    this.renew([]);
    this.conclude(`read ${this.node.file} again`);
    throw new UserError(
      `nothing was saved: ${this.node.file} was edited by hand, and the node is now as that file says`,
    );
  }

  /** What a master has done through the registers. */
  async heed(notice: DeviceNotice): Promise<void> {
    if (notice === 'settings retained') this.retain();
    else if (notice === 'factory reset') {
      // The master stays connected, and the address stays, until it restarts the node as well.
      this.renew(this.returnToFile());
      this.conclude('factory reset through register 0x2043');
    } else if (notice === 'bus reset') this.conclude('local bus read again through register 0x102B');
    else {
      this.conclude('restarted through register 0x2040');
      await this.takeAddress();
    }
  }

  retain(): void {
    if (this.around.nodes.collectRetained(this.node)) this.conclude('retained settings changed');
  }

  renew(moves: Origins | undefined): void {
    const { node } = this;
    this.around.host.rebuild({ renewed: [node], moves: new Map(moves && [[node.name, moves]]) });
  }

  conclude(description: string): void {
    const { host } = this.around;
    this.store.store();
    const sizes = sizesOf(this.powered);
    if (this.log.push({ timeMs: toMs(this.powered.door.clock.now), description, sizes }) > MOST_LOGGED)
      this.log.shift();
    host.tell('log', `${this.node.name}: ${description}`);
    this.around.changed();
  }

  /** Gives where the file's modules are on the present rail, unless the file has changed. */
  private returnToFile(): Origins {
    const moves = this.store.reload() ? [] : this.node.returns;
    this.node.resetToDelivery();
    return moves;
  }

  /** Aliases were held against the file as it was; now they go by their numbers alone. */
  private renewBench(): void {
    if (this.errors.length > 0) this.around.host.rebuild({});
  }

  private async takeAddress(): Promise<void> {
    try {
      await this.around.takeAddress(this.node);
    } finally {
      this.around.changed();
    }
  }
}
