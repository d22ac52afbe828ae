import { dirname, resolve } from 'node:path';
import type { DeviceNotice } from '../../io/device.ts';
import type { Door } from '../../io/door.ts';
import { pickNode } from '../../io/pick-node.ts';
import type { Scenario } from '../../scenario/load.ts';
import { Bench, type BenchOptions } from '../bench.ts';
import { type ExternalOptions, ExternalPlc } from '../external.ts';
import type { Agent } from '../ticking.ts';
import { BenchHost } from './bench-host.ts';
import { Configuration } from './configuration.ts';
import type { LiveNode } from './live-node.ts';
import { NodeListeners } from './node-listeners.ts';
import { defaultStateFile, NodeStore } from './node-store.ts';
import { PoweredNodes } from './nodes.ts';
import { readSources, type Sources } from './opening.ts';
import type { Panel } from './panel.ts';
import { Reconfigurer } from './reconfigurer.ts';
import { ScenarioRuns } from './scenario-runs.ts';
import { onNodes, plantOf } from './served-scenario.ts';

export interface LiveOptions extends Sources, ExternalOptions, Pick<BenchOptions, 'program' | 'env' | 'plc' | 'seed'> {
  /** One state file for all nodes; by default each has its own, beside its node file. */
  readonly state?: string | undefined;
  readonly factoryReset?: boolean | undefined;
  /** The folder whose scenarios can be started; by default the one that holds the files given. */
  readonly project?: string | undefined;
  /** Where each scenario gets its folder of results; `out` unless given. */
  readonly out?: string | undefined;
}

/** A bench that runs in real time until it is stopped, and can be changed meanwhile. It only joins its parts. */
export class LiveBench {
  /** Emits `bench`, `event` and `deed`. */
  readonly host: BenchHost;
  readonly scenarios: ScenarioRuns;
  readonly nodes: PoweredNodes;
  readonly listeners: NodeListeners;
  /** The one that it was given, whole; an empty one if none was. */
  readonly scenario: Scenario;
  /** The folder whose scenarios can be started. */
  readonly project: string;
  /** Holds the first node's state file. */
  readonly stateFolder: string;
  /** What the user should know of the state that it started from. */
  readonly notices: string[] = [];
  /** Goes up whenever channels, signals or configuration change. */
  revision = 0;
  private readonly external: ExternalPlc;
  private readonly parts: { name: string; changes: Reconfigurer; pages: Configuration }[];
  private readonly unheeded = new Map<LiveNode, Set<DeviceNotice>>();

  constructor(readonly options: LiveOptions) {
    const { nodes: all, scenario, folder } = readSources(options);
    const { program, env, plc, seed, out, project = folder, dedicatedIp: dedicated = false } = options;
    this.scenario = scenario;
    this.project = project;
    this.external = new ExternalPlc(options);
    const benchOptions = { program, env, plc, seed, plcServer: this.external.server };
    // Mistakes in the files are refused here. Later ones, which edits cause, only stop the plant.
    new Bench(onNodes(scenario, all), benchOptions).close();

    const stores = all.map((node) => this.storeFor(node, all));
    this.stateFolder = dirname(stores[0]!.file);
    const nodes = new PoweredNodes(all, (node, door) => door.on('notice', (notice) => this.notice(node, door, notice)));
    const host = new BenchHost(plantOf(scenario), nodes, benchOptions);
    const runs = new ScenarioRuns({ host, nodes, external: this.external, benchOptions, project, out });
    const listeners = new NodeListeners(nodes, host, options, dedicated);
    [this.nodes, this.host, this.scenarios, this.listeners] = [nodes, host, runs, listeners];
    const changed = () => void this.revision++;
    const around = { host, nodes, runs, changed, takeAddress: (node: LiveNode) => listeners.takeAddress(node) };
    this.parts = all.map((node, index) => {
      const changes = new Reconfigurer(node, stores[index]!, around);
      const pages = new Configuration(changes, {
        endpoint: () => listeners.endpointsOf(node.name),
        dedicated,
      });
      return { name: node.name, changes, pages };
    });
    host.on('bench', changed);
    runs.on('finished', () => this.heedNotices());
  }

  /** The instruments and controls of the present bench. Do not keep it: `host` tells when it is replaced. */
  get panel(): Panel {
    return this.host.panel;
  }

  get bench(): Bench {
    return this.host.panel.bench;
  }

  /** The name may be left out on a bench of one node. */
  configuration(node?: string): Configuration {
    return pickNode(this.parts, node, undefined).pages;
  }

  /** Starts the nodes, the plant and the built-in PLC cold, as a scenario would find them. Connections stay up. */
  startAfresh(): void {
    this.scenarios.refuseWhileRunning('the bench cannot start afresh');
    this.host.park();
    this.scenarios.cleanNodes(this.bench.controller === 'builtin');
    this.host.rebuild({ afresh: true });
  }

  /** Until `signal` aborts, or the plant or the agent says that it is done. A scenario under way ends as ERROR. */
  run(signal: AbortSignal, agent?: Agent): Promise<void> {
    return this.host.run(signal, agent);
  }

  async close(): Promise<void> {
    this.bench.close();
    await Promise.all([this.listeners.close(), this.external.close()]);
  }

  private storeFor(node: LiveNode, all: readonly LiveNode[]): NodeStore {
    const shared = all.some((other) => other !== node && resolve(other.file) === resolve(node.file));
    const tell = (message: string) => (this.host ? this.host.tell('warning', message) : this.notices.push(message));
    const store = new NodeStore(node, this.options.state ?? defaultStateFile(node.file), shared, tell);
    if (this.options.factoryReset) store.discard();
    else store.load();
    node.start();
    return store;
  }

  /** It comes in the middle of a request, whose reply must go out first. */
  private notice(node: LiveNode, door: Door, notice: DeviceNotice): void {
    // The nodes of a test of the built-in PLC are its own, and go with it.
    if (this.scenarios.running?.controller === 'builtin' || door !== this.nodes.of(node).door) return;
    if (this.unheeded.size === 0) setImmediate(() => this.heedNotices());
    this.unheeded.getOrInsert(node, new Set()).add(notice);
  }

  private heedNotices(): void {
    if (this.scenarios.running) return;
    for (const { changes } of this.parts) {
      for (const notice of this.unheeded.get(changes.node) ?? []) {
        changes.heed(notice).catch((error) => this.host.complain(error));
      }
    }
    this.unheeded.clear();
  }
}
