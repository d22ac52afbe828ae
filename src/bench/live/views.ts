// A running bench as plain data. Types only, so that the browser can share them.
import type { CheckResult, Verdict } from '../../core/events.ts';
import type { ChannelType } from '../../io/channel.ts';
import type { DisplayRange } from './config-views.ts';

export interface NodeView {
  name: string;
  device: string;
  modules: ModuleView[];
}

/** For a register map, a unit stands in for a module. */
export interface ModuleView {
  slot: number;
  article: string;
  description: string;
  /** `DI0`; several for a mixed module, none for one without channels. */
  designations: string[];
  channels: ChannelView[];
}

export interface ChannelView {
  /** Its key in `Readings`, and a name that `/api/signals/:name` takes. */
  key: string;
  code: string;
  type: ChannelType;
  module: number;
  index: number;
  /** Diagnostic, control or spare data. */
  auxiliary: boolean;
  name: string | null;
  alias: string | null;
  /** Null for a counter's contact, which the process image does not hold. `bit` is that of a register. */
  address: {
    unit: number;
    table: 'coil' | 'discrete' | 'input' | 'holding';
    wire: number;
    manual: string;
    bit?: number;
  } | null;
  /** Analog only. Its value is counts x scale + offset; `range` is in counts, and no limit if `unbounded`. */
  analog: { unit: string | null; scale: number; offset: number; range: DisplayRange; unbounded?: true } | null;
  /** What drives it, if a hand may not: `plugin tank`, `the scenario's steps`. */
  owner: string | null;
}

export interface SignalView {
  /** Its key in `Readings`. */
  name: string;
  role: 'input' | 'output' | 'variable' | 'status' | 'plc';
  digital: boolean;
  unit: string | null;
  owner: string | null;
  /** Of an on/off pair. */
  node: string | null;
}

/**
 * `value` is the true one, in engineering units. `counts` is what the process image holds, and so what the PLC sees.
 * `flags`: 1 forced, 2 under a sensor fault. What is not a number is null.
 */
export type Reading = [value: number | null, counts: number | null, flags: number];
export type Readings = Record<string, Reading>;

export interface OverlaysView {
  forces: { signal: string; value: number }[];
  /** Send its `id` to clear one. */
  faults: { id: number; type: string; node?: string; signal?: string; text: string }[];
}

export interface DiagnosticsView {
  connections: number;
  /** Whether a master is exchanging process data. */
  polled: boolean;
  requests: number;
  exceptions: number;
  /** Each is null on a device that has none. */
  watchdog: { state: 'inactive' | 'running' | 'expired' } | null;
  statistics: Record<string, number> | null;
  diagnosis: { module: number; channel: number; value: number } | null;
  led: { code: number; argument: number } | null;
  /** Of each protocol that has its own, such as `comli`. */
  counters: Record<string, Record<string, number>>;
}

export interface TraceEntry {
  sequence: number;
  timeMs: number;
  node: string;
  origin: 'network' | 'builtin' | 'bench';
  /** The name of a Modbus function, or `PROFINET` or `COMLI`. */
  operation: string;
  /** These two and `exception` are null for another protocol than Modbus. */
  unit: number | null;
  functionCode: number | null;
  /** Decoded, as the event log has them after their headings. `reply` is null if there was none. */
  request: string;
  reply: string | null;
  refused: boolean;
  exception: number | null;
}

export interface TraceView {
  /** Oldest first. */
  entries: TraceEntry[];
  /** The `after` of the next call. */
  last: number;
}

export interface PlcVariablesView {
  /** Empty without the built-in PLC. */
  variables: { path: string; type: string; digital: boolean; value: number | null; text: string; settable: boolean }[];
  /** How many more match the search than are listed. */
  omitted: number;
}

export interface ScenarioFile {
  /** From the project's folder. */
  file: string;
  name: string;
  description?: string;
}

/** The scenario under way, or else the last one. */
export interface ScenarioView {
  state: 'none' | 'running' | 'finished';
  name?: string;
  file?: string;
  step?: { text: string; source: string };
  /** From 0 to 1, if there is any telling. */
  progress?: number;
  /** Those decided so far, of `checkCount`. */
  checks: CheckResult[];
  checkCount: number;
  verdict?: Verdict;
  reason?: string;
  /** The result files to download, such as `report.html`. */
  files: string[];
}

export interface TraceQuery {
  node?: string;
  /** Only entries after this `sequence`. */
  after?: number;
  /** Text that the request or the reply must hold. */
  search?: string;
  functionCode?: number;
  unit?: number;
  only?: 'exceptions' | 'writes' | 'reads';
  /** The newest so many; 200 unless given. */
  limit?: number;
}

/** In engineering units; `ON`, `OFF`, true and false are 1 and 0. */
export type Value = number | boolean | string;
/** Milliseconds, or a time with its unit: `500ms`, `2s`. */
export type Duration = number | string;

/** On an input, all but `force` and `release` change the true value. On an output they are a master's write. */
export type HandAction =
  | { action: 'set' | 'force'; value: Value }
  | { action: 'toggle' }
  | { action: 'release' }
  | { action: 'pulse'; duration: Duration; value?: Value }
  | { action: 'ramp'; to: number; duration: Duration };
