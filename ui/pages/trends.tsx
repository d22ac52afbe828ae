import { useEffect, useState } from 'preact/hooks';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty } from '../parts/card.tsx';
import { Form, Segments, type Typed } from '../parts/form.tsx';
import { findItem, SignalField } from '../signals/picker.tsx';
import { useCell } from '../state/cell.ts';
import { useLayout, useStore } from '../state/hooks.ts';
import { MOST_TRENDS } from '../trends/history.ts';
import { Lane } from '../trends/lane.tsx';

const REDRAW_MS = 100;
const SPANS = [
  [30, '30 s'],
  [120, '2 min'],
  [600, '10 min'],
  [3600, '1 h'],
] as const;

function Lanes({ span, paused }: { span: number; paused: boolean }) {
  const { byKey } = useLayout();
  const items = useCell(useStore().trends.keys).flatMap((key) => byKey.get(key) ?? []);
  const [end, setEnd] = useState(Date.now() / 1000);
  useEffect(() => {
    if (paused) return;
    const timer = setInterval(() => setEnd(Date.now() / 1000), REDRAW_MS);
    return () => clearInterval(timer);
  }, [paused]);
  if (items.length === 0) return <Empty title="No signal is chosen">Add a channel or a variable by its name.</Empty>;
  return (
    <div class="lanes">
      {items.map((item) => (
        <Lane key={item.key} item={item} start={end - span} end={end} />
      ))}
    </div>
  );
}

export function TrendsPage() {
  const { trends } = useStore();
  const layout = useLayout();
  const keys = useCell(trends.keys);
  const [span, setSpan] = useState<number>(SPANS[0][0]);
  const [paused, setPaused] = useState(false);

  const add = async (typed: Typed): Promise<void> => {
    const item = findItem(layout, typed('signal').trim());
    if (!item) throw new Error(`No signal is named "${typed('signal')}"`);
    if (keys.length >= MOST_TRENDS) throw new Error(`At most ${MOST_TRENDS} signals fit; remove one first`);
    trends.add(item.key);
  };
  const tools = (
    <>
      <Form class="inline" onSubmit={add}>
        <SignalField />
        <Button icon="plus">Add</Button>
      </Form>
      <Segments<number> label="Time span" choices={SPANS} value={span} onValue={setSpan} />
      <Button icon={paused ? 'play' : 'pause'} kind={paused ? 'primary' : undefined} onClick={() => setPaused(!paused)}>
        {paused ? 'Resume' : 'Pause'}
      </Button>
    </>
  );
  return (
    <Card title="Trends" fill tools={tools}>
      <Lanes span={span} paused={paused} />
      <p class="card-foot">
        A solid line is the true value. A dashed one is what the PLC sees under a force or a fault.
      </p>
    </Card>
  );
}
