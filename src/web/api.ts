// The contract between the server and the browser. Types only, so that the browser's bundle takes no code from here.

import type {
  CatalogueEntry,
  CouplerSettings,
  DisplayRange,
  MappingView,
  ModuleEntry,
  ModulesView,
  NetworkView,
  NodeSummary,
  PointRow,
  PortSettings,
} from '../bench/live/config-views.ts';
import type {
  DiagnosticsView,
  HandAction,
  NodeView,
  OverlaysView,
  PlcVariablesView,
  Readings,
  ScenarioFile,
  ScenarioView,
  SignalView,
  TraceQuery,
  TraceView,
  Value,
} from '../bench/live/views.ts';
import type { RecordingView } from '../bench/people/recording-view.ts';
import type { BenchEvent } from '../core/events.ts';
import type { Prompt } from '../scenario/prompt-desk.ts';

export type * from '../bench/live/config-views.ts';
export type * from '../bench/live/views.ts';

export type { Prompt, RecordingView };

/** The body of every reply whose status is 400 or more. `error` is written for the person at the screen. */
export interface Failure {
  error: string;
}

export type Done = Record<string, never>;

export interface Session {
  username: string;
  /** A witness sees everything and changes nothing. */
  role: 'operator' | 'witness';
  /** True for a witness, and for everyone on a read-only bench. */
  readOnly: boolean;
}

export interface BenchView {
  name: string;
  version: string;
  /** Goes up whenever channels, signals or configuration change. */
  revision: number;
  /** `run` only shows its scenarios and takes answers to prompts; `serve` allows everything. */
  mode: 'serve' | 'run';
  plc: 'builtin' | 'external' | 'none';
  tickMs: number;
  nodes: NodeSummary[];
}

export interface FaultKind {
  type: string;
  group: 'node' | 'wire' | 'sensor';
  description: string;
  /** Whether the request names a `node` or a `signal`. */
  target: 'node' | 'signal';
  fields: {
    name: string;
    description: string;
    /** A `number` may have `choices` too. */
    kind: 'number' | 'duration' | 'value' | 'choice';
    required: boolean;
    choices?: string[] | undefined;
  }[];
}

/** As a scenario's `fault:` step writes it: `{ type: 'delay', time: '200ms' }`. `GET /api/faults` lists the fields. */
export type FaultRequest = { type: string } & Record<string, unknown>;

/** Whatever is left out matches every fault. */
export interface FaultFilter {
  /** One of the faults in `OverlaysView`. */
  id?: number;
  type?: string;
  node?: string;
  signal?: string;
}

/** A reply that the browser saves as a file. A plain link fetches it. */
export type Download = Blob;

/**
 * Every route. Those about one node take `?node=NAME`, and mean the first node without it. A body is JSON, sent as
 * `application/json`.
 */
export interface Routes {
  'GET /api/health': { reply: { status: 'ok' } };
  'POST /api/auth/login': { body: { username: string; password: string }; reply: Session };
  'POST /api/auth/logout': { reply: Done };
  /** 401 before the login. */
  'GET /api/auth/session': { reply: Session };

  'GET /api/bench': { reply: BenchView };
  'GET /api/node': { reply: NodeView };
  /** Aliases and variables. */
  'GET /api/signals': { reply: SignalView[] };
  /** Of every node's channels, and of every alias and variable. */
  'GET /api/values': { reply: { timeMs: number; readings: Readings } };
  /** `kind` is di, do, ai or ao; the numbers are those of the channel's code. */
  'POST /api/channels/:kind/:module/:channel': { body: HandAction; reply: Done };
  /** The same for a channel's `key`, an alias, a variable, or `plc.` and a variable's path. */
  'POST /api/signals/:name': { body: HandAction; reply: Done };
  /** A master's write to a wire address. */
  'POST /api/force': {
    body: { table: 'coil' | 'holding'; address: number; value: Value; unit?: number };
    reply: Done;
  };
  'GET /api/overlays': { reply: OverlaysView };
  'POST /api/release-all': { reply: Done };
  'GET /api/faults': { reply: FaultKind[] };

  'GET /api/diagnostics': { reply: DiagnosticsView };
  'POST /api/diagnostics/reset-stats': { reply: Done };
  'POST /api/diagnostics/inject-fault': { body: FaultRequest; reply: Done };
  'POST /api/diagnostics/clear-fault': { body: FaultFilter; reply: Done };
  /** Of every node, unless `node` is given. */
  'GET /api/trace': { query: TraceQuery; reply: TraceView };
  'GET /api/plc/variables': { query: { search?: string }; reply: PlcVariablesView };

