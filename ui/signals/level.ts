import type { ChannelView } from '../../src/web/api.ts';

type Analog = NonNullable<ChannelView['analog']>;

export interface Level {
  /** From 0 to 1. */
  share: number;
  limit: 'over' | 'under' | undefined;
}

/** Where counts lie in a channel's display range. */
export function levelOf({ range: [min, max] }: Analog, counts: number | null | undefined): Level {
  if (counts === null || counts === undefined) return { share: 0, limit: undefined };
  if (counts > max) return { share: 1, limit: 'over' };
  if (counts < min) return { share: 1, limit: 'under' };
  return { share: (counts - min) / (max - min), limit: undefined };
}

export const inUnits = ({ scale, offset }: Analog, counts: number): number =>
  Number((counts * scale + offset).toPrecision(12));

/** The value in engineering units at a share of the display range. */
export function valueAt(analog: Analog, share: number): number {
  const [min, max] = analog.range;
  return inUnits(analog, Math.round(min + Math.max(0, Math.min(share, 1)) * (max - min)));
}
