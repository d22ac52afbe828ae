import type { EventStream } from '../../core/events.ts';
import type { Signal } from '../../core/signals.ts';
import { type Channel, writeChannel } from '../../io/channel.ts';
import type { Device } from '../../io/device.ts';
import type { Scaling } from '../../io/scaling.ts';
import { InputPoint } from './input-point.ts';

/** An analog input that is more than a word: a longer value, swapped bytes, or status flags beside it. */
class DetailedInputPoint extends InputPoint {
  protected override store(counts: number): void {
    const scaling = this.scaling!;
    const { flags } = this.channel;
    writeChannel(this.words, this.channel, scaling.encode(counts));
    if (flags) this.flag(scaling.fits(counts) ? 0 : counts < scaling.format.min ? flags.under : flags.over);
  }

  protected override storeOpenWire(): void {
    const { flags } = this.channel;
    writeChannel(this.words, this.channel, this.scaling!.format.openWireWord);
    if (flags) this.flag(flags.open);
  }

  private flag(bits: number): void {
    const { word, under, over, open } = this.channel.flags!;
    this.words[word] = (this.words[word]! & ~(under | over | open)) | bits;
  }
}

export function inputPoint(
  signal: Signal,
  channel: Channel,
  scaling: Scaling | undefined,
  device: Device,
  events: EventStream,
): InputPoint {
  const { field, image } = device;
  const words = field?.channels.includes(channel) ? field.words : image.inputs;
  const Kind = scaling && (channel.encoding || channel.flags) ? DetailedInputPoint : InputPoint;
  return new Kind(signal, channel, scaling, words, events);
}
