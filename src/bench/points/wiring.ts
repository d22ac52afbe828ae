import { type SourcePosition, UserError } from '../../core/errors.ts';
import type { EventStream } from '../../core/events.ts';
import { Signal, type SignalTable } from '../../core/signals.ts';
import type { Pair } from '../../devices/index.ts';
import { type Channel, isDigital, isInput } from '../../io/channel.ts';
import type { Field } from '../../io/device.ts';
import { Scaling } from '../../io/scaling.ts';
import { readValue } from '../../io/value.ts';
import type { ChannelListing } from '../../plant/plant.ts';
import { linkStatus } from '../listeners-protocols.ts';
import type { Rack, RackNode } from '../rack.ts';
import { channelFinder, channelNames } from './addressing.ts';
import { ChangeLog } from './change-log.ts';
import type { InputPoint } from './input-point.ts';
import { OutputPoint } from './output-point.ts';
import type { PlcPoint } from './plc-points.ts';
import type { Point } from './point.ts';
import { inputPoint } from './special-inputs.ts';
import { EncodedOutputPoint, MomentaryPoint, PairPoint } from './special-outputs.ts';

/** Joins signals to channels, device status and PLC memory. Only what something names is joined, and ticks. */
export class Wiring {
  readonly inputs: InputPoint[] = [];
  readonly outputs: OutputPoint[] = [];
  readonly inPlc: PlcPoint[] = [];
  readonly statuses: { sample(): void }[] = [];
  /** The nodes' counters and encoders, which act on the inputs once those are published. */
  readonly fields: readonly Field[];
  /** Set whenever one of the lists above gets longer. */
  grew = false;
  private readonly points = new Map<Signal, Point>();
  /** The signal that a channel's own name and code stand for. */
  private readonly byChannel = new Map<Channel, Signal>();
  private readonly nodeOf = new Map<Point, RackNode>();
  private readonly finders = new Map<RackNode, ReturnType<typeof channelFinder>>();
  /** By a device's own channel, the points that publish it or some bit of it. */
  private readonly publishers = new Map<Channel, InputPoint[]>();

  constructor(
    private readonly rack: Rack,
    private readonly signals: SignalTable,
    private readonly events: EventStream,
    private readonly changesLogged: number,
  ) {
    signals.addSource({ find: (name, at) => this.find(name, at), names: () => this.names() });
    this.fields = rack.nodes.flatMap(({ door }) => door.device.field ?? []);
    for (const field of this.fields) field.reset();
    for (const node of rack.nodes) {
      const { name } = node;
      for (const pair of node.definition.pairs) this.joinPair(pair, node);
      node.door.on('watchdog', (state) => {
        events.emit({ type: 'watchdog', node: name, state, message: `${name}: watchdog ${state}` });
      });
      node.door.on('outputsCleared', (cause, only) => {
        for (const channel of only ?? []) for (const input of this.publishers.get(channel) ?? []) input.adopt();
        for (const output of this.outputs) if (this.nodeOf.get(output) === node) output.clearedBy = cause;
      });
    }
  }

  get channels(): ChannelListing[] {
    return this.rack.nodes.flatMap((node) =>
      node.door.device.channels.map((channel) => ({ code: this.prefix(node) + channel.code, channel })),
    );
  }

  /** Whether any signal is a channel or a status of a node. */
  get usesNodes(): boolean {
    return this.nodeOf.size + this.statuses.length > 0;
  }

  pointOf(signal: Signal): Point | undefined {
    return this.points.get(signal);
  }

  /** The device's own channel, of which a point may have only one bit. */
  wholeChannel(point: InputPoint | OutputPoint): Channel {
    return this.finderOf(this.nodeOf.get(point)!)(point.channel.code)!;
  }

  finderOf(node: RackNode): (key: string) => Channel | undefined {
    return this.finders.getOrInsertComputed(node, channelFinder);
  }

  changeLog(signal: Signal): ChangeLog {
    return new ChangeLog(signal, this.events, this.changesLogged);
  }

