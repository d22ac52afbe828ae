import type { BenchEvent } from '../../src/core/events.ts';
import type { HandAction, ServerMessage, Session, Topics } from '../../src/web/api.ts';
import { call, isLoggedOut, messageOf } from '../client.ts';
import { TrendHistory } from '../trends/history.ts';
import { Cell, rememberedCell } from './cell.ts';
import { type Item, type Layout, layoutOf } from './items.ts';
import { Notices } from './notices.ts';
import { ReadingCells } from './readings.ts';
import { keepConnected } from './socket.ts';

const EVENTS_KEPT = 500;

export type TopicCells = { [Name in keyof Topics]: Cell<Topics[Name] | undefined> };

/** All that one logged-in page knows of the bench. */
export class Store {
  readonly link = new Cell<'connecting' | 'live' | 'lost' | 'stopped'>('connecting');
  readonly topics: TopicCells = {
    bench: new Cell(undefined),
    overlays: new Cell(undefined),
    diagnostics: new Cell(undefined),
    scenario: new Cell(undefined),
    prompts: new Cell(undefined),
    recording: new Cell(undefined),
  } as TopicCells;
  readonly timeMs = new Cell(0);
  readonly events = new Cell<BenchEvent[]>([]);
  readonly readings = new ReadingCells();
  readonly layout = new Cell<Layout | undefined>(undefined);
  readonly chosenNode = rememberedCell('node', '');
  /** The item whose actions are open in a dialog. */
  readonly inspected = new Cell<Item | undefined>(undefined);
  readonly notices = new Notices();
  readonly trends = new TrendHistory(this.readings, this.layout);
  private layoutRevision: number | undefined;

  constructor(
    readonly session: Session,
    readonly onLoggedOut: () => void,
  ) {}

  /** Returns what disconnects. */
  connect(): () => void {
    return keepConnected({ message: (message) => this.receive(message), lost: (stopped) => this.lose(stopped) });
  }

  /** Shows how a request ended, and says whether it went through. */
  async attempt(request: Promise<unknown>, done?: string): Promise<boolean> {
    try {
      await request;
      if (done) this.notices.show('done', done);
      return true;
    } catch (error) {
      this.notices.show('refused', messageOf(error));
      return false;
    }
  }

  act(name: string, body: HandAction): Promise<unknown> {
    return call('POST /api/signals/:name', { params: { name }, body });
  }

  private receive(message: ServerMessage): void {
    if (message.type === 'values') {
      if (message.full) this.readings.replace(message.readings);
      else this.readings.update(message.readings);
      this.timeMs.set(message.timeMs);
      this.trends.sample();
      this.link.set('live');
    } else if (message.type === 'events') {
      this.events.set([...(message.full ? [] : this.events.value), ...message.events].slice(-EVENTS_KEPT));
    } else this.publish(message.type, message.data);

    const bench = this.topics.bench.value;
    if (bench && bench.revision !== this.layoutRevision) void this.loadLayout(bench);
  }

  private publish<Name extends keyof Topics>(name: Name, data: Topics[Name]): void {
    this.topics[name].set(data);
  }

  private async loadLayout({ revision, nodes }: Topics['bench']): Promise<void> {
    this.layoutRevision = revision;
    try {
      const views = Promise.all(nodes.map(({ name }) => call('GET /api/node', { node: name })));
      const layout = layoutOf(...(await Promise.all([views, call('GET /api/signals')])));
      if (this.layoutRevision === revision) this.layout.set(layout);
    } catch (error) {
      // The next message tries again.
      this.layoutRevision = undefined;
      this.notices.show('refused', messageOf(error));
    }
  }

  private lose(stopped: boolean): void {
    if (this.link.value !== 'stopped') this.link.set(stopped ? 'stopped' : 'lost');
    this.layoutRevision = undefined;
    this.readings.replace({});
    this.trends.sample();
    for (const name of ['diagnostics', 'overlays', 'prompts'] as const) this.topics[name].set(undefined);
    // A browser is not told why a WebSocket was turned away.
    call('GET /api/auth/session').catch((error) => isLoggedOut(error) && this.onLoggedOut());
  }
}
