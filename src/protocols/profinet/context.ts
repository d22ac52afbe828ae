import type { Door } from '../../io/door.ts';
import type { ConnectionEvent } from '../binding.ts';
import type { Endpoint } from '../listen.ts';
import type { ProfinetCounters } from './counters.ts';
import type { CyclicCommand } from './cyclic.ts';
import type { Adapter } from './dcp.ts';
import type { Slots } from './slots.ts';

/** What the parts of a station share. */
export interface StationContext {
  readonly door: Door;
  readonly slots: Slots;
  readonly adapter: Adapter;
  readonly counters: ProfinetCounters;
  /** Wall-clock milliseconds: the controller's timeouts know nothing of the bench's clock. */
  now(): number;
  command(command: CyclicCommand): void;
  sendDatagram(datagram: Buffer, peer: Endpoint): void;
  /** Does it at once if there is no delay. */
  after(delayMs: number, action: () => void): void;
  readonly trace: ((line: string) => void) | undefined;
  notice(message: string): void;
  connection(event: ConnectionEvent): void;
}
