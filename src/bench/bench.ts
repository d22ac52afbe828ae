import { dirname } from 'node:path';
import { Clock, DEFAULT_TICK, type Microseconds, SECOND } from '../core/clock.ts';
import type { Command } from '../core/commands.ts';
import { positionFrom, type SourcePosition, UserError } from '../core/errors.ts';
import { EventStream } from '../core/events.ts';
import { type Signal, SignalTable, tidy } from '../core/signals.ts';
import type { Stage } from '../core/stages.ts';
import { resetInputs } from '../io/channel.ts';
import { loadBlocks } from '../plant/blocks/index.ts';
import { type Dataset, loadDataset } from '../plant/datasets/index.ts';
import type { Degradation } from '../plant/degradation.ts';
import type { ChannelListing, PlantHost } from '../plant/plant.ts';
import { Plugin } from '../plant/plugin.ts';
import { packmlNames } from '../scenario/checks/packml-monitor.ts';
import type { Scenario } from '../scenario/load.ts';
import type { Probe, ProbeReply, Rig, Witness } from '../scenario/rig.ts';
import { Script } from '../scenario/script.ts';
import { BUILT_IN_STEPS } from '../scenario/steps/compiler.ts';
import { readWorkUnit, type WorkUnit } from '../scenario/work-unit.ts';
import { Ageing } from './ageing.ts';
import { prepareCommand, prepareProbe } from './commands.ts';
import { Controller, type ControllerOptions } from './controller.ts';
import { Ending } from './ending.ts';
import { Faults } from './faults.ts';
import { declareSignals } from './points/aliases.ts';
import { VariablePoint } from './points/plc-points.ts';
import { Wiring } from './points/wiring.ts';
import { type NodeEntry, nodeEntries, Rack } from './rack.ts';
import { Interventions } from './recorder/interventions.ts';
import { Snapshots } from './snapshots.ts';
import { Tick } from './tick.ts';

const DEFAULT_LINK_TIMEOUT = 2 * SECOND;
/** How many changes of each output the event log keeps. */
const CHANGES_LOGGED = { scripted: 1000, continuous: 50 };

export interface BenchOptions extends ControllerOptions {
  /** A node file, in place of the scenario's. */
  readonly node?: string | undefined;
  /** A plant environment or plugin, besides the scenario's own. */
  readonly env?: string | undefined;
  readonly seed?: number | undefined;
  /** Nodes that are already powered. They are used if they are the ones that the scenario asks for. */
  readonly rack?: Rack | undefined;
}

/** A scenario assembled: nodes, PLC, plant and script around one clock and one table of signals. */
export class Bench implements Rig, PlantHost {
  readonly clock: Clock;
  readonly signals = new SignalTable();
  readonly events: EventStream;
  readonly seed: number;
  readonly linkTimeout: Microseconds;
  readonly actions = new Map<string, (argument: unknown) => void>();
  /** Every signal that a check looks at. */
  readonly checked = new Set<Signal>();
  readonly interventions: Interventions;
  readonly faults: Faults = new Faults(this);
  readonly nodeEntries: readonly NodeEntry[];
  readonly rack: Rack;
  readonly wiring: Wiring;
  readonly plc: Controller;
  readonly ageing: Ageing;
  readonly plugins: readonly Plugin[];
  readonly script: Script;
  readonly ending: Ending;
  readonly datasets: readonly Dataset[];
  readonly blocks: readonly Stage[];
  readonly snapshots: Snapshots;
  readonly tick: Tick;
  readonly workUnit: WorkUnit | undefined;
  plcRestarts = 0;
  private started = false;

