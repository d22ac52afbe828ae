import type { Door } from '../io/door.ts';
import type { Endpoint } from './listen.ts';

export interface ConnectionEvent {
  readonly state: 'opened' | 'closed' | 'refused';
  readonly peer: string;
  readonly reason?: string;
}

/** What a binding tells its surroundings. */
export interface BindingHooks {
  /** Gets every request, reply and undecodable frame as a line of text. */
  readonly onTrace?: ((line: string) => void) | undefined;
  /** Gets what a person must see, trace or no trace. */
  readonly onNotice?: ((message: string) => void) | undefined;
  readonly onConnection?: ((event: ConnectionEvent) => void) | undefined;
}

/** One protocol on one node. A node may have several at once. */
export interface Binding {
  /** A socket's address, or the name of a serial device or a network interface. */
  readonly address: Endpoint | string;
  /** Serves another door from now on, and keeps its sockets open. */
  rebind(door: Door): void;
  /** Resolves once every socket, device, timer and thread is gone. */
  close(): Promise<void>;
}

/** What a protocol counts. The bindings of one node that speak it share one set. */
export type Counters<Names extends readonly string[]> = Record<Names[number], number>;

export const zeroCounters = <Names extends readonly string[]>(names: Names): Counters<Names> =>
  Object.fromEntries(names.map((name) => [name, 0])) as Counters<Names>;
