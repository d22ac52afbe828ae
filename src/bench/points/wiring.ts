import { type SourcePosition, UserError } from '../../core/errors.ts';
import type { EventStream } from '../../core/events.ts';
import { Signal, type SignalTable } from '../../core/signals.ts';
import { type Channel, isDigital, isInput } from '../../io/channel.ts';
import type { ChannelListing } from '../../plant/plant.ts';
import { linkStatus } from '../listeners-protocols.ts';
import type { Rack, RackNode } from '../rack.ts';
import { channelNamed, channelNames } from './addressing.ts';
import { ChangeLog } from './change-log.ts';
import { InputPoint } from './input-point.ts';
import { OutputPoint } from './output-point.ts';
import type { PlcPoint } from './plc-points.ts';
import type { Point } from './point.ts';
import { Scaling } from './scaling.ts';

/** Joins signals to channels, device status and PLC memory. Only what something names is joined, and ticks. */
export class Wiring {
  readonly inputs: InputPoint[] = [];
  readonly outputs: OutputPoint[] = [];
  readonly inPlc: PlcPoint[] = [];
  readonly statuses: { sample(): void }[] = [];
  /** Set whenever one of the lists above gets longer. */
  grew = false;
  private readonly points = new Map<Signal, Point>();
  /** The signal that a channel's own name and code stand for. */
  private readonly byChannel = new Map<Channel, Signal>();
  private readonly nodeOf = new Map<Point, RackNode>();

  constructor(
    private readonly rack: Rack,
    private readonly signals: SignalTable,
    private readonly events: EventStream,
    private readonly changesLogged: number,
  ) {
    signals.addSource({ find: (name, at) => this.find(name, at), names: () => this.names() });
    for (const node of rack.nodes) {
      const { name } = node;
      node.door.on('watchdog', (state) => {
        events.emit({ type: 'watchdog', node: name, state, message: `${name}: watchdog ${state}` });
      });
      node.door.on('outputsCleared', (cause) => {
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
    return this.nodeOf.get(point)!.door.device.channels.find(({ code }) => code === point.channel.code)!;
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
    at?: SourcePosition,
  ): Point {
    let point: InputPoint | OutputPoint;
    if (isInput(channel.type)) {
      const overlaps = ({ word, mask }: Channel) => word === channel.word && (mask & channel.mask) !== 0;
      const rival = this.inputs.find((input) => this.nodeOf.get(input) === node && overlaps(input.channel));
      if (rival)
        throw new UserError(`"${signal.name}" and "${rival.signal.name}" are both the input ${channel.code}`, at);
      point = new InputPoint(signal, channel, scaling, node.door.device.image.inputs, this.events);
      this.inputs.push(point);
    } else {
      point = new OutputPoint(signal, channel, scaling, node, this.changeLog(signal));
      this.outputs.push(point);
    }
    this.points.set(signal, point);
    this.nodeOf.set(point, node);
    this.grew = true;
    if (node.door.device.channels.includes(channel) && !this.byChannel.has(channel)) {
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
    const owners = nodes.length > 1 ? nodes.filter((node) => channelNamed(node, name)?.name === name) : nodes;
    return owners.length === 1 ? this.findOn(owners[0]!, name, name, at) : undefined;
  }

  private findOn(node: RackNode, key: string, name: string, at: SourcePosition | undefined): Signal | undefined {
    const read = this.status(node).get(key);
    if (read) {
      const signal = new Signal({ name, role: 'status', digital: false });
      const sample = () => {
        signal.value = read();
      };
      sample();
      this.statuses.push({ sample });
      this.grew = true;
      return signal;
    }
    const channel = channelNamed(node, key);
    if (!channel || this.byChannel.has(channel)) return channel && this.byChannel.get(channel);
    const digital = isDigital(channel.type);
    const signal = new Signal({ name, role: isInput(channel.type) ? 'input' : 'output', digital });
    this.joinChannel(signal, node, channel, digital ? undefined : new Scaling(channel.format), at);
    return signal;
  }
}
