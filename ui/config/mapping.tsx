import type { MappingView } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { NO_VALUE } from '../format.ts';
import { Card, Empty, Loaded } from '../parts/card.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { useResource } from '../state/hooks.ts';

const DIRECTIONS = [
  ['input', 'in (RO)'],
  ['output', 'out (WO)'],
  ['readBack', 'read-back (RW)'],
] as const;

const MODULE_COLUMNS: Column<MappingView['modules'][number]>[] = [
  { title: 'Slot', width: 64, class: 'mono muted', cell: ({ slot }) => slot },
  { title: 'Article', width: 120, class: 'mono', cell: ({ article }) => article },
  ...(['words', 'bits'] as const).flatMap((access) =>
    DIRECTIONS.map(([direction, title]) => ({
      title: `${access === 'words' ? 'Words' : 'Bits'} ${title}`,
      class: 'mono',
      cell: (module: MappingView['modules'][number]) =>
        module[access][direction] ?? <span class="faint">{NO_VALUE}</span>,
    })),
  ),
];

const AREA_COLUMNS: Column<MappingView['areas'][number]>[] = [
  { title: 'Access', width: 80, class: 'muted', cell: ({ access }) => access },
  { title: 'Wire addresses', width: 200, class: 'mono', cell: ({ range }) => range },
  { title: 'A read gives', cell: ({ read }) => read },
  { title: 'A write goes to', cell: ({ write }) => write },
];

export function MappingSection({ node }: { node: string }) {
  const mapping = useResource(() => call('GET /api/config/mapping', { node }), [node]);
  return (
    <Loaded of={mapping}>
      {({ modules, areas }) => (
        <div class="stack">
          <Card title="Addresses by module" fill tools={<span class="muted">Wire addresses, as register.bit</span>}>
            <Grid
              label="Mapping"
              columns={MODULE_COLUMNS}
              rows={modules}
              keyOf={({ slot }) => slot}
              empty={<Empty title="The rail is empty" />}
            />
          </Card>
          {areas.length > 0 && (
            <Card title="Address areas" fill>
              <Grid label="Areas" columns={AREA_COLUMNS} rows={areas} keyOf={(_, index) => index} empty={null} />
            </Card>
          )}
        </div>
      )}
    </Loaded>
  );
}
