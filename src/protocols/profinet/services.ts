import { hex } from '../../io/hex.ts';
import type { Endpoint } from '../listen.ts';
import { BlockType } from './blocks.ts';
import { join, Malformed, type Reader, zeros } from './bytes.ts';
import { type CyclicTerms, connectResponse, readConnect, serverBlock } from './connect.ts';
import type { StationContext } from './context.ts';
import { Command, controlDone, readControl } from './control.ts';
import type { Dcp } from './dcp.ts';
import type { Identity } from './identity.ts';
import { matches, moduleDifference } from './layout.ts';
import {
  describeRecord,
  innerWrites,
  MULTIPLE_WRITE,
  RECORD_HEADER,
  type RecordRequest,
  readRecordRequest,
  recordResponse,
} from './record-access.ts';
import { acceptRecord, readRecord } from './records.ts';
import { type Caller, Relation } from './relation.ts';
import { decodeArguments, encodeArguments, Operation, type Packet } from './rpc-packet.ts';
import { Abort, demand, formatStatus, Problem, Refusal, Service } from './status.ts';

/** By the number of the operation. */
const SERVICES = ['Connect', 'Release', 'Read', 'Write', 'Control', 'Read'] as const;
/** Tools that only read hold nothing but their ID, so the oldest is forgotten when a further one comes. */
const MOST_READERS = 4;

interface Answer {
  readonly status: number;
  readonly blocks: Buffer;
}

const done = (...blocks: Buffer[]): Answer => ({ status: 0, blocks: join(...blocks) });

/** The calls that controllers and tools make to the device. */
export class Services {
  private latest: Relation | undefined;
  private readers: string[] = [];

  constructor(
    private readonly context: StationContext,
    private readonly identity: Identity,
    private readonly dcp: Dcp,
  ) {}

  get relation(): Relation | undefined {
    return this.latest?.ended ? undefined : this.latest;
  }

  /** The body of the response. */
  serve(request: Packet, peer: Endpoint): Buffer {
    const { operation, littleEndian } = request;
    const service = SERVICES[operation]!;
    let room = 0;
    const { status, blocks } = this.refusing(service, peer, () => {
      const { first, blocks } = decodeArguments(request);
      room = first;
      if (service === 'Connect') return this.connect(blocks, { ...peer, littleEndian });
      if (service === 'Read') return this.read(blocks, operation === Operation.ReadImplicit, room, peer);
      return service === 'Write' ? this.write(blocks, peer) : this.control(blocks, service === 'Release');
    });
    return encodeArguments(littleEndian, status, room, blocks);
  }

  private refusing(service: keyof typeof Service, { host }: Endpoint, work: () => Answer): Answer {
    const { context } = this;
    try {
      return work();
    } catch (error) {
      if (error instanceof Malformed) context.counters.malformed++;
      const refusal = error instanceof Malformed ? new Refusal(Problem.BadLength, error.message) : error;
      if (!(refusal instanceof Refusal)) throw error;
      const status = refusal.statusFor(Service[service]);
      context.counters.refused_requests++;
      context.trace?.(`${service} refused with ${formatStatus(status)}: ${refusal.message}`);
      if (service === 'Connect') context.connection({ state: 'refused', peer: host, reason: refusal.message });
      return { status, blocks: zeros(0) };
    }
  }

  private connect(blocks: Reader, caller: Caller): Answer {
    const { context, relation: old } = this;
    const request = readConnect(blocks);
    const { relation: terms, cyclic } = request;
    const response = connectResponse(request, context.adapter.mac);
    context.trace?.(`Connect from ${terms.name}${cyclic ? '' : ', to read records'}`);
    demand(!context.door.refusesConnections, Problem.Busy, 'a fault refuses new connections');
    if (!cyclic) {
      this.readers = [...this.readers, terms.id].slice(-MOST_READERS);
      return done(response, serverBlock(this.dcp.station));
    }
    demand(!old || old.terms.mac === terms.mac, Problem.Busy, `${old?.peer} is connected already`);
    const relation = new Relation((this.latest?.session ?? 0) + 1, terms, cyclic, caller, context);
    old?.abort(Abort.Replaced);
    this.latest = relation;
    relation.open();
    this.tellDifferences(cyclic);
    return done(response, moduleDifference(cyclic.expected, context.slots), serverBlock(this.dcp.station));
  }

  private tellDifferences({ expected }: CyclicTerms): void {
    const { slots, notice } = this.context;
    const wrong = new Set(expected.filter((each) => !matches(each, slots.at(each))).map(({ slot }) => slot));
    const unused = slots.modules
      .filter(({ slot }) => !expected.some((each) => each.slot === slot))
      .map(({ slot }) => slot);
    if (wrong.size > 0) notice(`the controller expects another module in slot ${[...wrong].join(', ')}`);
    if (unused.length > 0) notice(`the controller's project leaves out slot ${unused.join(', ')}`);
  }

  /** Undefined for a tool that only reads. */
  private relationWith(id: string): Relation | undefined {
    const relation = this.relation?.terms.id === id ? this.relation : undefined;
    demand(relation || this.readers.includes(id), Problem.UnknownRelation, 'there is no such connection');
    relation?.touch();
    return relation;
  }

  private control(blocks: Reader, releases: boolean): Answer {
    const control = readControl(blocks);
    const relation = this.relationWith(control.relation);
    const [command, type] = [control.command, control.type];
    if (releases) {
      demand(type === BlockType.Release && command === Command.Release, Problem.UnknownBlock, 'that is no release');
      this.readers = this.readers.filter((id) => id !== control.relation);
      relation?.end('released by the controller');
    } else {
      demand(
        relation && command === Command.ParameterEnd,
        Problem.WrongState,
        `command ${hex(command)} is not supported`,
      );
      relation.endParameters(control);
    }
    this.context.trace?.(releases ? 'Release' : 'ParameterEnd');
    return done(controlDone(control));
  }

  private read(blocks: Reader, implicit: boolean, room: number, peer: Endpoint): Answer {
    const { context, identity, dcp } = this;
    const request = readRecordRequest(blocks, BlockType.Read);
    const relation = implicit ? this.relation : this.relationWith(request.relation);
    context.trace?.(`Read ${describeRecord(request)}`);
    const source = { ...context, identity, station: dcp.station, expected: relation?.cyclic.expected ?? [] };
    const record = this.refusing('Read', peer, () => done(readRecord(request, source)));
    const data = record.blocks.subarray(0, Math.max(0, Math.min(request.length, room - RECORD_HEADER)));
    return { status: record.status, blocks: join(recordResponse(request, data.length), data) };
  }

  private write(blocks: Reader, peer: Endpoint): Answer {
    const request = readRecordRequest(blocks, BlockType.Write);
    const data = blocks.bytes(request.length);
    this.relationWith(request.relation);
    const writeOne = (each: RecordRequest): Answer => {
      this.context.trace?.(`Write ${describeRecord(each)}`);
      const { status } = this.refusing('Write', peer, () => {
        acceptRecord(each, this.context.slots);
        return done();
      });
      return { status, blocks: recordResponse(each, 0, status) };
    };
    if (request.index !== MULTIPLE_WRITE) return writeOne(request);
    // Each write has its own status, and the whole has the first that is not success.
    const answers = innerWrites(data).map(writeOne);
    const status = answers.find((answer) => answer.status !== 0)?.status ?? 0;
    const inner = join(...answers.map((answer) => answer.blocks));
    return { status, blocks: join(recordResponse(request, inner.length, status), inner) };
  }
}
