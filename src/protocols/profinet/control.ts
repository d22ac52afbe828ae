import { randomUUID } from 'node:crypto';
import { block, RESPONSE, readBlock } from './blocks.ts';
import { type Reader, u16, uuid, zeros } from './bytes.ts';
import {
  CONTROLLER_INTERFACE,
  datagramsOf,
  decodeArguments,
  encodeArguments,
  Flag,
  Operation,
  type Packet,
  PacketType,
} from './rpc-packet.ts';

export const Command = { ParameterEnd: 1, ApplicationReady: 2, Release: 4, Done: 8 } as const;

export interface Control {
  readonly type: number;
  readonly relation: string;
  readonly sessionKey: number;
  /** After a plug, the sequence number of its alarm. */
  readonly alarm: number;
  readonly command: number;
}

export function readControl(blocks: Reader): Control {
  const { type, fields } = readBlock(blocks);
  return {
    type,
    relation: fields.skip(2).uuid(),
    sessionKey: fields.u16(),
    alarm: fields.u16(),
    command: fields.u16(),
  };
}

export const controlBlock = ({ type, relation, sessionKey, alarm, command }: Control): Buffer =>
  block(type, [zeros(2), uuid(relation), u16(sessionKey, alarm, command, 0)]);

export const controlDone = (request: Control): Buffer =>
  controlBlock({ ...request, type: request.type + RESPONSE, command: Command.Done });

const RETRY_MS = 1000;
const TRIES = 5;
const ROOM_FOR_ANSWER = 1024;

/** The device's own calls to the controller, one at a time. */
export class ControlClient {
  private readonly activity = randomUUID().replaceAll('-', '');
  private sequence = -1;
  private call: { datagrams: Buffer[]; dueAt: number; triesLeft: number } | undefined;

  constructor(
    private readonly callee: { readonly object: string; readonly littleEndian: boolean },
    private readonly send: (datagram: Buffer) => void,
  ) {}

  /** The request goes out at the first `poll` from `dueAt` on. */
  start(blocks: Buffer, dueAt: number): void {
    const datagrams = datagramsOf({
      ...this.callee,
      type: PacketType.Request,
      flags: Flag.Idempotent,
      interface: CONTROLLER_INTERFACE,
      activity: this.activity,
      bootTime: 0,
      sequence: ++this.sequence,
      operation: Operation.Control,
      fragment: 0,
      body: encodeArguments(this.callee.littleEndian, ROOM_FOR_ANSWER, ROOM_FOR_ANSWER, blocks),
    });
    this.call = { datagrams, dueAt, triesLeft: TRIES };
  }

  /** False once the controller has let every try go by. */
  poll(now: number): boolean {
    const { call } = this;
    if (!call || now < call.dueAt) return true;
    if (call.triesLeft-- <= 0) return false;
    call.dueAt = now + RETRY_MS;
    for (const datagram of call.datagrams) this.send(datagram);
    return true;
  }

  /** Whether the call has succeeded; undefined if the packet does not settle it. */
  receive(packet: Packet): boolean | undefined {
    if (!this.call || packet.activity !== this.activity || packet.sequence !== this.sequence) return undefined;
    const refused = packet.type === PacketType.Fault || packet.type === PacketType.Reject;
    if (!refused && packet.type !== PacketType.Response) return undefined;
    const accepted = !refused && decodeArguments(packet).first === 0;
    this.call = undefined;
    return accepted;
  }
}
