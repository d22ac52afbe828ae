import { isDeepStrictEqual } from 'node:util';
import type { Door } from '../../io/door.ts';
import { Rack, type RackNode } from '../rack.ts';
import type { LiveNode } from './live-node.ts';

/** The devices that stand for a bench's nodes at present. */
export class PoweredNodes {
  rack: Rack;
  /** What each device retained as its document alone describes it. */
  private readonly delivered = new WeakMap<Door, Readonly<Record<string, number>>>();

  /** `onPowered` sees every new device. */
  constructor(
    readonly all: readonly LiveNode[],
    private readonly onPowered: (node: LiveNode, door: Door) => void,
  ) {
    this.rack = this.build(all, undefined);
  }

  of(node: LiveNode): RackNode {
    return this.rack.nodes[this.all.indexOf(node)]!;
  }

  /** The `renewed` get new devices. The others keep theirs, and with them their outputs, watchdog and statistics. */
  renew(renewed: readonly LiveNode[]): void {
    this.rack.detach();
    this.rack = this.build(renewed, this.rack);
  }

  /** Notes in the node what its device retains now. True if that has changed. */
  collectRetained(node: LiveNode): boolean {
    const { door } = this.of(node);
    const delivered = this.delivered.get(door)!;
    const differing = Object.entries(door.device.retained?.() ?? {}).filter(([key, value]) => value !== delivered[key]);
    const { retained: before } = node;
    node.retained = Object.fromEntries(differing);
    return !isDeepStrictEqual(before, node.retained);
  }

  private build(renewed: readonly LiveNode[], earlier: Rack | undefined): Rack {
    const entries = this.all.map(({ name, entry }) => ({ name, entry }));
    const rack = new Rack(
      entries,
      undefined,
      earlier && { rack: earlier, keeps: this.all.map((node) => !renewed.includes(node)) },
    );
    for (const node of renewed) {
      const { door } = rack.nodes[this.all.indexOf(node)]!;
      this.delivered.set(door, door.device.retained?.() ?? {});
      door.device.restore?.(node.retained);
      this.onPowered(node, door);
    }
    return rack;
  }
}
