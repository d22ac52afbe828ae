import { once } from 'node:events';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';
import { LiveBench, type LiveOptions } from '../../src/bench/live/index.ts';
import type { RunResult } from '../../src/report/result.ts';
import { bytes, frame, RawMaster } from '../support/modbus-wire.ts';
import { type Files, Project } from '../support/project.ts';

export const NODE = `# The pump's cabinet
name: rack
modules:
  # Operator panel
  - { article: DI_8, names: [start, stop] }   # buttons
  - DI_16 # limit switches
  - { article: DO_8, names: [pump] } # contactors
  - AI_2
  - AO_2 # drives
`;

const hex = (...words: number[]): string => words.map((word) => word.toString(16).padStart(4, '0')).join(' ');

/** A master on a socket. A refusal comes back as `exception N`. */
export class Master extends RawMaster {
  async request(pdu: string): Promise<Buffer | string> {
    const reply = bytes(await this.ask(frame(pdu)));
    return reply[7]! & 0x80 ? `exception ${reply[8]}` : reply.subarray(9);
  }

  async words(address: number, count = 1): Promise<number[] | string> {
    const data = await this.request(`03 ${hex(address, count)}`);
    return typeof data === 'string' ? data : Array.from({ length: count }, (_, index) => data.readUInt16BE(2 * index));
  }

  async bit(address: number): Promise<number | string> {
    const data = await this.request(`01 ${hex(address, 1)}`);
    return typeof data === 'string' ? data : data[0]!;
  }

  async write(address: number, value: number | boolean): Promise<string> {
    const pdu = typeof value === 'boolean' ? `05 ${hex(address, value ? 0xff00 : 0)}` : `06 ${hex(address, value)}`;
    const reply = await this.request(pdu);
    return typeof reply === 'string' ? reply : 'done';
  }
}

export async function masterAt(port: number, host = '127.0.0.1'): Promise<Master> {
  const socket = connect({ port, host, noDelay: true });
  await once(socket, 'connect');
  return new Master(socket);
}

export const liveProject = (files: Files = {}): Project => new Project({ 'node.yaml': NODE, ...files });

/** A live bench on a project, listening and ticking until the test ends. Paths in `options` are the project's. */
export async function startLive(project = liveProject(), options: LiveOptions = {}) {
  const { scenario, state, nodes = scenario ? [] : ['node.yaml'] } = options;
  const live = new LiveBench({
    ...{ port: 0, out: project.path('out'), ...options },
    nodes: nodes.map((file) => project.path(file)),
    scenario: scenario && project.path(scenario),
    state: state && project.path(state),
  });
  const log = live.notices.map((notice) => project.local(notice));
  live.host.on('event', ({ message }) => log.push(project.local(message)));
  const stopping = new AbortController();
  await live.listeners.open();
  const running = live.run(stopping.signal);
  const stop = async () => {
    stopping.abort();
    await running;
    await live.close();
  };
  onTestFinished(stop);
  return {
    ...{ live, project, log, stop },
    master(index = 0) {
      const { port, host } = live.listeners.all[index]!;
      return masterAt(port!, host);
    },
    set: (name: string, value: number | string) => live.panel.hand.act(name, { action: 'set', value }),
    value: (key: string) => live.panel.readings()[key]?.[0],
    articles: () => live.panel.node().modules.map(({ article }) => article),
    /** Starts a scenario; resolves with its result. */
    run(name: string): Promise<RunResult> {
      live.scenarios.start(name);
      return once(live.scenarios, 'finished').then(([result]) => result);
    },
  };
}

/** The message of what `act` throws, without the project's folder. */
export function refusal(project: Project, act: () => unknown): string {
  try {
    act();
  } catch (error) {
    return project.local((error as Error).message);
  }
  return 'it was not refused';
}
