import type { WebSocket } from 'ws';
import type { BenchEvent } from '../core/events.ts';
import type { Readings, ServerMessage, Topics } from './api.ts';
import { Browsers, type Visitor } from './browsers.ts';
import type { Site } from './site.ts';

const VALUES_EVERY_MS = 40;
const TOPICS_EVERY_MS = 100;
const HEARTBEAT_MS = 500;
const EVENTS_KEPT = 200;

const TOPICS: { [Topic in keyof Topics]: (site: Site) => Topics[Topic] } = {
  bench: ({ view }) => view,
  overlays: ({ panel }) => panel.overlays(),
  diagnostics: ({ panel }) =>
    Object.fromEntries(panel.bench.rack.nodes.map(({ name }) => [name, panel.diagnostics(name)])),
  scenario: ({ scenarios }) => scenarios.view,
  prompts: ({ panel }) => panel.bench.script.prompts.open,
  recording: ({ recording }) => recording,
};

const serialise = (message: ServerMessage): string => JSON.stringify(message);

function changesFrom(before: Readings, now: Readings): Readings | undefined {
  let changes: Readings | undefined;
  for (const key in now) {
    const reading = now[key]!;
    const old = before[key];
    if (old && old[0] === reading[0] && old[1] === reading[1] && old[2] === reading[2]) continue;
    changes ??= Object.create(null) as Readings;
    changes[key] = reading;
  }
  return changes;
}

/** Finds what has changed on a site, once for all browsers. With no browser it looks at nothing. */
export class Feed {
  readonly browsers = new Browsers();
  private readonly timers = [
    setInterval(() => this.send(() => this.values()), VALUES_EVERY_MS),
    setInterval(() => this.send(() => this.news()), TOPICS_EVERY_MS),
  ];
  private readonly topics = new Map<string, string>();
  private readings: Readings = {};
  private timeMs = 0;
  private revision: number | undefined;
  private valuesSentAt = 0;
  private logged: BenchEvent[] = [];
  private unsent: BenchEvent[] = [];

  constructor(
    private readonly site: Site,
    readOnly: boolean,
  ) {
    // Browsers can answer prompts for as long as the server runs, even if none is open yet.
    const attend = () => readOnly || site.panel.bench.script.prompts.attend({ asked: () => this.noteSeen() });
    attend();
    site.on('bench', attend);
    site.on('event', (event) => {
      if (event.type === 'transaction' || event.type === 'snapshot') return;
      if (this.unsent.push(event) >= 2 * EVENTS_KEPT) this.unsent = this.unsent.slice(-EVENTS_KEPT);
    });
  }

  add(socket: WebSocket, visitor: Visitor): void {
    this.browsers.add(socket, visitor);
    this.flush();
    this.noteSeen();
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
    this.flush();
    this.browsers.close();
  }

  private noteSeen(): void {
    if (this.browsers.hasOperator) this.site.panel.bench.script.prompts.noteSeen();
  }

  private flush(): void {
    this.send(() => [...this.news(), ...this.values()]);
  }

  private send(changes: () => string[]): void {
    if (this.browsers.count > 0) this.browsers.broadcast(changes(), () => this.whole());
  }

  /** As of the last changes that were found, so that the next ones follow on from it. */
  private whole(): string[] {
    const { timeMs, readings, logged: events } = this;
    const values = serialise({ type: 'values', full: true, timeMs, readings });
    return [...this.topics.values(), values, serialise({ type: 'events', full: true, events })];
  }

  private values(): string[] {
    const { panel, revision, timeMs } = this.site;
    const full = revision !== this.revision;
    const now = panel.readings();
    const readings = full ? now : changesFrom(this.readings, now);
    [this.readings, this.revision, this.timeMs] = [now, revision, timeMs];
    if (!readings && performance.now() - this.valuesSentAt < HEARTBEAT_MS) return [];
    this.valuesSentAt = performance.now();
    // A browser must hear of another layout before it gets that layout's values.
    return [...(full ? this.news() : []), serialise({ type: 'values', full, timeMs, readings: readings ?? {} })];
  }

  private news(): string[] {
    const messages = Object.entries(TOPICS).flatMap(([type, read]) => {
      const message = JSON.stringify({ type, data: read(this.site) });
      if (this.topics.get(type) === message) return [];
      this.topics.set(type, message);
      return message;
    });
    this.noteSeen();
    const events = this.unsent.splice(0).slice(-EVENTS_KEPT);
    if (events.length === 0) return messages;
    this.logged = [...this.logged, ...events].slice(-EVENTS_KEPT);
    return [...messages, serialise({ type: 'events', full: false, events })];
  }
}
