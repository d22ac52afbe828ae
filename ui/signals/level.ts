import type { ChannelView } from '../../src/web/api.ts';

type Analog = NonNullable<ChannelView['analog']>;

export interface Level {
  /** From 0 to 1. */
  share: number;
  limit: 'over' | 'under' | undefined;
}

/** A range that nobody gave grows by tens to hold the value. */
function rangeAround({ range, unbounded }: Analog, counts: number): readonly [number, number] {
  if (!unbounded) return range;
  const end = Math.max(range[1], 10 ** Math.ceil(Math.log10(Math.abs(counts))));
  return [counts < 0 ? -end : 0, end];
}

/** Where counts lie in a channel's display range. */
export function levelOf(analog: Analog, counts: number | null | undefined): Level {
  if (counts === null || counts === undefined) return { share: 0, limit: undefined };
  const [min, max] = rangeAround(analog, counts);
  if (counts > max) return { share: 1, limit: 'over' };
  if (counts < min) return { share: 1, limit: 'under' };
  return { share: (counts - min) / (max - min), limit: undefined };
}

export const inUnits = ({ scale, offset }: Analog, counts: number): number =>
  Number((counts * scale + offset).toPrecision(12));

/** The value in engineering units at a share of the bar, while that shows `counts`. */
export function valueAt(analog: Analog, share: number, counts: number): number {
  const [min, max] = rangeAround(analog, counts);
  return inUnits(analog, Math.round(min + Math.max(0, Math.min(share, 1)) * (max - min)));
}
