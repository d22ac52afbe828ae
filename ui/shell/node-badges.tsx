import type { DiagnosticsView } from '../../src/web/api.ts';
import { Badge } from '../parts/badge.tsx';

export function MasterBadge({ state: { polled, connections } }: { state: DiagnosticsView }) {
  if (polled) return <Badge tone="good">polling</Badge>;
  return connections > 0 ? <Badge tone="doubt">silent</Badge> : <Badge tone="idle">none</Badge>;
}

const WATCHDOG_TONES = { inactive: 'idle', running: 'good', expired: 'bad' } as const;

export const WatchdogBadge = ({ state }: NonNullable<DiagnosticsView['watchdog']>) => (
  <Badge tone={WATCHDOG_TONES[state]}>{state}</Badge>
);
