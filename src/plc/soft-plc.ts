import { type Clock, formatDuration, type Microseconds } from '../core/clock.ts';
import { type SourcePosition, UserError } from '../core/errors.ts';
import type { Entry } from '../files/entry.ts';
import type { Channel } from '../io/channel.ts';
import { type Device, firstUnitOf } from '../io/device.ts';
import type { Link } from '../io/link.ts';
import { pickNode } from '../io/pick-node.ts';
import { FunctionCode } from '../io/transaction.ts';
import { type CompiledProgram, type PlcVariable, type ProgramInstance, parseAddress } from '../st/index.ts';
import { IoMap } from './io-map.ts';
import { Poll } from './poll.ts';
import { RemoteIo } from './remote-io.ts';
import { DEFAULT_TIMEOUT, type PlcSettings, plcSchema } from './settings.ts';

/** A node as the PLC knows it. The device serves only to plan the polls. */
export interface Station {
  readonly name: string;
  readonly device: Device;
  readonly link: Link;
}

/** A variable without an address, tied to something outside the program. */
export interface Tie {
  /** The channel that must be polled for it. */
  readonly channel: Channel | undefined;
  readonly when: 'beforeScan' | 'afterScan';
  copy(): void;
}

class ScheduledTask {
  dueAt = 0;
  readonly interval: Microseconds;

  constructor(
    readonly scan: () => void,
    interval: Microseconds,
  ) {
    this.interval = interval;
  }
}

/** Runs a compiled program against remote I/O: read inputs, scan the tasks that are due, write outputs. */
export class SoftPlc {
  readonly program: ProgramInstance;
  readonly ioMap: IoMap;
  scans = 0;
  private readonly settings: PlcSettings;
  private readonly tasks: readonly ScheduledTask[];
  private readonly remotes: RemoteIo[] = [];
  private readonly beforeScan: (() => void)[] = [];
  private readonly afterScan: (() => void)[] = [];
  private nextScanAt = 0;

  /** `entry` is the scenario's `plc:` map. */
  constructor(
    private readonly compiled: CompiledProgram,
    private readonly entry: Entry,
    private readonly stations: readonly Station[],
    private readonly clock: Clock,
  ) {
    this.settings = entry.parse(plcSchema, 'plc');
    this.program = compiled.instantiate(clock);
    this.ioMap = new IoMap(
      stations.map(({ device }) => device),
      this.settings.io_base,
    );
    this.tasks = compiled.tasks.map(({ interval, at }, index) => {
      const period = interval ?? this.settings.scan ?? clock.tick;
      if (period % clock.tick === 0) return new ScheduledTask(this.program.tasks[index]!, period);
      const message = `a scan of ${formatDuration(period)} is not a multiple of the tick, ${formatDuration(clock.tick)}`;
      throw new UserError(`${message}; change one of them`, interval === undefined ? entry.get('scan').at : at);
    });
  }

  /** Plans the polls, once every tie is known. */
  connect(ties: readonly Tie[]): void {
    const { settings, entry } = this;
    const inUse = new Set([
      ...this.ioMap.channelsAt(this.compiled.located),
      ...ties.flatMap(({ channel }) => channel ?? []),
    ]);
    for (const { when, copy } of ties) this[when].push(copy);

    const init = settings.init.map((write, index) => ({ ...write, at: entry.get('init').get(index).at }));
    const extra = settings.poll.map((poll, index) => ({ ...poll, at: entry.get('poll').get(index).at }));
    const linkOk = entry.get('link_ok');
    const named = linkOk.isMap ? [...linkOk.fields] : linkOk.items.map((variable) => [undefined, variable] as const);
    const flags = named.map(([node, { content, at }]) => ({ node, at, variable: this.flag(String(content), at) }));

    for (const station of this.stations) {
      const own = <Item extends { node?: string | undefined; at: SourcePosition }>(items: Item[]) =>
        items
          .filter(({ node, at }) => pickNode(this.stations, node, at) === station)
          .map((item) => ({ unit_id: firstUnitOf(station.device), ...item }));
      const { device, link } = station;
      // A link cannot be told to be good without something being read over it.
      const silent = own(flags).length > 0 && !device.channels.some((channel) => inUse.has(channel));
      if (silent && device.channels[0]) inUse.add(device.channels[0]);

      const polls = [
        ...this.ioMap.plan(device, inUse, this.program.memory),
        ...own(extra).map((poll) => this.extraPoll(poll)),
      ];
      const remote = new RemoteIo(link, polls, own(init), settings.timeout ?? DEFAULT_TIMEOUT, this.clock);
      this.remotes.push(remote);
      for (const { variable } of own(flags)) this.beforeScan.push(() => variable.set(remote.ok ? 1 : 0));
    }
  }

  tick(): void {
    const { now } = this.clock;
    if (now < this.nextScanAt) return;
    const { remotes, beforeScan, afterScan, tasks } = this;
    for (let index = 0; index < remotes.length; index++) remotes[index]!.beforeScan();
    for (let index = 0; index < beforeScan.length; index++) beforeScan[index]!();
    let nextScanAt = Number.POSITIVE_INFINITY;
    for (let index = 0; index < tasks.length; index++) {
      const task = tasks[index]!;
      if (now >= task.dueAt) {
        task.dueAt = now + task.interval;
        task.scan();
      }
      if (task.dueAt < nextScanAt) nextScanAt = task.dueAt;
    }
    this.nextScanAt = nextScanAt;
    this.scans++;
    for (let index = 0; index < afterScan.length; index++) afterScan[index]!();
    for (let index = 0; index < remotes.length; index++) remotes[index]!.afterScan();
  }

  private flag(path: string, at: SourcePosition): PlcVariable {
    const variable = this.program.variable(path, at);
    if (!variable.digital) throw new UserError(`link_ok needs a BOOL, and "${path}" is not one`, at);
    return variable;
  }

  private extraPoll({
    unit_id = 0,
    register,
    count,
    into,
    every,
    at,
  }: PlcSettings['poll'][number] & { at: SourcePosition }): Poll {
    const first = parseAddress(into);
    if (first?.size !== 'W')
      throw new UserError(`"into" must be a word of PLC memory such as %MW10, not "${into}"`, at);
    const places = Array.from({ length: count }, (_, offset) => first.index + offset);
    const area = this.program.memory[`${first.area}W`];
    const functionCode = FunctionCode.ReadHoldingRegisters;
    return new Poll({ unit: unit_id, functionCode, address: register, writes: false, area, places, every });
  }
}
