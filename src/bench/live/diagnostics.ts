import type { Microseconds } from '../../core/clock.ts';
import type { RackNode } from '../rack.ts';
import type { DiagnosticsView } from './views.ts';

const WATCHDOG_STATES = ['inactive', 'running', 'expired'] as const;

/** Read from the device's status and not from its registers, so that looking counts as no request. */
export function diagnosticsOf({ door }: RackNode, linkTimeout: Microseconds): DiagnosticsView {
  const { status } = door.device;
  const group = <Group>(prefix: string): Group | null => {
    const members = [...status].filter(([key]) => key.startsWith(prefix));
    const values = members.map(([key, read]) => [key.slice(prefix.length), read()]);
    return values.length > 0 ? Object.fromEntries(values) : null;
  };
  const watchdog = status.get('watchdog');
  return {
    connections: door.connections,
    polled: door.clock.now - door.lastExchange <= linkTimeout,
    requests: door.requests,
    exceptions: door.refusals,
    watchdog: watchdog ? { state: WATCHDOG_STATES[watchdog()]! } : null,
    statistics: group('stats.'),
    diagnosis: group('diagnosis.'),
    led: group('led.'),
    counters: Object.fromEntries([...door.counters].map(([protocol, counts]) => [protocol, { ...counts }])),
  };
}
