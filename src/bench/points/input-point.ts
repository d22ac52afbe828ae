import { EventQuota, type EventStream } from '../../core/events.ts';
import { formatValue, type Signal } from '../../core/signals.ts';
import { type Channel, readChannel } from '../../io/channel.ts';
import type { Scaling } from '../../io/scaling.ts';
import { digitalRefusal, type Point } from './point.ts';

const MOST_SATURATIONS_LOGGED = 20;

/** Publishes an input's true value to its channel, through whatever force and sensor faults lie over it. */
export class InputPoint implements Point {
  readonly witness = undefined;
  /** Sensor faults by type, each changing the value on its way to the PLC. */
  readonly distortions = new Map<string, (value: number) => number>();
  private openWire = false;
  private forced: number | undefined = undefined;
  private overlaid = false;
  private published = Number.NaN;
  private saturated = false;
  private readonly word: number;
  private readonly mask: number;
  private readonly saturations: EventQuota;

  constructor(
    readonly signal: Signal,
    readonly channel: Channel,
    readonly scaling: Scaling | undefined,
    protected readonly words: Uint16Array,
    private readonly events: EventStream,
  ) {
    this.word = channel.word;
    this.mask = channel.mask;
    this.saturations = new EventQuota(events, `saturations of ${signal.name}`, MOST_SATURATIONS_LOGGED);
  }

  refusal(value: number): string | undefined {
    return this.scaling ? this.scaling.refusal(value) : digitalRefusal(value);
  }

  force(value: number): void {
    this.forced = value;
    this.overlayChanged();
  }

  release(): void {
    this.forced = undefined;
    this.overlayChanged();
  }

  distort(type: string, distortion: (value: number) => number): void {
    this.distortions.set(type, distortion);
    this.overlayChanged();
  }

  breakWire(): void {
    this.openWire = true;
    this.overlayChanged();
  }

  /** Clears one type of sensor fault, or all. */
  mend(type: string | undefined): void {
    if (type === undefined) this.distortions.clear();
    else this.distortions.delete(type);
    if (type === undefined || type === 'open_wire') this.openWire = false;
    this.overlayChanged();
  }

  get forcedTo(): number | undefined {
    return this.forced;
  }

  /** The types of its sensor faults. */
  get faults(): string[] {
    return [...this.distortions.keys(), ...(this.openWire ? ['open_wire'] : [])];
  }

  /** The value after sensor faults. */
  get sensed(): number {
    let { value } = this.signal;
    for (const distortion of this.distortions.values()) value = distortion(value);
    return value;
  }

  publish(): void {
    if (this.overlaid) this.publishOverlaid();
    else if (this.signal.value !== this.published) this.show(this.signal.value);
  }

  /** The device has set the input itself, so the signal takes its value from the image. */
  adopt(): void {
    const raw = readChannel(this.words, this.channel);
    this.published = this.signal.value = this.scaling ? this.scaling.decode(raw) : raw;
  }

  protected store(counts: number): void {
    this.words[this.word] = this.scaling!.encode(counts);
  }

  protected storeOpenWire(): void {
    this.words[this.word] = this.scaling!.format.openWireWord;
  }

  private publishOverlaid(): void {
    if (this.forced !== undefined) this.show(this.forced);
    else if (!this.openWire) this.show(this.sensed);
    else if (this.scaling) this.storeOpenWire();
    else this.show(0);
  }

  private show(value: number): void {
    const { scaling, words, word } = this;
    this.published = value;
    if (!scaling) {
      words[word] = value === 0 ? words[word]! & ~this.mask : words[word]! | this.mask;
      return;
    }
    const counts = scaling.counts(value);
    this.store(counts);
    if (scaling.fits(counts) === this.saturated) this.saturationChanged(value);
  }

  private saturationChanged(value: number): void {
    this.saturated = !this.saturated;
    if (!this.saturated || !this.saturations.take()) return;
    const { signal } = this;
    const message = `${signal.name} saturates at ${formatValue(signal, value)}: ${this.refusal(value)}`;
    this.events.emit({ type: 'saturation', signal: signal.name, value, message });
  }

  private overlayChanged(): void {
    this.overlaid = this.forced !== undefined || this.openWire || this.distortions.size > 0;
    this.published = Number.NaN;
  }
}
