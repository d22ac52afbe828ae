import { toMs } from '../../core/clock.ts';
import type { Endpoint } from '../listen.ts';
import { AlarmChannel } from './alarms.ts';
import { BlockType } from './blocks.ts';
import { join } from './bytes.ts';
import type { CyclicTerms, RelationTerms } from './connect.ts';
import type { StationContext } from './context.ts';
import { Command, type Control, ControlClient, controlBlock } from './control.ts';
import type { CyclicData } from './cyclic.ts';
import { encodeFrame, FrameId } from './ethernet.ts';
import { Exchange } from './exchange.ts';
import { layOut, moduleDifference } from './layout.ts';
import { type Member, Members } from './members.ts';
import { isRunning } from './process-data.ts';
import { type Packet, RPC_PORT } from './rpc-packet.ts';
import { Abort, abortStatus, demand, formatStatus, Problem } from './status.ts';
import { CyclicTrace } from './trace.ts';

/** Who asked for a connection, and how it writes numbers. */
export interface Caller extends Endpoint {
  readonly littleEndian: boolean;
}

/** Submodules on their way into operation: all of them at first, and later one that has been plugged. */
interface StartUp {
  readonly members: readonly Member[];
  readonly alarm: number | undefined;
  confirming: boolean;
}

/** The connection with the controller (an application relation), from Connect to its end. */
export class Relation {
  ended = false;
  readonly peer: string;
  private readonly members: Members;
  private readonly exchange: Exchange;
  private readonly alarms: AlarmChannel;
  private readonly client: ControlClient;
  private readonly traces: readonly [inputs: CyclicTrace, outputs: CyclicTrace] | undefined;
  private startUp: StartUp | undefined;
  private ready = false;
  private running: boolean | undefined;
  private lastRequest: number;
  private provided = '';
  private provisions = 0;
  private newestProvided = 0;

  /** Throws a `Refusal` if the frames are laid out badly. Nothing happens until `open`. */
  constructor(
    readonly session: number,
    readonly terms: RelationTerms,
    readonly cyclic: CyclicTerms,
    { host, littleEndian }: Caller,
    private readonly context: StationContext,
  ) {
    const { door, slots, adapter, trace } = context;
    const route = { destination: terms.mac, source: adapter.mac, tag: cyclic.alarms.tag, id: FrameId.AlarmLow };
    this.peer = `${terms.name} at ${host}`;
    this.members = new Members(layOut(cyclic), slots);
    this.exchange = new Exchange(door, slots, cyclic.input.length);
    this.alarms = new AlarmChannel(cyclic.alarms, (payload) =>
      context.command({ type: 'send', frame: encodeFrame({ ...route, payload }) }),
    );
    this.client = new ControlClient({ object: terms.object, littleEndian }, (datagram) =>
      context.sendDatagram(datagram, { host, port: RPC_PORT }),
    );
    this.traces = trace && [new CyclicTrace('inputs', trace), new CyclicTrace('outputs', trace)];
    this.startUp = { members: this.members.all, alarm: undefined, confirming: false };
    this.lastRequest = context.now();
  }

  /** Whether the controller's program is in command of the node. */
  get live(): boolean {
    return this.exchange.live;
  }

  open(): void {
    const { context, session, peer } = this;
    const { input, output } = this.cyclic;
    context.door.connections++;
    context.counters.connects++;
    context.door.device.recoverWatchdog?.();
    context.command({ type: 'start', session, peer: this.terms.mac, input, output });
    context.connection({
      state: 'opened',
      peer,
      reason: `update time ${input.periodMs} ms, watchdog ${output.holdMs} ms`,
    });
    this.refresh();
  }

  /** A request for this relation has come. */
  touch(): void {
    this.lastRequest = this.context.now();
  }

