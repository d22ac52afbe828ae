import { useState } from 'preact/hooks';
import type { PointRow } from '../../src/web/api.ts';
import { call, download } from '../client.ts';
import { matches, plural, withBit } from '../format.ts';
import { Button, FileButton, IconButton } from '../parts/buttons.tsx';
import { Card, Empty, Loaded } from '../parts/card.tsx';
import { Search } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { useEdited } from '../state/edited.ts';
import { useLocked, useResource, useStore } from '../state/hooks.ts';
import { PointDialog, textOf } from './point-dialog.tsx';
import { manualOf } from './point-place.tsx';

const FORMATS = ['csv', 'tsv', 'xlsx'] as const;

function scalingOf({ scale, offset, range, raw_range: raw }: PointRow): string {
  if (range) return raw ? `${textOf(raw)} → ${textOf(range)}` : textOf(range);
  return [scale !== undefined && `× ${scale}`, offset !== undefined && `+ ${offset}`].filter(Boolean).join(' ');
}

const COLUMNS: Column<PointRow>[] = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Type', width: 56, cell: ({ type }) => <span class={`code ${type}`}>{textOf(type).toUpperCase()}</span> },
  { title: 'Unit ID', width: 64, class: 'mono right', cell: ({ unit_id: unit }) => textOf(unit ?? 1) },
  { title: 'Table', width: 76, class: 'muted', cell: ({ table }) => textOf(table) },
  { title: 'Wire', width: 76, class: 'mono right', cell: ({ address, bit }) => withBit(address, bit) },
  {
    title: 'Manual',
    width: 88,
    class: 'mono right',
    cell: ({ table, address, bit }) => withBit(manualOf(table, address), bit),
  },
  {
    title: 'Format',
    width: 120,
    cell: ({ format, order, momentary }) => [format, order, momentary && 'momentary'].filter(Boolean).join(' '),
  },
  { title: 'Scaling', width: 180, cell: scalingOf },
  { title: 'Unit', width: 64, cell: ({ unit }) => textOf(unit) },
  {
    title: 'Initial',
    width: 80,
    cell: ({ initial }) => (typeof initial === 'boolean' ? (initial ? 'ON' : 'OFF') : textOf(initial)),
  },
  { title: 'Description', class: 'muted', cell: ({ description }) => textOf(description) },
];

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*,)?/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function importFile(node: string, file: File): Promise<unknown> {
  const format = FORMATS.find((each) => file.name.toLowerCase().endsWith(`.${each}`));
  if (!format) throw new Error(`${file.name} is not a .csv, .tsv or .xlsx file`);
  return call('POST /api/config/points/import', { node, body: { format, base64: await base64Of(file) } });
}

export function PointsSection({ node }: { node: string }) {
  const store = useStore();
  const locked = useLocked();
  const [search, setSearch] = useState('');
  const [open, setOpen] = useState<PointRow>();
  const [resource, edit] = useEdited(useResource(() => call('GET /api/config/points', { node }), [node]));
  const points = resource.data?.points ?? [];
  const put = (changed: PointRow[]) => edit(() => call('PUT /api/config/points', { node, body: { points: changed } }));
  // By name, as someone else may have changed the list while the dialog was open.
  const save = (point: PointRow) => {
    const index = points.findIndex(({ name }) => name === open!.name);
    return put(index < 0 ? [...points, point] : points.with(index, point));
  };
  const remove = (point: PointRow) =>
    store.attempt(put(points.filter((other) => other !== point)), `Removed ${point.name}`);

  const tool = (title: string, icon: 'edit' | 'trash', action: (point: PointRow) => unknown): Column<PointRow> => ({
    title,
    width: 36,
    class: 'tool',
    cell: (point, tabIndex) => (
      <IconButton
        icon={icon}
        label={`${title} ${point.name}`}
        disabled={locked}
        tabIndex={tabIndex}
        onClick={() => action(point)}
      />
    ),
  });
  const tools = (
    <>
      <span class="muted">{plural(points.length, 'point')}</span>
      <Search label="Search points" value={search} onValue={setSearch} />
      <div class="buttons">
        <Button icon="download" onClick={() => store.attempt(download('GET /api/config/points/export', { node }))}>
          Export CSV
        </Button>
        <FileButton
          accept=".csv,.tsv,.xlsx"
          disabled={locked}
          onFile={(file) => store.attempt(importFile(node, file), `Imported ${file.name}`)}
        >
          Import table
        </FileButton>
        <Button icon="plus" disabled={locked} onClick={() => setOpen({ name: '' })}>
          Add point
        </Button>
      </div>
    </>
  );
  return (
    <Card title="Points" fill tools={tools}>
      <Loaded of={resource}>
        {() => (
          <Grid
            label="Points"
            columns={[...COLUMNS, tool('Edit', 'edit', setOpen), tool('Remove', 'trash', remove)]}
            rows={points.filter((point) =>
              matches(search, manualOf(point.table, point.address), ...Object.values(point)),
            )}
            keyOf={({ name }) => name}
            empty={<Empty title={points.length > 0 ? 'No point matches' : 'The map has no points'} />}
          />
        )}
      </Loaded>
      {open && <PointDialog point={open} onSave={save} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}
