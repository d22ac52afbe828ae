import { accessSync, constants } from 'node:fs';
import type { Clock, Microseconds } from '../../core/clock.ts';
import { systemReason } from '../../core/errors.ts';
import type { SignalTable } from '../../core/signals.ts';
import type { Entry } from '../../files/entry.ts';
import { sizeOfFile } from '../../files/text.ts';
import type { Binding } from './layout.ts';
import { Player } from './player.ts';
import { type DatasetSettings, datasetSchema } from './schema.ts';
import { findZone } from './zone.ts';

export { datasetSchema };

export interface Dataset {
  readonly file: string;
  /** Sets the signals to their values at the clock's time. Throws `RunError` for bad or missing data. */
  step(): void;
  /** Whether the last repeat has been played to its end. */
  readonly finished: boolean;
  /** An estimate, from 0 to 1. */
  readonly progress: number;
  close(): void;
}

export interface DatasetContext {
  readonly signals: SignalTable;
  readonly clock: Clock;
  readonly until: Microseconds | undefined;
}

/** Checks a dataset's settings and claims its signals. The file is first read by `step`. */
export function loadDataset(name: string, entry: Entry, { signals, clock, until }: DatasetContext): Dataset {
  const driver = `dataset ${name}`;
  const settings = entry.parse(datasetSchema, driver);
  if (entry.get('time_column').items.length > 2) {
    throw entry.get('time_column').error('time_column must be one header, or two: the date and the time of day');
  }
  const bindings = bind(driver, entry, settings, signals);
  const zone = settings.timezone === undefined ? undefined : findZone(entry.get('timezone'));
  return new Player({ file: readablePath(entry.get('file')), settings, bindings, zone }, clock, until);
}

function bind(driver: string, entry: Entry, settings: DatasetSettings, signals: SignalTable): Binding[] {
  const listed = new Map(entry.get('aliases').items.map((item) => [String(item.content), item]));
  const mapped = entry.get('columns').fields;
  for (const [alias, item] of mapped) {
    if (listed.size > 0 && !listed.has(alias)) throw item.error(`"${alias}" is in columns, but not in aliases`);
  }
  const aliases = listed.size > 0 ? listed : mapped;
  if (aliases.size === 0) throw entry.error(`${driver} drives nothing; add "aliases" or "columns"`);
  const headers = new Map(Object.entries(settings.columns ?? {}));
  return [...aliases].map(([alias, { at }]) => {
    const signal = signals.get(alias, at);
    signal.claim(driver, at);
    return { signal, header: headers.get(alias) ?? alias };
  });
}

function readablePath(entry: Entry): string {
  try {
    accessSync(entry.path, constants.R_OK);
    sizeOfFile(entry.path);
    return entry.path;
  } catch (error) {
    throw entry.error(`cannot read ${entry.path}: ${systemReason(error)}`);
  }
}