  /** `channel` may be a copy of the device's own, narrowed to one bit of a word. */
  joinChannel(
    signal: Signal,
    node: RackNode,
    channel: Channel,
    scaling: Scaling | undefined,
    { at, momentary = channel.momentary }: { at?: SourcePosition | undefined; momentary?: boolean | undefined } = {},
  ): Point {
    const whole = this.finderOf(node)(channel.code)!;
    let point: InputPoint | OutputPoint;
    if (isInput(channel.type)) {
      const others = this.publishers.get(whole) ?? [];
      const rival = others.find((input) => (input.channel.mask & channel.mask) !== 0);
      if (rival)
        throw new UserError(`"${signal.name}" and "${rival.signal.name}" are both the input ${channel.code}`, at);
      point = inputPoint(signal, channel, scaling, node.door.device, this.events);
      // An input starts at 0 unless the node file says otherwise, or its channel cannot show that.
      if (channel.preset || channel.onTimeout !== undefined) point.adopt();
      else if (scaling?.refusal(0)) signal.value = scaling.decode(0);
      this.publishers.set(whole, [...others, point]);
      this.inputs.push(point);
    } else {
      const isPaired = node.definition.pairs.some(
        ({ on, off }) => on.code === channel.code || off.code === channel.code,
      );
      const Kind = momentary || isPaired ? MomentaryPoint : channel.encoding ? EncodedOutputPoint : OutputPoint;
      point = new Kind(signal, channel, scaling, node, this.changeLog(signal));
      this.outputs.push(point);
    }
    this.points.set(signal, point);
    this.nodeOf.set(point, node);
    this.grew = true;
    if (channel === whole && !this.byChannel.has(channel)) {
      this.byChannel.set(channel, signal);
      this.signals.addName(this.prefix(node) + channel.code, signal);
    }
    return point;
  }

  joinPlc(point: PlcPoint): void {
    this.inPlc.push(point);
    this.grew = true;
    this.points.set(point.signal, point);
    point.sample();
  }

  /** After a command to a node, so that the next step sees its effect. */
  sampleNodes(): void {
    for (const output of this.outputs) output.sample();
    for (const status of this.statuses) status.sample();
  }

  publish(): void {
    for (const input of this.inputs) input.publish();
    for (const field of this.fields) field.update();
  }

  /** A pair is followed from the start, because its state depends on every edge so far. */
  private joinPair(pair: Pair, node: RackNode): void {
    const alone = this.rack.nodes.every(
      (each) => each === node || !each.definition.pairs.some(({ name }) => name === pair.name),
    );
    const signal = new Signal({
      name: alone ? pair.name : this.prefix(node) + pair.name,
      role: 'output',
      digital: true,
    });
    const point = new PairPoint(signal, pair, node, this.changeLog(signal));
    this.signals.declare(signal, node.definition.at);
    this.signals.addName(`${node.name}.${pair.name}`, signal);
    this.points.set(signal, point);
    this.statuses.push(point);
  }

  private prefix({ name }: RackNode): string {
    return this.rack.nodes.length > 1 ? `${name}.` : '';
  }

  private status({ door }: RackNode): Map<string, () => number> {
    const own = [...door.device.status, ...linkStatus(door)];
    return new Map(own.map(([name, read]) => [`device.${name}`, read]));
  }

  private names(): string[] {
    return this.rack.nodes.flatMap((node) =>
      [...channelNames(node), ...this.status(node).keys()].map((name) => this.prefix(node) + name),
    );
  }

  private find(name: string, at: SourcePosition | undefined): Signal | undefined {
    const { nodes } = this.rack;
    const prefixed = nodes.find((node) => name.startsWith(`${node.name}.`));
    const qualified = prefixed && this.findOn(prefixed, name.slice(prefixed.name.length + 1), name, at);
    if (qualified) return qualified;
    // On a bench of several nodes, a channel's name stands alone if only one node has it.
    const owners = nodes.length > 1 ? nodes.filter((node) => this.finderOf(node)(name)?.name === name) : nodes;
    return owners.length === 1 ? this.findOn(owners[0]!, name, name, at) : undefined;
  }

  private findOn(node: RackNode, key: string, name: string, at: SourcePosition | undefined): Signal | undefined {
    const { device } = node.door;
    const read = key.startsWith('device.') ? this.status(node).get(key) : undefined;
    if (read) return this.joinStatus(name, false, read);
    const channel = this.finderOf(node)(key);
    if (device.texts?.some((text) => text.name === key))
      throw new UserError(`"${name}" holds text, and a signal is a number`, at);
    if (!channel || this.byChannel.has(channel)) return channel && this.byChannel.get(channel);
    const { type, format, unit } = channel;
    const digital = isDigital(type);
    if (channel.computed) return this.joinStatus(name, digital, () => Number(readValue(device.image, channel)));
    const signal = new Signal({ name, role: isInput(type) ? 'input' : 'output', digital, unit });
    this.joinChannel(signal, node, channel, digital ? undefined : new Scaling(format, channel.scaling), { at });
    return signal;
  }

  private joinStatus(name: string, digital: boolean, read: () => number): Signal {
    const signal = new Signal({ name, role: 'status', digital });
    const sample = () => {
      signal.value = read();
    };
    sample();
    this.statuses.push({ sample });
    this.grew = true;
    return signal;
  }
}
