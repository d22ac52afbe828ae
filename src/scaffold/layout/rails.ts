import type { Problem } from '../../core/errors.ts';
import { wordsIn } from '../../devices/modules/image.ts';
import { BITS, WORDS } from '../../devices/wago/address-map.ts';
import { CHANNEL_TYPES, type ChannelType } from '../../io/channel.ts';
import { type ListedChannel, notPlaced } from '../list/io-list.ts';
import { firstIndex } from '../list/places.ts';
import { coverSeats, type Model, type Module, modelOf, type Seat, stockModels } from './modules.ts';

/** What a coupler takes with bus extensions. */
const MOST_MODULES = 250;

type Refuse = (channel: ListedChannel, reason: string) => void;

/** Channels of one type that lie at known distances from one another. */
interface Run {
  readonly rack: string;
  readonly card: string;
  readonly type: ChannelType;
  readonly seats: Seat[];
}

/** Addresses come first, because they fix their place in memory; then the cards; then the rows that say neither. */
function runsOf(channels: readonly ListedChannel[], ioBase: number, refuse: Refuse): Run[] {
  const byType = (): Run[] => CHANNEL_TYPES.map((type) => ({ rack: '', card: '', type, seats: [] }));
  const [addressed, loose] = [byType(), byType()];
  const cards = new Map<string, Run>();
  for (const listed of channels) {
    const { type, place, article } = listed;
    let model = article === undefined ? undefined : modelOf(article);
    let channel = listed;
    if (article !== undefined && (model?.type !== type || (place.by === 'card' && place.channel >= model.width))) {
      refuse(
        listed,
        model?.type === type
          ? `a ${article} has only ${model.width} channels`
          : `"${article}" is not a known module with ${type.toUpperCase()} channels and nothing else`,
      );
      [model, channel] = [undefined, { ...listed, point: undefined }];
    }
    if (place.by === 'card') {
      const key = [place.rack, place.card, type].join('\n').toLowerCase();
      if (!cards.has(key)) cards.set(key, { rack: place.rack.toLowerCase(), card: place.card, type, seats: [] });
      cards.get(key)!.seats.push({ offset: place.channel, channel, model });
    } else {
      const { seats } = (place.by === 'address' ? addressed : loose)[CHANNEL_TYPES.indexOf(type)]!;
      seats.push({ offset: place.by === 'address' ? place.index - firstIndex(type, ioBase) : 0, channel, model });
    }
  }
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
  const inRailOrder = [...cards.values()].sort((a, b) => compare(a.rack, b.rack) || compare(a.card, b.card));
  return [...addressed, ...inRailOrder, ...loose.flatMap(splitByModule)];
}

/** Points that may lie anywhere share modules only with their own kind. */
function splitByModule(run: Run): Run[] {
  const kinds = new Map<string | undefined, Seat[]>();
  for (const seat of run.seats) {
    const kind = seat.model?.article ?? seat.channel.point?.signal;
    const seats = kinds.get(kind) ?? [];
    seats.push({ ...seat, offset: seats.length });
    kinds.set(kind, seats);
  }
  return [...kinds.values()].map((seats) => ({ ...run, seats }));
}

function fitsOneNode(models: readonly Model[]): boolean {
  const total = (type: ChannelType) => models.reduce((sum, each) => sum + (each.type === type ? each.width : 0), 0);
  const images = [
    { bits: total('di'), words: total('ai') },
    { bits: total('do'), words: total('ao') },
  ];
  return (
    models.length <= MOST_MODULES && images.every((image) => image.bits <= BITS.size && wordsIn(image) <= WORDS.size)
  );
}

/** The modules of each node. Nodes follow one another in the PLC's memory, so a split moves no address. */
export function buildRails(channels: readonly ListedChannel[], ioBase: number) {
  const unplaced: Problem[] = [];
  const refuse: Refuse = ({ point, at }, reason) => point && unplaced.push(notPlaced(point.tag, reason, at));
  const misfit = ({ channel, model }: Seat, { article, description }: Model) => {
    const needed = model?.article ?? channel.point?.signal ?? 'voltage or current';
    refuse(channel, `it needs a ${needed} channel, but its place is on a ${article} (${description})`);
  };

  const stock = stockModels();
  const rails: Module[][] = [[]];
  let lastRack = '';
  for (const { rack, type, seats } of runsOf(channels, ioBase, refuse)) {
    if (rack !== '' && lastRack !== '' && rack !== lastRack) rails.push([]);
    lastRack = rack || lastRack;
    seats.sort((a, b) => a.offset - b.offset);
    const ofType = stock.filter((model) => model.type === type);
    for (const module of coverSeats(seats, ofType, misfit)) {
      if (fitsOneNode([...rails.at(-1)!, module].map(({ model }) => model))) rails.at(-1)!.push(module);
      else rails.push([module]);
    }
  }
  return { rails, unplaced };
}
