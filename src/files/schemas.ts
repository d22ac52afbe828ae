import { z } from 'zod';
import { parseDuration } from '../core/clock.ts';

const A_DURATION = 'a duration with its unit, such as 250ms, 2s, 10min, 1h or 28d';

/** Microseconds. A bare number other than 0 is refused, because its unit would be a guess. */
export const duration = z.union([z.string(), z.literal(0)], { error: A_DURATION }).transform((written, context) => {
  const time = parseDuration(String(written));
  if (time === undefined) context.addIssue({ code: 'custom', message: A_DURATION });
  return time ?? z.NEVER;
});

export const positiveDuration = duration.refine((time) => time > 0, { error: 'longer than 0' });

export const word = z.int().min(0).max(0xffff);

export const port = z.int().min(0).max(65_535);

/** What an alias, a variable, a channel or a node may be called. */
export const identifier = z.string().regex(/^[^\0- \s\d.=:,+*/<>!&|()[\]{}"'$%-][^\0- \s=:,+*/<>!&|()[\]{}"'$%]*$/, {
  error: 'a name that starts with a letter and has no spaces or operators',
});

/** A label. YAML reads `101` as a number, which is as good a label as any. */
export const text = z.union([z.string(), z.number()], { error: 'text' }).transform(String);

export const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([z.array(item), item]);

export const unitId = z.int().min(0).max(255);
