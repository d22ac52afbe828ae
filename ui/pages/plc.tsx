import { useState } from 'preact/hooks';
import type { PlcVariablesView } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { formatCount, NO_VALUE } from '../format.ts';
import { Card, Empty, Loaded } from '../parts/card.tsx';
import { Search } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { ValueControl } from '../signals/value-control.tsx';
import { useCell } from '../state/cell.ts';
import { useBench, useResource, useStore } from '../state/hooks.ts';

const REFRESH_MS = 120;

function Variables() {
  const [search, setSearch] = useState('');
  const live = useCell(useStore().link) === 'live';
  const found = useResource(() => call('GET /api/plc/variables', { query: { search } }), [search], REFRESH_MS);
  const columns: Column<PlcVariablesView['variables'][number]>[] = [
    { title: 'Variable', width: 440, class: 'mono', cell: ({ path }) => path },
    { title: 'Type', width: 160, class: 'muted', cell: ({ type }) => type },
    { title: 'Value', width: 220, class: 'mono', cell: ({ text }) => (live ? text : NO_VALUE) },
    {
      title: 'Set',
      cell: ({ path, type, digital, value, settable }, tabIndex) =>
        settable && (
          <ValueControl
            item={{ key: `plc.${path}`, title: path, digital, unit: /^L?TIME$/.test(type) ? 'ms' : null }}
            value={live ? value : null}
            tabIndex={tabIndex}
          />
        ),
    },
  ];
  return (
    <Card title="PLC variables" fill tools={<Search label="Search variables" value={search} onValue={setSearch} />}>
      <Loaded of={found}>
        {({ variables, omitted }) => (
          <>
            <Grid
              label="Variables"
              columns={columns}
              rows={variables}
              keyOf={({ path }) => path}
              empty={<Empty title="No variable matches" />}
            />
            {omitted > 0 && <p class="card-foot">{formatCount(omitted)} more match. Narrow the search to see them.</p>}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function PlcPage() {
  if (useBench().plc === 'builtin') return <Variables />;
  return (
    <Card title="PLC variables" fill>
      <Empty title="The built-in PLC is not running">
        Start the bench with <code>--program FILE</code> to watch and set a program's variables here.
      </Empty>
    </Card>
  );
}
