import { useId, useMemo, useState } from 'preact/hooks';
import { matches } from '../format.ts';
import { Field } from '../parts/form.tsx';
import { useLayout } from '../state/hooks.ts';
import type { Item, Layout } from '../state/items.ts';

const SUGGESTIONS = 100;

/** The name that people know an item by, and that the bench takes. */
function signalName({ key, place }: Item, { nodes }: Layout): string {
  return place?.channel.alias ?? (nodes.length === 1 ? place?.channel.name : undefined) ?? key;
}

export function findItem(layout: Layout, name: string): Item | undefined {
  return layout.byKey.get(name) ?? layout.items.find((item) => signalName(item, layout) === name);
}

/** A field named `signal`, which suggests channels and variables. */
export function SignalField({ only = () => true }: { only?: (item: Item) => boolean }) {
  const layout = useLayout();
  const list = useId();
  const [typed, setTyped] = useState('');
  const suggested = useMemo(
    () => layout.items.filter((item) => only(item) && matches(typed, item.title)).slice(0, SUGGESTIONS),
    [layout, typed],
  );
  return (
    <>
      <Field label="Signal" name="signal" list={list} required onValue={setTyped} />
      <datalist id={list}>
        {suggested.map((item) => (
          <option key={item.key} value={signalName(item, layout)} label={item.title} />
        ))}
      </datalist>
    </>
  );
}