  endParameters({ type }: Control): void {
    const { startUp, context, members } = this;
    const fitting = this.ready ? BlockType.PlugParameterEnd : BlockType.ParameterEnd;
    demand(startUp && !startUp.confirming && type === fitting, Problem.WrongState, 'no parameters are awaited');
    startUp.confirming = true;
    for (const member of startUp.members) {
      if (!this.ready) members.tell(member);
      member.phase = 'confirming';
    }
    this.refresh();
    const call = controlBlock({
      type: this.ready ? BlockType.PlugApplicationReady : BlockType.ApplicationReady,
      relation: this.terms.id,
      sessionKey: this.terms.sessionKey,
      alarm: startUp.alarm ?? 0,
      command: Command.ApplicationReady,
    });
    const difference = moduleDifference(
      startUp.members.map(({ placed }) => placed),
      context.slots,
    );
    // The controller is to see good inputs before it hears that the device is ready.
    this.client.start(join(call, difference), context.now() + this.cyclic.input.periodMs);
  }

  receiveReply(packet: Packet): void {
    const accepted = this.client.receive(packet);
    if (accepted === false) this.abort(Abort.NotReady);
    if (!accepted) return;
    this.context.trace?.('ApplicationReady: confirmed');
    for (const member of this.startUp!.members) member.phase = 'operating';
    this.startUp = undefined;
    this.ready = true;
  }

  receiveAlarm(payload: Buffer): void {
    const status = this.alarms.receive(payload);
    if (status === undefined) return;
    this.context.counters.aborts++;
    this.end(`the controller aborted with status ${formatStatus(status)}`);
  }

  receiveOutputs(frame: CyclicData): void {
    const running = isRunning(frame);
    if (running !== this.running && (this.running !== undefined || !running)) {
      this.context.notice(running ? 'the controller is in RUN' : 'the controller is in STOP, and drives no output');
    }
    this.running = running;
    this.refresh(frame);
  }

  poll(): void {
    const now = this.context.now();
    const watched = this.ready && this.running !== undefined;
    if (!watched && now - this.lastRequest > this.terms.activityTimeoutMs) this.abort(Abort.StartUp);
    else if (!this.client.poll(now)) this.abort(Abort.NotReady);
    else if (!this.alarms.poll(now)) this.abort(Abort.Alarm);
    else if (this.exchange.inputsChanged) this.refresh();
    if (this.ended || this.startUp || !this.alarms.idle) return;

    const alarm = this.members.nextAlarm();
    if (!alarm) return;
    this.context.counters.alarms++;
    this.context.trace?.(`Alarm: ${alarm.name}, slot ${alarm.submodule.slot}`);
    const sequence = this.alarms.raise(alarm, now);
    if (alarm.plugged) this.startUp = { members: [alarm.plugged], alarm: sequence, confirming: false };
  }

  /** Reads the inputs anew, after writing the outputs of a frame if one has come. */
  refresh(frame?: CyclicData): void {
    const { standing } = this.members;
    if (frame) this.traces?.[1].frame(frame, standing);
    const { data, status, lateness, reset } = this.exchange.run(standing, frame);
    const content = `${status} ${Buffer.from(data).toString('latin1')}`;
    if (reset) this.abort(Abort.Reset);
    if (reset || content === this.provided) return;
    this.provided = content;
    this.traces?.[0].frame({ data, status }, standing);
    const serial = ++this.provisions;
    this.context.after(toMs(lateness), () => {
      // When a delay ends, new inputs overtake those that it still holds.
      if (this.ended || serial < this.newestProvided) return;
      this.newestProvided = serial;
      this.context.command({ type: 'provide', data: Uint8Array.from(data), status });
    });
  }

  abort(why: Abort): void {
    const { counters } = this.context;
    counters.aborts++;
    if (why === Abort.Watchdog) counters.watchdog_expiries++;
    this.alarms.abort(abortStatus(why));
    this.end(why.reason, why === Abort.Watchdog ? 'watchdog' : 'lost PLC');
  }

  end(reason: string, cause: 'watchdog' | 'lost PLC' = 'lost PLC'): void {
    const { context, peer } = this;
    this.ended = true;
    context.command({ type: 'stop' });
    context.door.connections--;
    this.exchange.end(cause);
    context.connection({ state: 'closed', peer, reason });
  }
}
