import type { BenchEvent } from '../../src/core/events.ts';
import { formatInstant } from '../format.ts';
import { useCell } from '../state/cell.ts';
import { useStore } from '../state/hooks.ts';
import { Badge, VerdictBadge } from './badge.tsx';
import { Card, Empty } from './card.tsx';
import { type Column, Grid } from './grid.tsx';

function Kind(event: BenchEvent) {
  if (event.type === 'check') return <VerdictBadge verdict={event.check.verdict} />;
  if (event.type === 'end') return <VerdictBadge verdict={event.verdict} />;
  if (event.type === 'error' || event.type === 'violation') return <Badge tone="bad">{event.type}</Badge>;
  if (event.type === 'warning' || event.type === 'slip') return <Badge tone="doubt">{event.type}</Badge>;
  return event.type;
}

/** Without a first word that the badge has said. */
const textOf = ({ message }: BenchEvent): string =>
  message.replace(/^(PASS|FAIL|ERROR|NOT RUN|SKIPPED|warning|error):? /, '');

const COLUMNS: Column<BenchEvent>[] = [
  { title: 'Time', width: 120, class: 'mono muted', cell: ({ timeMs }) => formatInstant(timeMs) },
  { title: 'Kind', width: 104, class: 'muted', cell: Kind },
  { title: 'Event', cell: textOf },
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
