import { formatValue } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Icon } from '../parts/icon.tsx';
import { useReading } from '../state/hooks.ts';
import { type Item, seenValue } from '../state/items.ts';
import { FAULTED, FORCED } from '../state/readings.ts';
import { levelOf } from './level.ts';

/** Whatever is unusual about an item, in words. */
export function Marks({ item }: { item: Item }) {
  const reading = useReading(item.key);
  const flags = reading?.[2] ?? 0;
  const analog = item.place?.channel.analog;
  const limit = analog && levelOf(analog, reading?.[1]).limit;
  const seen = seenValue(item, reading);
  return (
    <span class="marks">
      {(flags & FORCED) !== 0 && (
        <Badge tone="doubt" icon="pin">
          Forced
        </Badge>
      )}
      {(flags & FAULTED) !== 0 && <Badge tone="doubt">Fault</Badge>}
      {limit && (
        <Badge tone="bad" icon={limit === 'over' ? 'up' : 'down'}>
          {limit === 'over' ? 'Over range' : 'Under range'}
        </Badge>
      )}
      {seen !== null && <span>PLC sees {formatValue(seen, item)}</span>}
      {item.owner && seen === null && (
        <span class="muted" title={`Driven by ${item.owner}`}>
          <Icon name="lock" /> {item.owner}
        </span>
      )}
    </span>
  );
}
