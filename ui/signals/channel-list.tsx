import { useMemo, useState } from 'preact/hooks';
import { formatCount, formatNumber, matches, withBit } from '../format.ts';
import { IconButton } from '../parts/buttons.tsx';
import { Card, Empty } from '../parts/card.tsx';
import { Search, Segments } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { useLayout, useReading, useStore } from '../state/hooks.ts';
import { type ChannelItem, genericLabel, type Item } from '../state/items.ts';
import { Bar } from './bar.tsx';
import { Marks } from './marks.tsx';
import { ValueControl } from './value-control.tsx';

const kindOf = ({ place }: Item): string => (place ? (place.channel.auxiliary ? 'data' : place.channel.type) : 'other');
const isOfKind = (item: Item, kind: string): boolean => (kind === 'named' ? item.name !== '' : kindOf(item) === kind);
const KINDS = { named: 'Named', di: 'DI', do: 'DO', ai: 'AI', ao: 'AO', data: 'Module data', other: 'Variables' };

const Value = ({ item, tabIndex }: { item: Item; tabIndex: number }) => (
  <ValueControl item={item} value={useReading(item.key)?.[0]} tabIndex={tabIndex} />
);

const Counts = ({ item }: { item: Item }) => <>{formatNumber(useReading(item.key)?.[1])}</>;

function OpenActions({ item, tabIndex }: { item: Item; tabIndex: number }) {
  const { inspected } = useStore();
  const label = `Pulse, ramp or force ${item.title}`;
  return <IconButton icon="more" label={label} tabIndex={tabIndex} onClick={() => inspected.set(item)} />;
}

export const CodeCell = ({ place }: Item) =>
  place && <span class={`code ${place.channel.type}`}>{place.channel.code}</span>;

const addressCell =
  (numbering: 'wire' | 'manual') =>
  ({ place }: Item) =>
    withBit(place?.channel.address?.[numbering], place?.channel.address?.bit);

const COLUMNS: Column<Item>[] = [
  { title: 'Code', width: 112, cell: CodeCell },
  {
    title: 'Name',
    class: 'name',
    cell: ({ name, place }) => name || <span class="faint">{genericLabel(place!.channel)}</span>,
  },
  { title: 'Value', width: 168, cell: (item, tabIndex) => <Value item={item} tabIndex={tabIndex} /> },
  {
    title: 'Actions',
    width: 36,
    class: 'tool',
    cell: (item, tabIndex) => <OpenActions item={item} tabIndex={tabIndex} />,
  },
  { title: 'Level', width: 116, cell: (item) => item.place?.channel.analog && <Bar item={item as ChannelItem} /> },
  {
    title: 'Counts',
    width: 80,
    class: 'mono muted right',
    cell: (item) => item.place?.channel.analog && <Counts item={item} />,
  },
  { title: 'State', cell: (item) => <Marks item={item} /> },
  { title: 'Module', width: 96, class: 'muted', cell: ({ place }) => place?.module.article },
  { title: 'Unit ID', width: 64, class: 'mono muted right', cell: ({ place }) => place?.channel.address?.unit },
  { title: 'Table', width: 76, class: 'muted', cell: ({ place }) => place?.channel.address?.table },
  { title: 'Wire', width: 76, class: 'mono right', cell: addressCell('wire') },
  { title: 'Manual', width: 88, class: 'mono right', cell: addressCell('manual') },
];

interface ChannelListProps {
  node: string | undefined;
  search: string;
  onSearch(search: string): void;
}

export function ChannelList({ node, search, onSearch }: ChannelListProps) {
  const { items } = useLayout();
  const [chosenKind, setKind] = useState('');
  const here = useMemo(() => items.filter((item) => item.node === null || item.node === node), [items, node]);
  const kinds = Object.entries(KINDS).filter(([kind]) => here.some((item) => isOfKind(item, kind)));
  const kind = kinds.some(([each]) => each === chosenKind) ? chosenKind : '';
  const rows = here.filter((item) => {
    const { module, channel } = item.place ?? {};
    const wanted = kind ? isOfKind(item, kind) : kindOf(item) !== 'data' || item.name !== '' || search !== '';
    return wanted && matches(search, item.title, module?.article, channel?.address?.manual);
  });
  const tools = (
    <>
      <Search label="Search channels" value={search} onValue={onSearch} />
      <Segments label="Kind" choices={[['', 'All'], ...kinds]} value={kind} onValue={setKind} />
      <span class="muted count" role="status">
        {formatCount(rows.length)} of {formatCount(here.length)}
      </span>
    </>
  );
  return (
    <Card title="Channels" fill tools={tools}>
      <Grid
        label="Channels"
        columns={COLUMNS}
        rows={rows}
        keyOf={({ key }) => key}
        empty={<Empty title={here.length > 0 ? 'No channel matches' : 'This node has no channels'} />}
      />
    </Card>
  );
}
