import type { WireFault } from '../../src/core/commands.ts';
import { seededRandom } from '../../src/core/random.ts';
import { zeroCounters } from '../../src/protocols/binding.ts';
import { HostAdapter, type HostAddresses, type Subnet } from '../../src/protocols/profinet/adapter.ts';
import { block } from '../../src/protocols/profinet/blocks.ts';
import { join, u8, u16, u32, zeros } from '../../src/protocols/profinet/bytes.ts';
import { PROFINET_COUNTERS } from '../../src/protocols/profinet/counters.ts';
import { CyclicEngine, type CyclicReport } from '../../src/protocols/profinet/cyclic.ts';
import { decodeFrame, encodeFrame, type Frame } from '../../src/protocols/profinet/ethernet.ts';
import { identityOf } from '../../src/protocols/profinet/identity.ts';
import * as rpc from '../../src/protocols/profinet/rpc-packet.ts';
import { Station } from '../../src/protocols/profinet/station.ts';
import { formatStatus } from '../../src/protocols/profinet/status.ts';
import { ACCESS_POINT, submodulesOf } from '../../src/protocols/profinet/submodules.ts';
import { TestNode } from '../support/modbus-node.ts';
import * as messages from './messages.ts';

const { DEVICE_MAC, PLC_MAC, frameLayout } = messages;
export const PLC = { host: '198.51.100.1', port: 49152 };
export const [RUN, STOP] = [0x35, 0x25];

/** An interface that exists only in memory. */
export class FakeInterface implements HostAddresses {
  readonly name = 'io0';
  subnets: Subnet[] = [{ address: '198.51.100.2', prefix: 24 }];
  refusal: string | undefined;
  list = () => this.subnets;
  add(subnet: Subnet) {
    if (!this.refusal) this.subnets.push(subnet);
    return this.refusal;
  }
  remove(subnet: Subnet) {
    this.subnets = this.subnets.filter((each) => each !== subnet);
  }
}

/** A station and its cyclic engine in virtual time, with a controller at the other end of the wire. */
export class Rig extends TestNode {
  now = 0;
  readonly station: Station;
  readonly engine: CyclicEngine;
  readonly host = new FakeInterface();
  readonly adapter: HostAdapter;
  readonly counters = zeroCounters(PROFINET_COUNTERS);
  readonly trace: string[] = [];
  /** Notices, and what became of connections. */
  readonly told: string[] = [];
  readonly sent: Buffer[] = [];
  readonly datagrams: Buffer[] = [];
  project: messages.ProjectSettings;
  littleEndian = false;
  /** The data status that the controller sends each cycle; it is silent while this is undefined. */
  sending: number | undefined;
  readonly data = new Map<number, number[]>();
  readonly badSlots = new Set<number>();
  counter = 0;
  sequence = 0;
  private readonly reports: CyclicReport[] = [];

  constructor(yaml = 'modules: [DI_8, DO_8, AI_2, AO_2]', mayAdd = false) {
    super(yaml);
    const { door, counters, told, reports } = this;
    const modules = submodulesOf(door.device);
    this.project = { ...messages.PROJECT, submodules: [...ACCESS_POINT, ...modules].map(messages.configured) };
    this.adapter = new HostAdapter(DEVICE_MAC, this.host, mayAdd);
    this.engine = new CyclicEngine(
      DEVICE_MAC,
      (frame) => this.sent.push(frame),
      (report) => reports.push(report),
    );
    this.station = new Station(
      {
        adapter: this.adapter,
        now: () => this.now,
        command: (command) => this.engine.obey(command, this.now),
        sendDatagram: (datagram) => this.datagrams.push(datagram),
      },
      {
        ...{ door, modules, counters, identity: identityOf('pump_node', { profinetDeviceId: 2 }) },
        onTrace: (line) => this.trace.push(line),
        onNotice: (message) => told.push(message),
        onConnection: ({ state, reason }) => told.push(`${state}: ${reason}`),
      },
    );
  }

  /** How long no PLC has been in command of an output, in milliseconds. */
  silence(code = 'DO0.0'): number {
    return this.door.silenceOf(this.channel(code)) / 1000;
  }

  wait(ms: number): void {
    for (const end = this.now + ms; this.now < end;) {
      this.now += 2;
      this.door.clock.now += 2000;
      this.door.device.tick();
      if (this.sending !== undefined && this.now % this.project.cycleMs === 0) this.receive(this.outputFrame());
      this.engine.advance(this.now);
      this.deliver();
      this.station.poll();
    }
  }

  outputFrame(status = this.sending!, transferStatus = 0): Buffer {
    const { length, places } = frameLayout(this.project, 2);
    const data = zeros(length);
    for (const [slot, { offset, size }] of places) {
      data.set(this.data.get(slot) ?? [], offset);
      data[offset + size] = this.badSlots.has(slot) ? 0x60 : 0x80;
    }
    this.counter = (this.counter + 32 * this.project.cycleMs) & 0xffff;
    return this.frame(0x8000, join(data, u16(this.counter), u8(status, transferStatus)));
  }

