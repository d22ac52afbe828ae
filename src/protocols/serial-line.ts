import { setTimeout as sleep } from 'node:timers/promises';
import { autoDetect, type BindingPortInterface } from '@serialport/bindings-cpp';
import { messageOf, UserError } from '../core/errors.ts';
import type { Door } from '../io/door.ts';
import type { Passage } from '../io/wire-faults.ts';
import type { Binding, BindingHooks } from './binding.ts';
import { type Carrier, Outbox } from './outbox.ts';
import type { SerialSettings } from './serial-settings.ts';
import type { Session, SessionMaker, SessionOutput } from './session.ts';

const CHECK_EVERY_MS = 500;
const CHUNK_SIZE = 1024;
/** A reply waits for 3.5 characters of 11 bits, and above 19200 baud for a fixed time, as Modbus RTU lays down. */
const turnaroundMs = (baud: number): number => Math.max(1.75, (3.5 * 11 * 1000) / baud);
const PARITIES: Readonly<Record<string, 'none' | 'even' | 'odd'>> = { N: 'none', E: 'even', O: 'odd' };

/** The library gives the system's words, and no code. */
const ADVICE: readonly [RegExp, string][] = [
  [/no such file|file not found/i, 'there is no such device'],
  [/permission denied/i, 'permission denied; on Linux, join the group that owns it, usually dialout'],
  [/lock|busy|access denied/i, 'another program has it open'],
  [/ioctl|is a directory/i, 'it is not a serial device'],
];

function openPort({ path, baud, format }: SerialSettings): Promise<BindingPortInterface> {
  const [dataBits, parity, stopBits] = format;
  return autoDetect().open({
    path,
    baudRate: baud,
    dataBits: Number(dataBits) as 7 | 8,
    parity: PARITIES[parity!],
    stopBits: Number(stopBits) as 1 | 2,
  });
}

/** Serves a device on a serial port. One that goes away, as a USB adapter may, is opened again when it is back. */
export class SerialLine implements Binding, SessionOutput, Carrier {
  readonly address: string;
  readonly onTrace: BindingHooks['onTrace'];
  private readonly session: Session;
  private readonly outbox: Outbox;
  private port: BindingPortInterface | undefined;
  /** The library takes one write at a time. */
  private written: Promise<void> = Promise.resolve();
  private checked: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  static async open(
    door: Door,
    options: SerialSettings & BindingHooks,
    makeSession: SessionMaker,
  ): Promise<SerialLine> {
    let port: BindingPortInterface | undefined;
    try {
      port = await openPort(options);
      // The library opens any file, but this fails unless it is a terminal.
      await port.drain();
      return new SerialLine(port, door, options, makeSession);
    } catch (error) {
      await port?.close();
      const reason = ADVICE.find(([words]) => words.test(messageOf(error)))?.[1] ?? messageOf(error);
      throw new UserError(`cannot open ${options.path}: ${reason}`);
    }
  }

  private constructor(
    port: BindingPortInterface,
    door: Door,
    private readonly options: SerialSettings & BindingHooks,
    makeSession: SessionMaker,
  ) {
    this.address = options.path;
    this.onTrace = options.onTrace;
    this.session = makeSession(door, this);
    this.outbox = new Outbox(this.session, this);
    void this.serve(port);
    this.checkLater();
  }

  get isBehind(): boolean {
    return this.outbox.isBehind;
  }

  send(replies: Buffer, passage?: Passage): void {
    if (!this.outbox.isFull) this.outbox.send(replies, passage);
  }

  write(bytes: Buffer): void {
    const { port } = this;
    if (!port) return;
    const quiet = sleep(Math.ceil(turnaroundMs(this.options.baud)));
    this.written = Promise.all([this.written, quiet])
      .then(() => port.write(bytes))
      .catch(() => this.lose(port));
  }

  rebind(door: Door): void {
    this.session.door = door;
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.session.stop();
    await this.checked;
    if (this.port) await this.lose(this.port);
  }

  private async serve(port: BindingPortInterface): Promise<void> {
    this.port = port;
    const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
    while (this.port === port) {
      const read = await port.read(buffer, 0, CHUNK_SIZE).catch(() => this.lose(port));
      if (read) this.session.receive(buffer.subarray(0, read.bytesRead));
      // So that a master that never reads costs bounded memory.
      await this.written;
    }
  }

  private async lose(port: BindingPortInterface): Promise<undefined> {
    if (this.port !== port) return;
    this.port = undefined;
    this.outbox.clear();
    if (!this.closed) this.options.onNotice?.(`${this.address} has gone; waiting for it to come back`);
    // A device that has gone cannot always be closed.
    await port.close().catch(() => undefined);
  }

  private checkLater(): void {
    if (this.closed) return;
    this.timer = setTimeout(() => {
      this.checked = this.check().then(() => this.checkLater());
    }, CHECK_EVERY_MS);
  }

  private async check(): Promise<void> {
    const { port } = this;
    // A read from a device that has hung up finds nothing, and the library repeats it for ever. A drain fails.
    if (port) return void port.drain().catch(() => this.lose(port));
    const reopened = await openPort(this.options).catch(() => undefined);
    if (!reopened) return;
    this.options.onNotice?.(`${this.address} is back`);
    void this.serve(reopened);
  }
}
