import { isDeepStrictEqual } from 'node:util';
import type { Door } from '../../io/door.ts';
import type { Scenario } from '../../scenario/load.ts';
import { Bench, type BenchOptions } from '../bench.ts';
import { Rack, type RackNode } from '../rack.ts';
import type { LiveNode } from './live-node.ts';
import { onNodes } from './served-scenario.ts';

/** The devices that stand for a bench's nodes at present. */
export class PoweredNodes {
  rack: Rack;
  /** For each node, the connections that the present bench's own PLC holds. */
  private builtInLinks: number[] = [];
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

  /** A bench on these nodes. If it cannot be built, it leaves nothing on them. */
  assemble(scenario: Scenario, options: BenchOptions): Bench {
    const { rack } = this;
    const before = rack.nodes.map(({ door }) => door.connections);
    let bench: Bench | undefined;
    try {
      bench = new Bench(onNodes(scenario, this.all), { ...options, rack });
      return bench;
    } finally {
      this.builtInLinks = rack.nodes.map(({ door }, index) => door.connections - before[index]!);
      if (!bench) this.release();
    }
  }

  /** The `renewed` get new devices. The others keep theirs, and with them their outputs, watchdog and statistics. */
  renew(renewed: readonly LiveNode[]): void {
    this.release();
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

  private release(): void {
    for (const [index, links] of this.builtInLinks.splice(0).entries())
      this.rack.nodes[index]!.door.connections -= links;
    this.rack.detach();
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
