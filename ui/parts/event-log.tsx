import type { BenchEvent } from '../../src/core/events.ts';
import { formatInstant } from '../format.ts';
import { useCell } from '../state/cell.ts';
import { useStore } from '../state/hooks.ts';
import { Card, Empty } from './card.tsx';
import { type Column, Grid } from './grid.tsx';

const COLUMNS: Column<BenchEvent>[] = [
  { title: 'Time', width: 120, class: 'mono muted', cell: ({ timeMs }) => formatInstant(timeMs) },
  { title: 'Kind', width: 104, class: 'muted', cell: ({ type }) => type },
  { title: 'Event', cell: ({ message }) => message },
];

export function EventLog() {
  const events = useCell(useStore().events);
  return (
    <Card title="Event log" fill tools={<span class="muted">Newest first</span>}>
      <Grid
        label="Events"
        columns={COLUMNS}
        rows={events.toReversed()}
        keyOf={(_, index) => index}
        empty={<Empty title="Nothing has happened yet" />}
      />
    </Card>
  );
}
