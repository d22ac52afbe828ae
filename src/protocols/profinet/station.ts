import type { Door } from '../../io/door.ts';
import type { BindingHooks } from '../binding.ts';
import type { Endpoint } from '../listen.ts';
import { formatMac, Malformed } from './bytes.ts';
import type { StationContext } from './context.ts';
import type { ProfinetCounters } from './counters.ts';
import type { CyclicReport, Tally } from './cyclic.ts';
import { Dcp } from './dcp.ts';
import { decodeFrame, encodeFrame, type Frame, FrameId } from './ethernet.ts';
import type { Identity } from './identity.ts';
import { LLDP_INTERVAL_MS, lldpFrame } from './lldp.ts';
import { NodeFaults } from './node-faults.ts';
import { decodePacket, PacketType } from './rpc-packet.ts';
import { RpcServer } from './rpc-server.ts';
import { Services } from './services.ts';
import { Slots } from './slots.ts';
import { Abort } from './status.ts';
import type { Submodule } from './submodules.ts';

/** A station's way to the network. */
export type Port = Pick<StationContext, 'adapter' | 'now' | 'command' | 'sendDatagram'>;

export interface StationSetup extends BindingHooks {
  readonly door: Door;
  readonly modules: readonly Submodule[];
  readonly identity: Identity;
  readonly counters: ProfinetCounters;
}

const MOST_DELAYED = 4096;

/** A PROFINET IO device, without sockets, timers or threads. */
export class Station {
  private readonly context: StationContext;
  private readonly dcp: Dcp;
  private readonly services: Services;
  private readonly rpc: RpcServer;
  private readonly faults: NodeFaults;
  private delayed: { at: number; action: () => void }[] = [];
  private announced = { at: Number.NEGATIVE_INFINITY, station: '' };
  private lastNotice = '';

  constructor(port: Port, { door, modules, identity, counters, onTrace, onNotice, onConnection }: StationSetup) {
    const slots = new Slots(modules);
    const faults = new NodeFaults(door, slots);
    const trace = onTrace && ((line: string) => onTrace(`PROFINET ${line}`));
    // A controller repeats what fails every few seconds.
    const notice = (message: string) => {
      if (message !== this.lastNotice) onNotice?.(`PROFINET: ${message}`);
      this.lastNotice = message;
    };
    this.faults = faults;
    this.context = {
      ...{ ...port, door, slots, counters, trace, notice },
      connection: (event) => onConnection?.(event),
      sendDatagram(datagram, peer) {
        if (!faults.datagrams.strike('outbound')) port.sendDatagram(datagram, peer);
      },
      after: (delayMs, action) => {
        if (delayMs === 0) action();
        else if (this.delayed.length < MOST_DELAYED) this.delayed.push({ at: port.now() + delayMs, action });
      },
    };
    const connected = () => this.services.relation !== undefined;
    this.dcp = new Dcp({ adapter: port.adapter, identity, connected, notice, trace: (line) => trace?.(line) });
    this.services = new Services(this.context, identity, this.dcp);
    this.rpc = new RpcServer((request, peer) => this.services.serve(request, peer));
    door.on('moduleFault', this.followModules).on('closeConnections', this.reset);
    faults.followModules();
  }

  get name(): string {
    return this.dcp.station;
  }

  /** Takes what the cyclic engine has to tell. */
  hear(report: CyclicReport): void {
    const { relation } = this.services;
    this.followWire();
    if (report.type === 'tally') this.count(report);
    else if (report.type === 'frame') {
      const frame = decodeFrame(Buffer.from(report.frame))!;
      this.parsing(formatMac(frame.source), () => this.receiveFrame(frame));
    } else if (relation?.session !== report.session) return;
    else if (report.type === 'expired') relation.abort(Abort.Watchdog);
    else relation.receiveOutputs(report);
  }

  receiveDatagram(datagram: Buffer, peer: Endpoint): void {
    const { context, faults } = this;
    this.followWire();
    if (faults.datagrams.strike('inbound')) return;
    this.parsing(peer.host, () => {
      const packet = decodePacket(datagram);
      if (packet.type !== PacketType.Request && packet.type !== PacketType.Ping) {
        this.services.relation?.receiveReply(packet);
        return;
      }
      const replies = this.rpc.answer(packet, peer);
      context.after(faults.replyDelayMs, () => {
        for (const reply of replies) context.sendDatagram(reply, peer);
      });
    });
  }

  /** To be called every few milliseconds. */
  poll(): void {
    const { context, faults, services, name } = this;
    const now = context.now();
    this.followWire();
    if (faults.followDiagnosis()) services.relation?.refresh();
    if (faults.watchdogHasExpired() && services.relation?.live) services.relation.abort(Abort.Watchdog);
    services.relation?.poll();

    const due = this.delayed.filter(({ at }) => at <= now);
    if (due.length > 0) this.delayed = this.delayed.filter(({ at }) => at > now);
    for (const { action } of due) action();
    if (now - this.announced.at >= LLDP_INTERVAL_MS || name !== this.announced.station) {
      this.announced = { at: now, station: name };
      context.command({ type: 'send', frame: lldpFrame(name, context.adapter) });
    }
  }

  close(): void {
    this.services.relation?.abort(Abort.Closed);
    this.context.command({ type: 'faults', faults: [] });
    this.context.door.off('moduleFault', this.followModules).off('closeConnections', this.reset);
  }

  private readonly followModules = (): void => {
    this.followWire();
    this.faults.followModules();
    this.services.relation?.refresh();
  };

  private readonly reset = (): void => this.services.relation?.abort(Abort.Reset);

  /** Comes before anything that may send, so that no input that was set after a fault gets past it. */
  private followWire(): void {
    const faults = this.faults.changedFrameFaults();
    if (faults) this.context.command({ type: 'faults', faults });
  }

  private receiveFrame(frame: Frame): void {
    const { context } = this;
    const { relation } = this.services;
    if (frame.id === FrameId.DcpIdentify || frame.id === FrameId.DcpGetSet) {
      const reply = this.dcp.answer(frame);
      if (!reply) return;
      const send = () => context.command({ type: 'send', frame: encodeFrame(reply.frame) });
      context.after(reply.delayMs + this.faults.replyDelayMs, send);
    } else if (
      (frame.id === FrameId.AlarmLow || frame.id === FrameId.AlarmHigh) &&
      frame.source === relation?.terms.mac
    ) {
      relation.receiveAlarm(frame.payload);
    }
  }

  private parsing(sender: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.context.counters.malformed++;
      this.context.trace?.(`Malformed message from ${sender}: ${error.message}`);
    }
  }

  private count({ counts, strikes }: Tally): void {
    for (const [name, more] of Object.entries(counts)) this.context.counters[name as keyof ProfinetCounters] += more;
    for (const [id, times] of Object.entries(strikes)) this.faults.struck(Number(id), times);
  }
}
