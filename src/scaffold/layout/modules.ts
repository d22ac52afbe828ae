import { findRow, normaliseArticle, numberFormat } from '../../devices/wago/catalogue.ts';
import type { ChannelType } from '../../io/channel.ts';
import type { NumberFormat } from '../../io/number-format.ts';
import type { FieldSignal, ListedChannel } from '../list/io-list.ts';

/** A module whose data are its channels and nothing else. */
export interface Model {
  readonly article: string;
  readonly description: string;
  readonly type: ChannelType;
  readonly width: number;
  readonly format: NumberFormat;
  /** Its counts are tenths of a degree Celsius, whatever the range of the sensor. */
  readonly readsTemperature: boolean;
  readonly signal: FieldSignal | undefined;
}

const WIDEST_MODULE = 16;

/** In order of preference; a point that names no signal gets the first. */
const STOCK: readonly (readonly [FieldSignal | undefined, articles: string])[] = [
  [undefined, '750-430 750-1405 750-530 750-1504'],
  ['4-20 mA', '750-455 750-496 750-454 750-555 750-554'],
  ['0-20 mA', '750-453 750-452 750-553 750-552'],
  ['0-10 V', '750-459 750-467 750-559 750-550'],
  ['+-10 V', '750-457 750-456 750-557 750-556'],
  ['Pt100', '750-460 750-451 750-461'],
  ['thermocouple', '750-469 750-458'],
];

export function modelOf(written: string, signal?: FieldSignal): Model | undefined {
  const article = normaliseArticle(written);
  const row = findRow(article);
  if (row?.kind !== 'digital' && row?.kind !== 'analog') return undefined;
  const width = row.inputs ?? row.outputs;
  const format = numberFormat(row.format);
  if (typeof width !== 'number' || (row.inputs && row.outputs) || !format.signed) return undefined;
  const type: ChannelType = `${row.kind === 'digital' ? 'd' : 'a'}${row.inputs ? 'i' : 'o'}`;
  const readsTemperature = /^(rtd|thermocouple)/.test(row.format ?? '');
  return { article, description: row.description, type, width, format, readsTemperature, signal };
}

export const stockModels = (): Model[] =>
  STOCK.flatMap(([signal, articles]) => articles.split(' ').map((article) => modelOf(article, signal)!));

/** A channel of the list, at its distance from the start of a card or of the PLC's memory. */
export interface Seat {
  readonly offset: number;
  readonly channel: ListedChannel;
  /** The module that the list names for it. */
  readonly model: Model | undefined;
}

export interface Module {
  readonly model: Model;
  /** By channel; undefined where there is no point. */
  readonly channels: readonly (ListedChannel | undefined)[];
}

function suits(model: Model, { channel: { point }, model: named }: Seat): boolean {
  if (named) return named.article === model.article;
  if (!point) return true;
  return point.signal ? point.signal === model.signal : !model.readsTemperature;
}

/** The module to begin at `start`, and the seats that it covers. `ahead` are the next seats, in order. */
function nextModule(ahead: readonly Seat[], start: number, stock: readonly Model[]) {
  const reaches = (model: Model, { offset }: Seat) => offset < start + model.width;
  const named = ahead.flatMap((seat) => (seat.model && reaches(seat.model, seat) ? seat.model : []));
  const options = [...new Set(named), ...stock].map((model) => ({
    model,
    taken: ahead.filter((seat) => reaches(model, seat)),
  }));
  const clean = options.filter(({ model, taken }) => taken.every((seat) => suits(model, seat)));
  // The one that covers the most seats; in a gap, the one that fills the most of it.
  clean.sort((a, b) => b.taken.length - a.taken.length || (a.taken.length > 0 ? 0 : b.model.width - a.model.width));
  if (clean[0]) return clean[0];
  // Neighbours need different modules, so the first has its way on as few channels as can be.
  options.sort((a, b) => a.model.width - b.model.width);
  return options.find(({ model }) => suits(model, ahead[0]!)) ?? options[0]!;
}

/**
 * Covers the seats, which are in order, with modules that leave no room between them. `misfit` hears of a seat that
 * its module cannot serve.
 */
export function coverSeats(
  seats: readonly Seat[],
  stock: readonly Model[],
  misfit: (seat: Seat, model: Model) => void,
): Module[] {
  const modules: Module[] = [];
  for (let start = 0, next = 0; next < seats.length;) {
    const { model, taken } = nextModule(seats.slice(next, next + WIDEST_MODULE), start, stock);
    const channels = Array<ListedChannel | undefined>(model.width).fill(undefined);
    for (const seat of taken) {
      if (suits(model, seat)) channels[seat.offset - start] = seat.channel;
      else misfit(seat, model);
    }
    modules.push({ model, channels });
    start += model.width;
    next += taken.length;
  }
  return modules;
}
