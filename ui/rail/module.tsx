import type { ChannelView, ModuleView } from '../../src/web/api.ts';
import { Bar } from '../signals/bar.tsx';
import { useLayout, useReading, useStore } from '../state/hooks.ts';
import type { ChannelItem } from '../state/items.ts';

/** A unit of a register map can have thousands of points. The list has them all. */
const MOST_SHOWN = { digital: 64, analog: 24 };
const TYPES = ['di', 'do', 'ai', 'ao'] as const;

/** It shows the process image, as the LED on a real module does. */
function Led({ item }: { item: ChannelItem }) {
  const store = useStore();
  const reading = useReading(item.key);
  return (
    <button
      type="button"
      class="led"
      tabIndex={-1}
      title={item.title}
      aria-label={item.title}
      aria-pressed={Boolean(reading?.[1])}
      data-overlaid={Boolean(reading?.[2])}
      onClick={() => store.attempt(store.act(item.key, { action: 'toggle' }))}
    >
      <span class="lamp" />
      <span class="channel-number">{item.place.channel.index}</span>
    </button>
  );
}

const Gauge = ({ item }: { item: ChannelItem }) => (
  <span class="gauge">
    <span class="channel-number">{item.place.channel.index}</span>
    <Bar item={item} upright />
    <span class="channel-number">{item.place.channel.index}</span>
  </span>
);

interface GroupProps {
  channels: ChannelView[];
  onChoose(designation: string): void;
}

/** A module's channels of one type, under that type's colour. */
function Group({ channels, onChoose }: GroupProps) {
  const { byKey } = useLayout();
  const { type, analog, code } = channels[0]!;
  const designation = code.split('.')[0]!;
  const items = channels.slice(0, MOST_SHOWN[analog ? 'analog' : 'digital']).map(({ key }) => byKey.get(key));
  const Indicator = analog ? Gauge : Led;
  const left = channels.length - items.length;
  return (
    <div class={`group ${type}`}>
      <span class="marker" />
      <div class={analog ? (items.length > 2 ? 'window gauges two-rows' : 'window gauges') : 'window leds'}>
        {items.map((item) => (
          <Indicator key={item!.key} item={item as ChannelItem} />
        ))}
      </div>
      <span class="clamps" />
      <button
        type="button"
        class="designation"
        tabIndex={-1}
        title={`List the channels of ${designation}`}
        onClick={() => onChoose(designation)}
      >
        {designation}
        {left > 0 && ` +${left}`}
      </button>
    </div>
  );
}

export function Module({ module, onChoose }: { module: ModuleView; onChoose(designation: string): void }) {
  const { slot, article, description, designations, channels } = module;
  const ofType = (type: string) => channels.filter((channel) => channel.type === type && !channel.auxiliary);
  const groups = TYPES.map(ofType).filter((group) => group.length > 0);
  // The series is on the coupler, and the housing has room for three digits.
  const [, series = '', model = article] = /^(75\d-|ADAM-|KL|[AD][IO]_)(.+)$/.exec(article) ?? [];
  return (
    <li class="module" aria-label={`Slot ${slot}: ${article}`} title={`Slot ${slot}: ${article}, ${description}`}>
      <span class="article">
        <span>{series}</span>
        {model}
      </span>
      <div class="groups">
        {groups.map((group) => (
          <Group key={group[0]!.type} channels={group} onChoose={onChoose} />
        ))}
        {groups.length === 0 && (
          <div class="group">
            <span class="marker" />
            <span class="window blank">{description}</span>
            <span class="clamps" />
            <span class="designation">{designations[0]}</span>
          </div>
        )}
      </div>
    </li>
  );
}
