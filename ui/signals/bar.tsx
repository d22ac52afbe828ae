import { useReading, useStore } from '../state/hooks.ts';
import type { ChannelItem } from '../state/items.ts';
import { levelOf, valueAt } from './level.ts';

/** A bar between its two limit LEDs. A click sets the value there; from the keyboard it opens the channel's actions. */
export function Bar({ item, upright }: { item: ChannelItem; upright?: boolean }) {
  const store = useStore();
  const reading = useReading(item.key);
  const analog = item.place.channel.analog!;
  const { share, limit } = levelOf(analog, reading?.[1]);

  const click = ({ detail, clientX, clientY, currentTarget }: MouseEvent): void => {
    if (detail === 0) return void store.inspected.set(item);
    const { left, width, bottom, height } = (currentTarget as HTMLElement).getBoundingClientRect();
    const place = upright ? (bottom - clientY) / height : (clientX - left) / width;
    const value = valueAt(analog, place, reading?.[1] ?? 0);
    void store.attempt(store.act(item.key, { action: 'set', value }));
  };
  return (
    <span class={upright ? 'meter upright' : 'meter'} data-limit={limit} data-overlaid={Boolean(reading?.[2])}>
      <span class="limit under" />
      <button
        type="button"
        class="bar"
        tabIndex={-1}
        title={item.title}
        aria-label={limit ? `${item.title}, ${limit} range` : item.title}
        onClick={click}
      >
        <span class="bar-fill" style={{ [upright ? 'height' : 'width']: `${(share * 100).toFixed(1)}%` }} />
      </button>
      <span class="limit over" />
    </span>
  );
}