  constructor(
    readonly scenario: Scenario,
    options: BenchOptions = {},
  ) {
    const { outline, root } = scenario;
    const clock = new Clock(outline.timing?.tick ?? DEFAULT_TICK);
    const { signals } = this;
    this.clock = clock;
    this.events = new EventStream(clock);
    this.seed = options.seed ?? outline.seed ?? 0;
    this.linkTimeout = outline.link_timeout ?? outline.timing?.link_timeout ?? DEFAULT_LINK_TIMEOUT;
    this.snapshots = new Snapshots(outline.report?.snapshot_every, this);

    this.nodeEntries = nodeEntries(scenario, options.node);
    const own = new Rack(this.nodeEntries, clock.tick);
    const rack = options.rack?.identity === own.identity ? options.rack : own;
    for (const { door } of rack.nodes) resetInputs(door.device.image);
    this.rack = rack;
    this.interventions = new Interventions(clock, signals, rack, this.events);
    this.wiring = new Wiring(rack, signals, this.events, CHANGES_LOGGED[outline.mode]);
    this.plc = new Controller(scenario, options, { rack, clock, seed: this.seed });
    for (const { door } of rack.nodes) {
      door.firstCycle.after = this.controller === 'external' ? this.linkTimeout : Number.POSITIVE_INFINITY;
    }
    declareSignals(scenario, { rack, signals, wiring: this.wiring, controller: this.plc });
    this.plc.connect(signals, this.wiring);

    this.ageing = new Ageing(scenario, this);
    if (outline.mode === 'continuous') for (const signal of signals.declared.values()) this.ageing.count(signal);
    const context = { signals, clock, until: outline.until, parameter: (name: string) => this.parameters.get(name) };
    this.datasets = [...root.get('datasets').fields].map(([name, entry]) => loadDataset(name, entry, context));
    this.blocks = root.get('plant').isMap ? loadBlocks(root.get('plant'), context) : [];
    this.plugins = [
      ...root.get('plugins').items.map(({ content, at }) => new Plugin(String(content), at, this)),
      ...(options.env === undefined ? [] : [new Plugin(options.env, undefined, this)]),
    ];

    this.script = new Script(root, this);
    this.ageing.compileReactions(this.script);
    this.script.verify();
    this.workUnit = readWorkUnit(root, signals);
    this.ending = new Ending(scenario, this.script, this.datasets, clock);
    this.wiring.publish();
    this.tick = new Tick(this);
  }

  /** Moves time on to the next tick. The first is at time 0. */
  advance(): void {
    if (this.started) {
      this.clock.advance();
      this.rack.advance(this.clock.tick);
      if (this.clock.now >= this.faults.nextEnd) this.faults.expire();
    }
    this.started = true;
  }

  close(): void {
    this.faults.close();
    for (const dataset of this.datasets) dataset.close();
    this.plc.remote?.close();
  }

  /** The true value of each alias and variable. */
  get values(): Record<string, number> {
    return Object.fromEntries([...this.signals.declared].map(([name, { value }]) => [name, tidy(value)]));
  }

  /** With positions from the scenario's folder, so that results are the same wherever it lies. */
  get warnings(): string[] {
    const ofProgram = this.plc.warnings.map(({ message, at }) =>
      at ? `${positionFrom(dirname(this.scenario.file), at)}: ${message}` : message,
    );
    return [...ofProgram, ...this.faults.warnings];
  }

  get controller(): Rig['controller'] {
    return this.plc.kind;
  }

  get parameters(): ReadonlyMap<string, Degradation> {
    return this.ageing.parameters;
  }

  get channels(): readonly ChannelListing[] {
    return this.wiring.channels;
  }

  invariantStates(): { label: string; broken: boolean }[] {
    return this.script.monitors.map(({ check, broken }) => ({ label: check.label, broken }));
  }

  prepare(command: Command, at: SourcePosition | undefined): () => void {
    return this.interventions.noting(command, prepareCommand(command, at, this));
  }

  prepareProbe(probe: Probe, at: SourcePosition): () => ProbeReply {
    return prepareProbe(probe, at, this);
  }

  witness(signal: Signal): Witness | undefined {
    this.checked.add(signal);
    return this.wiring.pointOf(signal)?.witness;
  }

  wasCutOff({ node }: Witness, since: Microseconds): boolean {
    return node !== undefined && this.faults.hasCutOff(node.name, since);
  }

  valueNames(signal: Signal): ReadonlyMap<string, number> | undefined {
    const point = this.wiring.pointOf(signal);
    const own = point instanceof VariablePoint ? point.variable.enumValues : undefined;
    return own ?? packmlNames(this.scenario.root, this.signals, signal);
  }

  addAction(name: string, run: (argument: unknown) => void, at: SourcePosition | undefined): void {
    if (this.actions.has(name) || BUILT_IN_STEPS.includes(name)) {
      throw new UserError(`a plugin cannot add the step "${name}": there is one of that name already`, at);
    }
    this.actions.set(name, run);
  }
}
