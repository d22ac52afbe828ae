import { formatNumber, parseNumber } from '../format.ts';
import { Switch } from '../parts/buttons.tsx';
import { LiveField } from '../parts/live-field.tsx';
import { useLocked, useStore } from '../state/hooks.ts';
import type { Item } from '../state/items.ts';

interface ValueControlProps {
  item: Pick<Item, 'key' | 'title' | 'digital' | 'unit'>;
  value: number | null | undefined;
  tabIndex?: number;
}

/** Shows a value and changes it: a switch, or a number in engineering units. */
export function ValueControl({ item: { key, title, digital, unit }, value, tabIndex }: ValueControlProps) {
  const store = useStore();
  const shared = { label: title, locked: useLocked(), tabIndex };
  if (digital) {
    const on = typeof value === 'number' ? value !== 0 : undefined;
    return <Switch {...shared} on={on} onClick={() => store.attempt(store.act(key, { action: 'toggle' }))} />;
  }
  const set = async (typed: string) => store.act(key, { action: 'set', value: parseNumber(typed) });
  return (
    <>
      <LiveField {...shared} class="number" text={formatNumber(value)} onEnter={set} />
      {unit && <span class="unit">{unit}</span>}
    </>
  );
}
