import { useState } from 'preact/hooks';
import type { TraceEntry, TraceQuery } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { formatInstant } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty, Loaded } from '../parts/card.tsx';
import { Field, Search, Segments } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { useNode, useResource } from '../state/hooks.ts';

const LIMIT = 300;
const REFRESH_MS = 400;
const ORIGINS = { network: 'network', builtin: 'built-in PLC', bench: 'by hand' };
const KINDS = [
  [undefined, 'All'],
  ['reads', 'Reads'],
  ['writes', 'Writes'],
  ['exceptions', 'Exceptions'],
] as const;

function Outcome({ reply, refused, exception }: TraceEntry) {
  if (reply === null) return <Badge tone="doubt">No reply</Badge>;
  if (!refused) return <span class="muted">OK</span>;
  return <Badge tone="bad">{exception ? `Exception ${exception}` : 'Refused'}</Badge>;
}

const COLUMNS: Column<TraceEntry>[] = [
  { title: 'Time', width: 120, class: 'mono muted', cell: ({ timeMs }) => formatInstant(timeMs) },
  { title: 'From', width: 100, class: 'muted', cell: ({ origin }) => ORIGINS[origin] },
  { title: 'Unit ID', width: 64, class: 'mono right', cell: ({ unit }) => unit },
  { title: 'FC', width: 44, class: 'mono right', cell: ({ functionCode }) => functionCode },
  { title: 'Operation', width: 200, cell: ({ operation }) => operation },
  { title: 'Request', class: 'mono', cell: ({ request }) => request },
  { title: 'Outcome', width: 116, cell: Outcome },
  { title: 'Reply', class: 'mono reply', cell: ({ reply }) => reply },
];

const wholeNumber = (text: string): number | undefined => (/^\d+$/.test(text.trim()) ? Number(text) : undefined);

export function TrafficPage() {
  const node = useNode()?.name;
  const [query, setQuery] = useState<TraceQuery>({ limit: LIMIT });
  const [held, setHeld] = useState<TraceEntry[]>();
  const trace = useResource(
    () => call('GET /api/trace', { node, query }),
    [node, query],
    held ? undefined : REFRESH_MS,
  );
  const filter = (change: TraceQuery): void => {
    setQuery({ ...query, ...change });
    setHeld(undefined);
  };
  const tools = (
    <>
      <Search label="Search requests and replies" value={query.search ?? ''} onValue={(search) => filter({ search })} />
      <div class="inline short">
        <Field label="Unit ID" name="unit" onValue={(text) => filter({ unit: wholeNumber(text) })} />
        <Field label="FC" name="function" onValue={(text) => filter({ functionCode: wholeNumber(text) })} />
      </div>
      <Segments<TraceQuery['only']>
        label="Kind"
        choices={KINDS}
        value={query.only}
        onValue={(only) => filter({ only })}
      />
      <Button
        icon={held ? 'play' : 'pause'}
        kind={held && 'primary'}
        onClick={() => setHeld(held ? undefined : trace.data?.entries)}
      >
        {held ? 'Resume' : 'Pause'}
      </Button>
    </>
  );
  return (
    <Card title="Traffic" fill tools={tools}>
      <Loaded of={trace}>
        {({ entries }) => (
          <Grid
            label="Transactions"
            columns={COLUMNS}
            rows={(held ?? entries).toReversed()}
            keyOf={(_, index) => index}
            empty={
              <Empty title="No transaction to show">Requests that pass the filter appear here as they come.</Empty>
            }
          />
        )}
      </Loaded>
      <p class="card-foot">
        {held ? 'Paused. ' : ''}The newest {LIMIT} transactions that pass the filter, newest first.
      </p>
    </Card>
  );
}
