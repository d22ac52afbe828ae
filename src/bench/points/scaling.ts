import type { Entry } from '../../files/entry.ts';
import type { Channel } from '../../io/channel.ts';
import { plainFormat } from '../../io/number-format.ts';
import { Scaling, spanning } from '../../io/scaling.ts';
import type { AliasOptions } from '../../scenario/schema.ts';

export const SCALING_KEYS = ['scale', 'offset', 'range', 'signed', 'wrap'] as const;

export type Scalable = Pick<Channel, 'format' | 'scaling'>;

/** A float, and a point with a factor, hold engineering values as they are: there are no ends for a range to span. */
function isSelfScaled({ format, scaling }: Scalable): boolean {
  const hasEnds = scaling?.byRange || format.span[0] !== format.min || format.span[1] !== format.max;
  return !hasEnds && (scaling !== undefined || format.wide === 'float');
}

/** What the alias says comes before what the node file says. */
export function aliasScaling(channel: Scalable, options: AliasOptions, entry: Entry): Scaling {
  const own = channel.format;
  const { scale, offset, range, signed = own.signed, wrap = false } = options;
  const hasFactor = scale !== undefined || offset !== undefined;
  if (range && hasFactor)
    throw entry.get('range').error('"range" sets the scale and the offset, so give either it or them');
  if (own.wide && signed !== own.signed)
    throw entry.get('signed').error("the point's format says whether it is signed");
  const readsTheSame = signed === own.signed || (own.min >= 0 && own.max <= 0x7fff);
  const format = readsTheSame ? own : plainFormat(signed, own.span[0] >= 0 ? own.span : undefined);
  const byRange = range && !isSelfScaled(channel) ? spanning(format.span, range) : undefined;
  const terms = byRange ?? (hasFactor ? { scale: scale ?? 1, offset: offset ?? 0 } : channel.scaling);
  if (terms?.scale === 0) throw entry.error(range ? 'the ends of "range" must differ' : '"scale" must not be 0');
  return new Scaling(format, { ...terms, wrap });
}
