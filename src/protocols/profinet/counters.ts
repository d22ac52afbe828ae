import type { Counters } from '../binding.ts';

export const PROFINET_COUNTERS = [
  'connects',
  'aborts',
  'watchdog_expiries',
  'alarms',
  'refused_requests',
  'malformed',
  'frames_sent',
  'frames_received',
  'frames_missed',
  'frames_rejected',
  'cycles_skipped',
] as const;

export type ProfinetCounters = Counters<typeof PROFINET_COUNTERS>;
