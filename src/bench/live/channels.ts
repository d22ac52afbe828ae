import { type Channel, isDigital, isInput, type ProcessImage } from '../../io/channel.ts';
import { Scaling } from '../../io/scaling.ts';
import { readValue } from '../../io/value.ts';
import type { Bench } from '../bench.ts';
import type { InputPoint } from '../points/input-point.ts';
import type { OutputPoint } from '../points/output-point.ts';
import type { RackNode } from '../rack.ts';

export type ChannelPoint = InputPoint | OutputPoint;

/** A channel of a bench. Looking at one joins no signal, so it costs the tick nothing. */
export class BenchChannel {
  /** Its signal's point, once something has named it. */
  point: ChannelPoint | undefined = undefined;
  private readonly plain: Scaling | undefined;

  constructor(
    readonly key: string,
    readonly node: RackNode,
    readonly channel: Channel,
    private readonly image: ProcessImage,
  ) {
    this.plain = isDigital(channel.type) ? undefined : new Scaling(channel.format, channel.scaling);
  }

  get scaling(): Scaling | undefined {
    return this.point?.scaling ?? this.plain;
  }

  /** What the process image holds. */
  get counts(): number {
    const { channel, scaling } = this;
    // An alias may read the word with another sign than the module does.
    const read = scaling && scaling.format !== channel.format ? { ...channel, format: scaling.format } : channel;
    return Number(readValue(this.image, read));
  }

  /** An input's true value; an output as the image has it now. */
  get value(): number {
    if (this.point && isInput(this.channel.type)) return this.point.signal.value;
    const { scaling, counts } = this;
    return scaling ? counts * scaling.scale + scaling.offset : counts;
  }
}

/** Every channel of a bench, kept abreast of the signals that are joined to them. */
export class BenchChannels {
  private readonly byChannel = new Map<Channel, BenchChannel>();
  private joined = 0;

  constructor(private readonly bench: Bench) {
    const { nodes } = bench.rack;
    for (const node of nodes) {
      const prefix = nodes.length > 1 ? `${node.name}.` : '';
      const { channels, image, field } = node.door.device;
      const add = (channel: Channel, within: ProcessImage) =>
        this.byChannel.set(channel, new BenchChannel(prefix + channel.code, node, channel, within));
      for (const channel of field?.channels ?? []) add(channel, { ...image, inputs: field!.words });
      for (const channel of channels) add(channel, image);
    }
  }

  get all(): BenchChannel[] {
    this.catchUp();
    return [...this.byChannel.values()];
  }

  on(node: RackNode): BenchChannel[] {
    return this.all.filter((each) => each.node === node);
  }

  /** Undefined for one bit of a word. */
  of(point: ChannelPoint): BenchChannel | undefined {
    this.catchUp();
    return this.byChannel.get(point.channel);
  }

  private catchUp(): void {
    const { inputs, outputs } = this.bench.wiring;
    if (this.joined === inputs.length + outputs.length) return;
    this.joined = inputs.length + outputs.length;
    for (const point of [...inputs, ...outputs]) {
      const found = this.byChannel.get(point.channel);
      if (found) found.point ??= point;
    }
  }
}
