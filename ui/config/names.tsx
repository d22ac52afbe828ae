import { useState } from 'preact/hooks';
import { call } from '../client.ts';
import { formatNumber, matches, parseRange } from '../format.ts';
import { Card, Empty } from '../parts/card.tsx';
import { Search } from '../parts/form.tsx';
import { type Column, Grid } from '../parts/grid.tsx';
import { LiveField } from '../parts/live-field.tsx';
import { CodeCell } from '../signals/channel-list.tsx';
import { inUnits } from '../signals/level.ts';
import { useLayout, useLocked } from '../state/hooks.ts';
import { type ChannelItem, genericLabel } from '../state/items.ts';

interface CellProps {
  item: ChannelItem;
  tabIndex: number;
}

function NameField({ item, tabIndex }: CellProps) {
  const { node, channel } = item.place;
  const rename = (typed: string) =>
    call('PUT /api/config/channel-names', { node, body: { [channel.code]: typed.trim() || null } });
  return (
    <LiveField
      label={`Name of ${channel.code}`}
      text={channel.name ?? ''}
      placeholder={genericLabel(channel)}
      locked={useLocked()}
      tabIndex={tabIndex}
      enterOnLeave
      onEnter={rename}
    />
  );
}

/** Both ends are entered together, so that a range can move past its old self. */
function RangeField({ item, tabIndex }: CellProps) {
  const { node, channel } = item.place;
  const setRange = async (typed: string) => {
    const range = typed.trim() === '' ? null : parseRange(typed);
    return call('PUT /api/config/channel-ranges', { node, body: { [channel.code]: range } });
  };
  return (
    <LiveField
      label={`Display range of ${channel.code}`}
      class="mono"
      text={channel.analog!.range.join(' to ')}
      locked={useLocked()}
      tabIndex={tabIndex}
      enterOnLeave
      onEnter={setRange}
    />
  );
}

function rangeInUnits({ place, unit }: ChannelItem): string | undefined {
  const { analog } = place.channel;
  return analog
    ? `${analog.range.map((end) => formatNumber(inUnits(analog, end))).join(' to ')} ${unit ?? ''}`
    : undefined;
}

const COLUMNS: Column<ChannelItem>[] = [
  { title: 'Code', width: 100, cell: CodeCell },
  { title: 'Module', width: 110, class: 'muted', cell: ({ place }) => place.module.article },
  { title: 'Name', width: 340, cell: (item, tabIndex) => <NameField item={item} tabIndex={tabIndex} /> },
  {
    title: 'Display range, in counts',
    width: 200,
    cell: (item, tabIndex) => item.place.channel.analog && <RangeField item={item} tabIndex={tabIndex} />,
  },
  { title: 'In engineering units', class: 'mono muted', cell: rangeInUnits },
  { title: 'Alias in the scenario', class: 'muted', cell: ({ place }) => place.channel.alias },
];

export function NamesSection({ node }: { node: string }) {
  const [search, setSearch] = useState('');
  const rows = useLayout().items.filter(
    (item): item is ChannelItem =>
      item.place?.node === node &&
      !item.place.channel.auxiliary &&
      matches(search, item.title, item.place.module.article),
  );
  return (
    <Card
      title="Channel names and display ranges"
      fill
      tools={<Search label="Search channels" value={search} onValue={setSearch} />}
    >
      <Grid
        label="Names"
        columns={COLUMNS}
        rows={rows}
        keyOf={({ key }) => key}
        empty={<Empty title="No channel matches" />}
      />
      <p class="card-foot">Enter applies a field, and so does leaving it. An empty field returns to the default.</p>
    </Card>
  );
}