  'GET /api/scenarios': { reply: ScenarioFile[] };
  'GET /api/scenario': { reply: ScenarioView };
  'POST /api/scenario/start': { body: { file: string }; reply: Done };
  'POST /api/scenario/abort': { reply: Done };
  /** One of the `files` of `ScenarioView`. */
  'GET /api/scenario/files/:name': { reply: Download };

  'GET /api/prompts': { reply: Prompt[] };
  /** `name` is the person's, for the report; the login's name unless given. */
  'POST /api/prompts/:id': { body: { answer: 'yes' | 'no'; name?: string }; reply: Done };

  'GET /api/recording': { reply: RecordingView };
  'POST /api/recording/start': { reply: Done };
  'POST /api/recording/stop': { reply: Done };
  'GET /api/recording/scenario': { reply: Download };

  'GET /api/config/coupler': { reply: CouplerSettings };
  'PUT /api/config/coupler': {
    body: Partial<Omit<CouplerSettings, 'watchdog'>> & { watchdog?: Partial<CouplerSettings['watchdog']> };
    reply: CouplerSettings;
  };
  'GET /api/config/network': { reply: NetworkView };
  'PUT /api/config/network': { body: { dip?: number; port?: Partial<PortSettings> }; reply: NetworkView };
  'POST /api/config/restart': { reply: Done };
  'GET /api/config/mapping': { reply: MappingView };
  'GET /api/config/catalogue': { reply: CatalogueEntry[] };
  'GET /api/config/modules': { reply: ModulesView };
  /**
   * The whole rail: this one call inserts, removes and reorders. `origins` has each module's slot before, or null for
   * a new one; left out, it is inferred.
   */
  'PUT /api/config/modules': {
    body: { modules: (ModuleEntry | string)[]; origins?: (number | null)[] };
    reply: ModulesView;
  };
  /** By channel code. In a PUT, null takes a name away, and a code that is left out stays as it is. */
  'GET /api/config/channel-names': { reply: Record<string, string> };
  'PUT /api/config/channel-names': { body: Record<string, string | null>; reply: Record<string, string> };
  /** Likewise; null returns to the default. The reply has every analog channel. */
  'GET /api/config/channel-ranges': { reply: Record<string, DisplayRange> };
  'PUT /api/config/channel-ranges': { body: Record<string, DisplayRange | null>; reply: Record<string, DisplayRange> };
  /** SAVE CONFIG. */
  'POST /api/config/save': { reply: Done };
  'POST /api/config/factory-reset': { reply: Done };
  'GET /api/config/export': { reply: Download };
  /** The content of an exported file. */
  'POST /api/config/import': { body: unknown; reply: Done };

  'GET /api/config/points': { reply: { points: PointRow[] } };
  'PUT /api/config/points': { body: { points: PointRow[] }; reply: { points: PointRow[] } };
  /** As CSV. */
  'GET /api/config/points/export': { reply: Download };
  /** A CSV, TSV or xlsx file, its bytes in base64. */
  'POST /api/config/points/import': { body: { format: 'csv' | 'tsv' | 'xlsx'; base64: string }; reply: Done };
}

/** What the WebSocket keeps up to date. Each is sent whole on connecting, and again whenever it changes. */
export interface Topics {
  /** When its `revision` changes, fetch nodes, signals and configuration again. */
  bench: BenchView;
  overlays: OverlaysView;
  /** By node. */
  diagnostics: Record<string, DiagnosticsView>;
  scenario: ScenarioView;
  prompts: Prompt[];
  recording: RecordingView;
}

/** From `/api/ws`. The browser sends nothing. The server closes with code 4401 when the session ends. */
export type ServerMessage =
  | { [Topic in keyof Topics]: { type: Topic; data: Topics[Topic] } }[keyof Topics]
  /** `full` replaces all earlier readings; otherwise these are the ones that changed. At least one comes each second. */
  | { type: 'values'; full: boolean; timeMs: number; readings: Readings }
  /** New lines of the event log, without transactions. `full` replaces the earlier ones. */
  | { type: 'events'; full: boolean; events: BenchEvent[] };
