import { formatDuration, type Microseconds } from '../../core/clock.ts';
import type { Command } from '../../core/commands.ts';
import { formatValue } from '../../core/signals.ts';
import { hex } from '../../io/hex.ts';
import type { Bench } from '../bench.ts';
import { faultDetail } from '../faults.ts';
import type { WirePlace } from './registers.ts';

/** What a hand has done. A `set` of an output is a master's write. A fault also comes as it was `written`. */
export type Deed =
  | (Command & { readonly written?: unknown })
  | { readonly type: 'pulse' | 'ramp'; readonly signal: string; readonly value: number; readonly length: Microseconds }
  | ({ readonly type: 'write'; readonly node: string; readonly value: number } & WirePlace)
  | { readonly type: 'resetStatistics'; readonly node: string };

export function describeDeed(deed: Deed, { signals, rack }: Bench): string {
  switch (deed.type) {
    case 'set':
    case 'force':
    case 'pulse':
    case 'ramp': {
      const length = 'length' in deed ? ` ${deed.type === 'ramp' ? 'over' : 'for'} ${formatDuration(deed.length)}` : '';
      return `${deed.type} ${deed.signal} to ${formatValue(signals.get(deed.signal), deed.value)}${length}`;
    }
    case 'release':
      return `release ${deed.signal}`;
    case 'fault': {
      const { fault } = deed;
      return `fault on ${'signal' in fault ? fault.signal : rack.node(fault.node, undefined).name}: ${faultDetail(fault)}`;
    }
    case 'clearFault': {
      const { id, type, signal, node } = deed.filter;
      const place = signal ?? node;
      return id === undefined ? `clear ${type ?? 'all'} faults${place ? ` on ${place}` : ''}` : 'clear a fault';
    }
    case 'write':
      return `write ${deed.value} to ${deed.bits ? 'coil' : 'register'} ${hex(deed.address)} of ${deed.node}`;
    case 'resetStatistics':
      return `reset the statistics of ${deed.node}`;
    case 'maintenanceReset':
      return `maintain ${deed.parameter ?? 'everything'}`;
    case 'restartPlc':
      return `restart the PLC, ${deed.kind}`;
  }
}
