import type { Configuration, LiveBench } from '../bench/live/index.ts';
import type { Monitor } from './monitor.ts';
import type { Watches } from './watches.ts';

/** One line, taken apart, and what it acts on. */
export interface Call {
  /** What follows the command's name, without the settings. */
  readonly words: readonly string[];
  /** Those of the form `key=value`, besides `node`. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly node: string | undefined;
  readonly live: LiveBench;
  readonly monitor: Monitor;
  readonly watches: Watches;
  configuration(): Configuration;
  print(text: string): void;
  quit(): void;
}

export interface ConsoleCommand {
  /** Its name, then its words: `NAME VALUE`, or `[SLOT]` for one that may be left out. `KEY=VALUE` takes settings. */
  readonly usage: string;
  readonly summary: string;
  run(call: Call): void | Promise<void>;
}
