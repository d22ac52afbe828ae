import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { formatNumber, formatValue } from '../format.ts';
import { IconButton } from '../parts/buttons.tsx';
import { Marks } from '../signals/marks.tsx';
import { useReading, useStore } from '../state/hooks.ts';
import type { Item } from '../state/items.ts';

// A canvas cannot follow the theme, so these read well on both.
const LINE = '#2b8ad6';
const SEEN_LINE = '#d9822b';
const AXIS = { stroke: '#788591', font: '11px "Segoe UI", Arial, sans-serif', ticks: { show: false } };
const GRID = { stroke: '#78859130', width: 1 };

const timeOfDay = (seconds: number): string => new Date(seconds * 1000).toLocaleTimeString('en-GB');

function optionsFor({ digital }: Item, onCursor: (plot: uPlot) => void): uPlot.Options {
  const line = { width: 1.5, paths: uPlot.paths.stepped!({ align: 1 }), points: { show: false } };
  const levels: uPlot.Axis = digital
    ? { splits: () => [0, 1], values: () => ['OFF', 'ON'] }
    : { space: 24, values: (_, splits) => splits.map(formatNumber) };
  return {
    width: 0,
    height: 0,
    padding: [10, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false }, sync: { key: 'trends' } },
    scales: { x: { auto: false }, y: digital ? { range: [-0.2, 1.2] } : {} },
    axes: [
      { ...AXIS, grid: GRID, size: 22, gap: 4, space: 110, values: (_, splits) => splits.map(timeOfDay) },
      { ...AXIS, grid: GRID, size: 68, ...levels },
    ],
    series: [
      {},
      { ...line, stroke: LINE, ...(digital && { fill: `${LINE}22` }) },
      { ...line, stroke: SEEN_LINE, dash: [5, 4] },
    ],
    hooks: { setCursor: [onCursor] },
  };
}

/** One signal on its own scale. `start` and `end` are seconds of the wall clock. */
export function Lane({ item, start, end }: { item: Item; start: number; end: number }) {
  const { trends } = useStore();
  const reading = useReading(item.key);
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [pointed, setPointed] = useState('');

  useLayoutEffect(() => {
    const showCursor = (self: uPlot): void => {
      const left = self.cursor.left ?? -1;
      if (left < 0) return void setPointed('');
      const time = self.posToVal(left, 'x');
      const index = Array.from(self.data[0]).findLastIndex((each) => each <= time);
      setPointed(`${timeOfDay(time)}  ${formatValue(self.data[1]?.[index], item)}`);
    };
    const created = new uPlot(optionsFor(item, showCursor), [[], [], []], host.current!);
    const observer = new ResizeObserver(([entry]) => created.setSize(entry!.contentRect));
    observer.observe(host.current!);
    plot.current = created;
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [item]);

  useLayoutEffect(() => {
    plot.current!.batch(() => {
      plot.current!.setData(trends.between(item.key, start, end));
      plot.current!.setScale('x', { min: start, max: end });
    });
  }, [item, start, end]);

  return (
    <section class={item.digital ? 'lane digital' : 'lane'} aria-label={item.title}>
      <div class="lane-head">
        <div class="row">
          <h2 class="grow clip" title={item.title}>
            {item.name || item.key} {item.name && item.place && <span class="mono muted">{item.key}</span>}
          </h2>
          <IconButton icon="close" label={`Remove ${item.title}`} onClick={() => trends.remove(item.key)} />
        </div>
        <div class="lane-value">{formatValue(reading?.[0], item)}</div>
        {pointed ? <div class="mono muted">{pointed}</div> : <Marks item={item} />}
      </div>
      <div class="lane-plot" ref={host} />
    </section>
  );
}
