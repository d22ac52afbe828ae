import { setTimeout } from 'node:timers/promises';
import { formatDuration, MILLISECOND, MINUTE, toMs } from '../core/clock.ts';
import { RunError } from '../core/errors.ts';
import type { Link } from '../io/link.ts';
import { type Endpoint, formatEndpoint } from '../protocols/listen.ts';
import { ModbusTcpClient } from '../protocols/modbus/index.ts';
import type { Bench } from './bench.ts';
import { Listeners, type ListenOptions } from './listeners.ts';
import type { Rack } from './rack.ts';

const DEFAULT_CONNECT_TIMEOUT = MINUTE;
/** A master's first request is a read. This lets its scan and its first write follow before anything is checked. */
const FIRST_CYCLE_MS = 100;

export interface ExternalOptions extends ListenOptions {
  /** How long to wait for the PLC's first poll, in milliseconds. */
  readonly connectTimeoutMs?: number | undefined;
  /** The real PLC's own Modbus server, for aliases of type plc. */
  readonly plcServer?: Endpoint | undefined;
}

/** The connections to a real PLC, which stay up from one scenario to the next. */
export class ExternalPlc {
  private listeners: Listeners | undefined;
  private client: ModbusTcpClient | undefined;

  constructor(private readonly options: ExternalOptions) {}

  get rack(): Rack | undefined {
    return this.listeners?.rack;
  }

  /** Connects to the PLC's server only once something is asked of it. */
  get server(): (() => Link) | undefined {
    const { plcServer } = this.options;
    if (!plcServer) return undefined;
    return () => {
      this.client ??= new ModbusTcpClient(plcServer);
      return this.client;
    };
  }

  async listenFor(bench: Bench): Promise<void> {
    if (this.listeners?.rack !== bench.rack) {
      await this.listeners?.close();
      this.listeners = undefined;
      this.listeners = await Listeners.open(bench.rack, this.options);
    }
    this.listeners.emit = (event) => bench.events.emit(event);
  }

  /** Resolves once every node has been polled, and the PLC's server has answered if the scenario uses it. */
  async awaitPlc({ rack, plc, wiring }: Bench, signal: AbortSignal | undefined): Promise<void> {
    const { connectTimeoutMs = toMs(DEFAULT_CONNECT_TIMEOUT), plcServer } = this.options;
    const deadline = performance.now() + connectTimeoutMs;
    const nodes = plc.remote?.inUse && !wiring.usesNodes ? [] : rack.nodes;
    while (!signal?.aborted) {
      plc.remote?.tick();
      const unpolled = nodes.filter(({ door }) => door.lastExchange < 0).map(({ name }) => name);
      if (unpolled.length === 0 && (plc.remote?.ready ?? true)) {
        await setTimeout(FIRST_CYCLE_MS);
        return;
      }
      if (performance.now() > deadline) {
        const silent =
          unpolled.length > 0
            ? `no master polled ${unpolled.join(' or ')}`
            : `the PLC's server at ${formatEndpoint(plcServer!)} did not answer`;
        throw new RunError(
          `${silent} within ${formatDuration(connectTimeoutMs * MILLISECOND)}; start the PLC, or raise --connect-timeout`,
        );
      }
      await setTimeout(5);
    }
  }

  /** Takes away what a scenario left on the nodes. */
  release({ rack, faults }: Bench): void {
    if (this.listeners) this.listeners.emit = undefined;
    faults.clearAll();
    for (const { door } of rack.nodes) door.device.recoverWatchdog?.({ resume: true });
    rack.detach();
  }

  async close(): Promise<void> {
    this.client?.close();
    await this.listeners?.close();
  }
}
