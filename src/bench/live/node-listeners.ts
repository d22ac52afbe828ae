import { UserError } from '../../core/errors.ts';
import { Listeners, type Listening, type ListenOptions } from '../listeners.ts';
import type { BenchHost } from './bench-host.ts';
import type { LiveNode } from './live-node.ts';
import type { PoweredNodes } from './nodes.ts';

/** The servers of a live bench. They stay up while the devices behind them are replaced. */
export class NodeListeners {
  private listeners: Listeners | undefined;
  /** In dedicated-IP mode: where each node is to listen. */
  private readonly hosts = new Map<string, string>();
  private rebound: Promise<void> = Promise.resolve();

  constructor(
    private readonly nodes: PoweredNodes,
    private readonly host: BenchHost,
    private readonly options: ListenOptions,
    readonly dedicated: boolean,
  ) {}

  get all(): Listening[] {
    return this.listeners?.listening ?? [];
  }

  endpointsOf(name: string): string | null {
    const own = this.all.filter(({ node }) => node === name);
    return own.map(({ protocol, where }) => `${protocol} ${where}`).join(', ') || null;
  }

  async open(): Promise<void> {
    const { nodes, host, hosts } = this;
    for (const { name, address } of this.dedicated ? nodes.all : []) hosts.set(name, address);
    const listeners = await Listeners.open(nodes.rack, { ...this.options, hostOf: (name) => hosts.get(name) });
    listeners.emit = (event) => host.panel.bench.events.emit(event);
    this.listeners = listeners;
    host.on('bench', ({ bench }) => {
      if (this.listeners) this.rebound = listeners.rebind(bench.rack).catch((error) => host.complain(error));
    });
  }

  /** A node that cannot listen on its new address stays on the old one, and still needs a restart. */
  async takeAddress(node: LiveNode): Promise<void> {
    const { listeners } = this;
    const { name, address, nextAddress } = node;
    if (!listeners || !this.dedicated || nextAddress === address) return node.start();
    const rival = this.nodes.all.find((other) => other.address === nextAddress);
    if (rival) throw new UserError(`${name} stays on ${address}: ${rival.name} has the address ${nextAddress}`);
    await this.rebound;
    this.hosts.set(name, nextAddress);
    try {
      await listeners.relisten();
    } catch (error) {
      this.hosts.set(name, address);
      throw error instanceof UserError ? new UserError(`${name} stays on ${address}: ${error.message}`) : error;
    }
    node.start();
  }

  async close(): Promise<void> {
    const { listeners } = this;
    this.listeners = undefined;
    await listeners?.close();
  }
}