  frame(id: number, payload: Buffer, route: Partial<Frame> = {}): Buffer {
    return encodeFrame({ destination: DEVICE_MAC, source: PLC_MAC, id, payload, ...route });
  }

  receive(frame: Buffer): void {
    this.engine.receive(frame, this.now);
    this.deliver();
  }

  /** The payloads of the frames with this ID that the device has sent. */
  frames(id: number): Buffer[] {
    return this.sent.map(decodeFrame).flatMap((frame) => (frame?.id === id ? [frame.payload] : []));
  }

  /** A slot in the latest input frame: its data if it has any, and then its status. */
  input(slot: number): string {
    const { places, statusAt } = frameLayout(this.project, 1);
    const { offset, size } = places.get(slot) ?? { offset: statusAt.get(slot)!, size: 0 };
    const frame = this.frames(0x8001).at(-1)!;
    return `${frame.toString('hex', offset, offset + size)} ${frame[offset + size] === 0x80 ? 'good' : 'bad'}`.trim();
  }

  packet(operation: number, blocks: Buffer, fields: Partial<rpc.Packet> = {}): rpc.Packet {
    const { littleEndian } = this;
    const ids = { object: '0a'.repeat(16), interface: rpc.DEVICE_INTERFACE, activity: '0123456789abcdef'.repeat(2) };
    const body = rpc.encodeArguments(littleEndian, 16_384, 16_384, blocks);
    const numbers = { type: 0, flags: 0x20, bootTime: 0, sequence: ++this.sequence, operation, fragment: 0 };
    return { ...ids, ...numbers, littleEndian, body, ...fields };
  }

  /** What comes back at once. */
  send(...datagrams: Buffer[]): rpc.Packet[] {
    const before = this.datagrams.length;
    for (const datagram of datagrams) this.station.receiveDatagram(datagram, PLC);
    return this.datagrams.splice(before).map(rpc.decodePacket);
  }

  call(operation: number, ...blocks: Buffer[]): { status: string; blocks: Buffer } {
    const replies = this.send(...rpc.datagramsOf(this.packet(operation, join(...blocks))));
    const response = rpc.decodeArguments({ ...replies[0]!, body: join(...replies.map(({ body }) => body)) });
    return { status: response.first === 0 ? 'OK' : formatStatus(response.first), blocks: response.blocks.rest() };
  }

  connect(changes: Partial<messages.ProjectSettings> = {}) {
    return this.call(0, ...messages.connectBlocks({ ...this.project, ...changes }));
  }

  /** Ends the parameters, answers the ApplicationReady that follows, and gives its blocks. */
  confirm(type = 0x0110, answer: Partial<rpc.Packet> = {}): Buffer {
    this.call(4, messages.control(type, 1));
    this.wait(2 * this.project.cycleMs);
    const request = rpc.decodePacket(this.datagrams.pop()!);
    const body = rpc.encodeArguments(this.littleEndian, 0, 0, messages.control(type + 0x8002, 8));
    this.send(rpc.encodePacket({ ...request, type: 2, body, ...answer }));
    return rpc.decodeArguments(request).blocks.rest();
  }

  /** Reaches data exchange, with the first digital output on. */
  start(): this {
    this.connect();
    this.sending = RUN;
    this.data.set(2, [1]);
    this.confirm();
    this.wait(40);
    return this;
  }

  /** Acknowledges the latest alarm, and gives its type, slot, specifier and data. */
  takeAlarm(): string {
    this.wait(4);
    const pdu = this.frames(0xfe01).findLast((each) => each[4] === 0x11)!;
    const [sent, content] = [pdu.readUInt16BE(6), pdu.subarray(18, 12 + pdu.readUInt16BE(10))];
    const ack = block(0x8002, [content.subarray(0, 10), content.subarray(18, 20), u32(0)]);
    this.receive(this.frame(0xfe01, messages.alarmPdu(0x11, 0x11, sent, sent, ack)));
    return `type ${content.readUInt16BE(0)}, slot ${content.readUInt16BE(6)}, ${content.toString('hex', 18)}`;
  }

  /** The status of the latest abort that the device has sent. */
  get abortStatus(): string | undefined {
    const pdu = this.frames(0xfe01).findLast((each) => each[4] === 0x14);
    return pdu && formatStatus(pdu.readUInt32BE(12));
  }

  lay(fault: WireFault) {
    const laid = { fault, random: seededRandom(1, 'test'), struck: 0 };
    this.door.wire.add(laid);
    this.wait(2);
    return laid;
  }

  private deliver(): void {
    for (const report of this.reports.splice(0)) this.station.hear(report);
  }
}
