import { useState } from 'preact/hooks';
import { Rail } from '../rail/rail.tsx';
import { ChannelList } from '../signals/channel-list.tsx';
import { useNode } from '../state/hooks.ts';

export function OverviewPage() {
  const node = useNode();
  const [search, setSearch] = useState('');
  const choose = (designation: string): void =>
    setSearch((old) => (old === `${designation}.` ? '' : `${designation}.`));
  return (
    <>
      {node && <Rail node={node} onChoose={choose} />}
      <ChannelList node={node?.name} search={search} onSearch={setSearch} />
    </>
  );
}
