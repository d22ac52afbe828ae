import type { EventBody } from '../core/events.ts';
import { type Binding, type ConnectionEvent, zeroCounters } from '../protocols/binding.ts';
import { formatEndpoint } from '../protocols/listen.ts';
import { type Placement, type PlanOptions, planBindings } from './listeners-plan.ts';
import type { Rack } from './rack.ts';

/** An open binding, as people see it. */
export interface Listening {
  readonly node: string;
  /** `Modbus TCP`, `COMLI over TCP`. */
  readonly protocol: string;
  /** `127.0.0.1:502`, `/dev/ttyUSB0`, `eth0`. */
  readonly where: string;
  /** Of a socket. */
  readonly host?: string;
  readonly port?: number;
  /** By their names after `device.`, such as `comli.bad_checksum`. */
  readonly counters: Readonly<Record<string, number>>;
}

/** A port is that of the first node. Further nodes without one of their own take the ports after it. */
export interface ListenOptions extends PlanOptions {
  /** Hears of each binding when it opens. */
  readonly onListening?: ((node: string, listening: Listening) => void) | undefined;
  /** Takes what a person must see, such as a serial device that has gone. */
  readonly onNotice?: ((message: string) => void) | undefined;
  /** Takes the decoded trace of the network's requests. */
  readonly onTrace?: ((line: string) => void) | undefined;
}

interface Slot {
  placement: Placement;
  readonly counters: Record<string, number>;
  binding?: Binding;
}

/** A rack's open bindings: for each node, one for each protocol that it speaks. */
export class Listeners {
  /** Where connections are reported; it changes from one scenario to the next. */
  emit: ((event: EventBody) => void) | undefined;
  private slots: Slot[] = [];
  /** Changes take turns, because each one waits for sockets. */
  private lastChange: Promise<unknown> = Promise.resolve();

  private constructor(
    public rack: Rack,
    private options: ListenOptions,
  ) {}

  static async open(rack: Rack, options: ListenOptions): Promise<Listeners> {
    const listeners = new Listeners(rack, options);
    try {
      await listeners.arrange(planBindings(rack, options));
    } catch (error) {
      await listeners.close();
      throw error;
    }
    return listeners;
  }

  /** Every open binding, with its counters as they are now. */
  get listening(): Listening[] {
    return this.slots.filter(({ binding }) => binding).map(describe);
  }

  /**
   * Serves a rebuilt rack. Bindings whose settings are unchanged stay open, with their connections; the others are
   * closed or opened. If one cannot be opened, this throws, and the old rack is served as before.
   */
  rebind(rack: Rack): Promise<void> {
    return this.change(rack, {});
  }

  /** Listens with other options, such as another `host`, or where `hostOf` now says. It fails as `rebind` does. */
  relisten(changes: PlanOptions = {}): Promise<void> {
    return this.change(undefined, changes);
  }

  close(): Promise<void> {
    return this.inTurn(() => this.arrange([]));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.lastChange.then(work, work);
    this.lastChange = done;
    return done;
  }

  private change(rack: Rack | undefined, changes: PlanOptions): Promise<void> {
    return this.inTurn(async () => {
      const before = this.slots.map(({ placement }) => placement);
      const options = { ...this.options, ...changes };
      const plan = planBindings(rack ?? this.rack, options);
      try {
        await this.arrange(plan);
      } catch (error) {
        await this.arrange(before);
        throw error;
      }
      this.rack = rack ?? this.rack;
      this.options = options;
    });
  }

  private async arrange(plan: readonly Placement[]): Promise<void> {
    const spare = new Set(this.slots.filter(({ binding }) => binding));
    for (const { placement } of this.slots) placement.node.door.counters.clear();
    const take = ({ identity, node }: Placement, anyNode: boolean) => {
      const slot = [...spare].find(
        ({ placement: old }) => old.identity === identity && (anyNode || old.node.name === node.name),
      );
      if (slot) spare.delete(slot);
      return slot;
    };
    const kept = plan.map((placement) => take(placement, false)).map((slot, index) => slot ?? take(plan[index]!, true));

    for (const [index, slot] of kept.entries()) {
      if (!slot) continue;
      slot.placement = plan[index]!;
      countersOf(slot.placement, slot.counters);
    }
    this.slots = plan.map((placement, index) => kept[index] ?? { placement, counters: countersOf(placement) });
    await Promise.all([...spare].map(({ binding }) => binding!.close()));
    const opened = this.slots.filter(({ binding }) => !binding);
    for (const slot of this.slots) {
      if (slot.binding) slot.binding.rebind(slot.placement.node.door);
      else slot.binding = await this.openSlot(slot);
    }
    for (const listening of opened.map(describe)) this.options.onListening?.(listening.node, listening);
  }

  private openSlot(slot: Slot): Promise<Binding> {
    const { node, protocol, settings } = slot.placement;
    const { onTrace } = this.options;
    const named = (line: string) => (this.rack.nodes.length > 1 ? `${slot.placement.node.name} ${line}` : line);
    return protocol.open({
      node,
      settings,
      counters: slot.counters,
      onTrace: onTrace && ((line) => onTrace(named(line))),
      onNotice: (message) => this.options.onNotice?.(`${slot.placement.node.name}: ${message}`),
      onConnection: (event) => this.report(slot.placement.node.name, event),
    });
  }

  private report(node: string, { state, peer, reason }: ConnectionEvent): void {
    const message = `${node}: connection from ${peer} ${state}${reason ? `: ${reason}` : ''}`;
    this.emit?.({ type: 'connection', node, state, message });
  }
}

/** The node's counters for a protocol. If it has none yet, it takes `running`, or new ones. */
function countersOf({ node: { door }, protocol: { counts } }: Placement, running?: Slot['counters']): Slot['counters'] {
  if (!counts) return {};
  return door.counters.getOrInsertComputed(counts.group, () => running ?? zeroCounters(counts.names));
}

function describe({ placement: { node, protocol }, binding, counters }: Slot): Listening {
  const { address } = binding!;
  const named = Object.entries(counters).map(([name, count]) => [`${protocol.counts!.group}.${name}`, count]);
  return {
    node: node.name,
    protocol: protocol.name,
    ...(typeof address === 'string' ? { where: address } : { where: formatEndpoint(address), ...address }),
    counters: Object.fromEntries(named),
  };
}
