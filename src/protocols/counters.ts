// Apart from the protocols themselves, which load on first use: a scenario may name a counter before that.

export const RTU_COUNTERS = ['requests', 'broadcasts', 'other_units', 'bad_checksum', 'bad_frames'] as const;

export const COMLI_COUNTERS = [
  'requests',
  'retries',
  'refused',
  'unmapped',
  'other_slaves',
  'bad_checksum',
  'bad_frames',
] as const;
