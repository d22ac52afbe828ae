import type { WireFault } from '../../src/core/commands.ts';
import type { Door } from '../../src/io/door.ts';
import { Outbox } from '../../src/protocols/outbox.ts';
import type { Session, SessionOutput } from '../../src/protocols/session.ts';
import type { TestNode } from './modbus-node.ts';
import { bytes, spaced } from './modbus-wire.ts';

export const lay = (door: Door, fault: WireFault): void => door.wire.add({ fault, random: () => 0, struck: 0 });

/** The RTU frame of a unit and a PDU. The CRC is worked out bit by bit, unlike the product's. */
export function rtu(text: string): string {
  let crc = 0xffff;
  for (const byte of bytes(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xa001 : crc >>> 1;
  }
  return spaced(Buffer.of(...bytes(text), crc & 0xff, crc >> 8));
}

/** The COMLI frame of a header, given as its text, and data in hexadecimal. */
export function comli(header: string, data = ''): string {
  const body = Buffer.concat([Buffer.from(header.replaceAll(' ', '')), bytes(data), Buffer.of(3)]);
  const bcc = body.reduce((sum, byte) => sum ^ byte);
  return spaced(Buffer.of(2, ...body, bcc));
}

type TimedSession = Session & { receive(chunk: Uint8Array, now: number): void };

/** A serial protocol's session, with no line and with time that passes only when told to. */
export class LineSession {
  readonly trace: string[] = [];
  readonly session: TimedSession;
  private readonly written: Buffer[] = [];
  private now = 0;

  constructor(
    readonly node: TestNode,
    make: (door: Door, output: SessionOutput) => TimedSession,
    traced = true,
  ) {
    this.session = make(node.door, {
      send: (reply, passage) => outbox.send(reply, passage),
      onTrace: traced ? (line) => this.trace.push(line) : undefined,
    });
    const outbox: Outbox = new Outbox(this.session, { write: (reply) => this.written.push(reply) });
  }

  pause(): this {
    this.now += 100;
    return this;
  }

  /** Returns whatever the chunks caused to be sent. */
  send(...chunks: (string | Uint8Array)[]): string {
    for (const chunk of chunks) this.session.receive(typeof chunk === 'string' ? bytes(chunk) : chunk, this.now);
    return spaced(Buffer.concat(this.written.splice(0)));
  }
}

export const bytewise = (frame: string): string[] => frame.split(' ');
